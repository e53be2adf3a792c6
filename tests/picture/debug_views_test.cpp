// The debug views, against the scales in docs/debugging.md.
#include <glm/geometric.hpp>

#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

// As the scales give colours: 0 to 1, and even to the eye.
glm::vec3 paint_at(const ColorImage& view, uint32_t x, uint32_t y) { return glm::sqrt(color_at(view, x, y)); }

testing::AssertionResult is_painted(const ColorImage& view, glm::uvec2 place, glm::vec3 wanted) {
    const glm::vec3 paint = paint_at(view, place.x, place.y);
    return glm::distance(paint, wanted) < 0.03F
               ? testing::AssertionSuccess()
               : testing::AssertionFailure() << "it is " << paint.r << ", " << paint.g << ", " << paint.b;
}

// On the scale from black through red and yellow to white, clear of the edges where history ends.
float mean_heat(const ColorImage& view) {
    constexpr uint32_t kMargin = 8;
    const Size inner{view.size().width - 2 * kMargin, view.size().height - 2 * kMargin};
    float sum = 0;
    for_each_pixel(inner, [&](uint32_t x, uint32_t y) {
        sum += glm::dot(paint_at(view, x + kMargin, y + kMargin), glm::vec3(1.0F / 3));
    });
    return sum / static_cast<float>(inner.area());
}

void flip_motion(Input& input, int /*frame*/) {
    for (tools::Half& value : input.images.motion.values()) {
        value = -value;
    }
}

class DebugViews : public testing::Test {
    const std::unique_ptr<Device> owned_device_ = tools::open_device(test_device_options());

protected:
    static constexpr glm::uvec2 kOnCard{48, 32};
    static constexpr glm::uvec2 kOnBackdrop{12, 52};

    // The last of some frames.
    ColorImage look(vnr_debug_view view, int frames, const Alteration& alter = {}) {
        if (!player_) {
            player_.emplace(device_, desc_);
        }
        const auto prepare = [&](Input& input, int frame) {
            input.frame.debug_view = view;
            if (alter) {
                alter(input, frame);
            }
        };
        return player_->play(scene_, frames, prepare).back();
    }

    void expect_flipped_motion_to_show(vnr_debug_view view, float darkest_when_flipped) {
        constexpr int kFrames = 12;
        const float right = mean_heat(look(view, kFrames));
        const float flipped = mean_heat(look(view, kFrames, flip_motion));
        EXPECT_GT(flipped, darkest_when_flipped) << vnr_debug_view_name(view);
        EXPECT_LT(right, flipped / 3) << vnr_debug_view_name(view);
    }

    void expect_history_untouched() {
        constexpr int kViews = VNR_DEBUG_VIEW_REACTIVE;
        scene_.card = busy_scene().card;
        const auto is_viewed = [](int frame) { return frame % 2 == 0; };
        const auto sharpen = [&](Input& input, int /*frame*/) {
            input.frame.sharpness = desc_.options.sharpen ? 0.5F : 0;
        };
        const Clip viewed = player_->play(scene_, 2 * kViews, [&](Input& input, int frame) {
            const auto view = vnr_debug_view{is_viewed(frame) ? frame / 2 + 1 : 0};
            input.frame.debug_view = vnr_upscaler_has_debug_view(desc_.upscaler, view) ? view : VNR_DEBUG_VIEW_MOTION;
            sharpen(input, frame);
        });
        desc_.debug_views = false;
        const Clip plain = Player(device_, desc_).play(scene_, 2 * kViews, sharpen);
        for (int frame = 0; frame < 2 * kViews; ++frame) {
            EXPECT_NE(std::ranges::equal(viewed[frame].bytes(), plain[frame].bytes()), is_viewed(frame)) << frame;
        }
    }

    Device& device_ = *owned_device_;
    vnr_context_desc desc_{.upscaler = vnr_upscaler_find("fast"),
                           .display_size = {96, 64},
                           .max_render_size = {48, 32},
                           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE, .y_axis = VNR_Y_UP},
                           .options = {.motion = VNR_MOTION_IMAGE},
                           .debug_views = true};
    TestScene scene_{.pan = {2.3F, -1.2F}};
    std::optional<Player> player_;
};

TEST_F(DebugViews, FastShowsFlippedMotionAndKeepsItsHistory) {
    expect_flipped_motion_to_show(VNR_DEBUG_VIEW_ERROR, 0.3F);
    expect_flipped_motion_to_show(VNR_DEBUG_VIEW_REJECTION, 0.3F);
    EXPECT_TRUE(is_painted(look(VNR_DEBUG_VIEW_REJECTION, 1), kOnCard, {1, 1, 1})) << "a reset rejects everything";
    EXPECT_TRUE(is_painted(look(VNR_DEBUG_VIEW_REPROJECTED, 1), kOnCard, {0, 0.15F, 0.6F}));

    // The frame before, in this frame's place: so it lacks what only this frame has.
    scene_.backdrop = smooth;
    const auto darken_last = [](Input& input, int frame) { scale_color(input.images.color, frame == 5 ? 0.1F : 1); };
    const ColorImage right = look(VNR_DEBUG_VIEW_REPROJECTED, 6, darken_last);
    for (const glm::uvec2 place : {kOnCard, kOnBackdrop}) {
        EXPECT_TRUE(is_painted(right, place, paint_at(scene_.truth(5), place.x, place.y)));
    }
    EXPECT_TRUE(is_painted(right, {95, 32}, {0, 0.15F, 0.6F})) << "this has just come into view";
    expect_history_untouched();
}

// For `ctest -C matrix`.
TEST_F(DebugViews, DISABLED_EveryFormKeepsItsHistory) {
    for (const Form& form : forms_where(&vnr_upscaler::temporal)) {
        for (const bool native : {false, true}) {
            SCOPED_TRACE(testing::Message() << form << (native ? " at ratio 1, sharpened, in halves" : ""));
            scene_.ratio = [native](int /*frame*/) { return native ? 1.0F : 2.0F; };
            desc_.upscaler = form.upscaler;
            desc_.max_render_size = native ? desc_.display_size : vnr_size{48, 32};
            desc_.options = {.stage = form.stage,
                             .motion = VNR_MOTION_OBJECTS,
                             .precision = native ? VNR_PRECISION_FP16 : VNR_PRECISION_FP32,
                             .sharpen = native && form.upscaler->can_sharpen};
            desc_.debug_views = true;
            player_.emplace(device_, desc_);
            expect_history_untouched();
        }
    }
}

// With float16_t, the upscaler's weights are packed in a way that the view cannot read.
TEST_F(DebugViews, QualityDoesSoInComputeWithHalves) {
    tools::DeviceOptions options = test_device_options();
    options.prefer_float16 = true;
    const std::unique_ptr<Device> device = tools::open_device(options);
    desc_.upscaler = vnr_upscaler_find("quality");
    desc_.options.stage = has_compute() ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
    desc_.options.precision = VNR_PRECISION_FP16;
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    player_.emplace(*device, desc_);
    expect_flipped_motion_to_show(VNR_DEBUG_VIEW_REJECTION, 0.3F);
    player_.reset();
}

TEST_F(DebugViews, MotionIsTheCamerasWhereThereAreNoVectors) {
    desc_.options.motion = VNR_MOTION_OBJECTS;
    desc_.conventions.motion_scale = {1, -1};
    // The backdrop goes left at full strength. The card goes down, but its vectors are declared the other way.
    scene_ = {.backdrop = flat({0, 0, 0}), .card = Card{.centre = {48, 16}, .velocity = {32, 16}}, .pan = {16, 0}};
    const ColorImage view = look(VNR_DEBUG_VIEW_MOTION, 2);
    EXPECT_TRUE(is_painted(view, kOnBackdrop, {0, 1, 1}));
    EXPECT_TRUE(is_painted(view, kOnCard, {0.5F, 0, 1}));

    scene_.pan = {-1, 0};
    EXPECT_TRUE(is_painted(look(VNR_DEBUG_VIEW_MOTION, 2), kOnBackdrop, {0.45F, 0, 0}));
    scene_.pan = {256, 0};
    EXPECT_TRUE(is_painted(look(VNR_DEBUG_VIEW_MOTION, 2), kOnBackdrop, {1, 1, 1}));
}

TEST_F(DebugViews, DepthShowsDistanceInEitherDirection) {
    scene_.card = Card{};
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    for (const vnr_depth depth : {VNR_DEPTH_REVERSED_INFINITE, VNR_DEPTH_STANDARD}) {
        desc_.conventions.depth = depth;
        player_.reset();
        // The card is 10 times as far as the near plane, and the backdrop 20. A far plane adds a little to each.
        const bool far = depth == VNR_DEPTH_STANDARD;
        const ColorImage view = look(VNR_DEBUG_VIEW_DEPTH, 1, [&](Input& input, int /*frame*/) {
            input.images.depth.at(0, 0) = far ? 1 : 0;
            input.images.depth.at(1, 0) = far ? 0 : 1;
        });
        EXPECT_TRUE(is_painted(view, kOnCard, far ? glm::vec3(0.67F, 0.77F, 0) : glm::vec3(0.72F, 0.81F, 0)));
        EXPECT_TRUE(is_painted(view, kOnBackdrop, far ? glm::vec3(0.37F, 0.72F, 0) : glm::vec3(0.45F, 0.81F, 0)));
        EXPECT_TRUE(is_painted(view, {0, 0}, {0, 0, 0}));
        EXPECT_TRUE(is_painted(view, {2, 0}, {1, 0, 0}));
    }
}

TEST_F(DebugViews, MarkWhatIsNotFiniteAndFollowTheExposure) {
    constexpr float kExposure = 0.01F;
    desc_.options.reactive_mask = true;
    scene_.backdrop = flat({0, 0, 0});
    const auto spoil = [&](Input& input, int /*frame*/) {
        tools::FrameImages& images = input.images;
        input.frame.exposure = kExposure;
        images.reactive = tools::MaskImage(images.color.size());
        for_each_pixel({4, 4}, [&](uint32_t x, uint32_t y) {
            images.color.at(x, y, 1) = INFINITY;
            images.motion.at(x + 8, y, 0) = NAN;
            images.depth.at(x + 16, y) = NAN;
            images.reactive.at(x + 24, y) = NAN;
            images.reactive.at(x + 32, y) = 0.25F;
        });
    };
    const auto exposed = [&](vnr_debug_view kind) {
        ColorImage view = look(kind, 2, spoil);
        scale_color(view, kExposure);
        return view;
    };
    const auto is_striped = [](const ColorImage& view, uint32_t left) {
        return is_painted(view, {left + 1, 1}, {1, 0, 1}) && is_painted(view, {left + 3, 3}, {1, 1, 1});
    };
    for (const auto& [kind, left] : {std::pair{VNR_DEBUG_VIEW_ERROR, 0U},
                                     {VNR_DEBUG_VIEW_MOTION, 16U},
                                     {VNR_DEBUG_VIEW_DEPTH, 32U},
                                     {VNR_DEBUG_VIEW_REACTIVE, 48U}}) {
        const ColorImage view = exposed(kind);
        EXPECT_TRUE(is_striped(view, left)) << vnr_debug_view_name(kind);
        EXPECT_FALSE(is_striped(view, 80)) << vnr_debug_view_name(kind);
    }
    const ColorImage mask = exposed(VNR_DEBUG_VIEW_REACTIVE);
    EXPECT_TRUE(is_painted(mask, {67, 3}, {0, 0.5F, 0.15F}));
    EXPECT_TRUE(is_painted(mask, kOnBackdrop, {0, 0, 0}));
}

}  // namespace
}  // namespace vernier::tests
