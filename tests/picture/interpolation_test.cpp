// The frames that interpolation generates. Compiling its shaders is most of the time, so each test shows several
// things.
#include <deque>
#include <glm/glm.hpp>
#include <map>

#include "picture/picture_test.hpp"
#include "picture/poisoned_context.hpp"
#include "runner/describe.hpp"
#include "runner/input_textures.hpp"
#include "runner/interpolation_runner.hpp"
#include "support/long_runs.hpp"

namespace vernier::tests {
namespace {

using tools::InterpolationRunner;

// A scene's clock ticks this often from one real frame to the next, so that moments between them have a truth.
constexpr int kTicksPerFrame = 4;

ColorImage painted(ColorImage picture, const std::function<glm::vec4(glm::vec4 color, uint32_t x, uint32_t y)>& paint) {
    for_each_pixel(picture.size(), [&](uint32_t x, uint32_t y) {
        const glm::vec4 color = paint({color_at(picture, x, y), 1}, x, y);
        for (int channel = 0; channel < 4; ++channel) picture.at(x, y, channel) = color[channel];
    });
    return picture;
}

// With no pattern that repeats, so that optical flow has one answer.
glm::vec3 mottled(glm::vec2 position, int frame) {
    const glm::vec2 bent = position + 9.0F * glm::sin(glm::vec2(0.11F * position.y, 0.07F * position.x));
    return 2.5F * smooth(1.9F * bent, frame) * smooth(0.43F * glm::vec2(position.y, -position.x), frame);
}

// Premultiplied: opaque strokes at the top, and a half-transparent panel below.
glm::vec4 hud(uint32_t x, uint32_t y) {
    if (y >= 4 && y < 12 && x % 3 == 0) return {0.75F, 0.5F, 0.125F, 1};
    return y >= 36 && y < 56 && x >= 20 && x < 76 ? glm::vec4(0, 0.0625F, 0.125F, 0.5F) : glm::vec4(0);
}

ColorImage with_hud(const ColorImage& picture) {
    return painted(picture,
                   [](glm::vec4 color, uint32_t x, uint32_t y) { return hud(x, y) + color * (1 - hud(x, y).a); });
}

class Interpolation : public testing::Test {
    const std::unique_ptr<Device> owned_device_ = tools::open_device(test_device_options());

protected:
    void SetUp() override {
        if (!has_compute()) GTEST_SKIP() << "Interpolation needs compute shaders.";
    }

    // Drawing one takes longer than interpolating.
    const ColorImage& truth(int tick) const {
        if (!truths_.contains(tick)) truths_[tick] = scene_.truth(tick);
        return truths_[tick];
    }

    [[nodiscard]] Input real_frame(int frame) const {
        TestScene sparse = scene_;
        sparse.clock = [](int number) { return number * kTicksPerFrame; };
        Input input = sparse.input(frame, desc_);
        input.images.color = truth(frame * kTicksPerFrame);
        if (desc_.options.exposure_image) move_exposure_to(exposure_, input);
        return input;
    }

    // Between frames 0 and 1.
    ColorImage halfway(InterpolationRunner& runner, const Alteration& alter = {},
                       const std::function<ColorImage(int frame)>& ui = {}) const {
        ColorImage result;
        for (int frame = 0; frame < 2; ++frame) {
            Input input = real_frame(frame);
            if (alter) alter(input, frame);
            result = runner.run(input.frame, input.images, ui ? ui(frame) : ColorImage(), input.edit);
        }
        return result;
    }

    [[nodiscard]] double psnr_of_blend() const {
        const ColorImage later = truth(kTicksPerFrame);
        return psnr(painted(truth(0), [&](glm::vec4 color, uint32_t x,
                                          uint32_t y) { return (color + glm::vec4(color_at(later, x, y), 1)) / 2.0F; }),
                    truth(kTicksPerFrame / 2));
    }

    void expect_each_moment(InterpolationRunner& runner, double least_decibels) const {
        const ColorImage middle = halfway(runner);
        EXPECT_GT(psnr(middle, truth(2)), least_decibels);
        EXPECT_GT(psnr(runner.run_again(0.25F), truth(1)), least_decibels);
        EXPECT_GT(psnr(runner.run_again(0.75F), truth(3)), least_decibels);
        EXPECT_EQ(runner.run_again(1), truth(4));
        EXPECT_EQ(runner.run_again(0.5F), middle);
        EXPECT_LT(psnr_of_blend(), least_decibels - 4) << "or the scene shows nothing";
    }

    void expect_real_frames_at_cuts(InterpolationRunner& runner) const {
        const ColorImage elsewhere = TestScene{.backdrop = detailed}.truth(0);
        for (const bool declared : {true, false}) {
            EXPECT_EQ(halfway(runner,
                              [&](Input& input, int frame) {
                                  if (frame == 1) input.images.color = elsewhere;
                                  input.frame.reset |= declared;
                              }),
                      elsewhere);
            EXPECT_EQ(runner.run_again(0.25F), truth(0));
        }
    }

    void expect_exact_strokes(const ColorImage& generated) const {
        for_each_pixel(scene_.display, [&](uint32_t x, uint32_t y) {
            if (hud(x, y).a == 1) {
                ASSERT_EQ(color_at(generated, x, y), glm::vec3(hud(x, y))) << x << ", " << y;
            }
        });
    }

    Device& device_ = *owned_device_;
    const HostImage exposure_{device_, Format::kR32f, {1, 1}};
    mutable std::map<int, ColorImage> truths_;  // Clear it when the scene changes.
    TestScene scene_{.backdrop = mottled, .pan = {1.6F, -0.7F}};
    vnr_context_desc desc_{.display_size = {96, 64},
                           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE, .y_axis = VNR_Y_UP},
                           .options = {.motion = VNR_MOTION_IMAGE},
                           .interpolation = VNR_INTERPOLATION_VECTORS};
};

TEST_F(Interpolation, VectorsPutEachSurfaceInItsPlace) {
    desc_.max_render_size = {144, 96};
    desc_.options.motion = VNR_MOTION_OBJECTS;
    desc_.conventions.depth = VNR_DEPTH_STANDARD;
    scene_.card = Card{.velocity = {6, 0.5F}};
    InterpolationRunner runner(device_, desc_);
    for (const float ratio : {2.0F, 3.0F, 1.0F, 0.67F}) {
        SCOPED_TRACE(ratio);
        scene_.ratio = [ratio](int frame) { return frame == 0 ? 1.5F : ratio; };
        expect_each_moment(runner, 31);
    }
    expect_real_frames_at_cuts(runner);

    const ColorImage plain = halfway(runner);
    ColorImage bright = halfway(runner, [](Input& input, int frame) {
        input.frame.pre_exposure = frame == 0 ? 64 : 1024;
        scale_color(input.images.color, input.frame.pre_exposure);
    });
    scale_color(bright, 1.0F / 1024);
    EXPECT_GT(psnr(bright, plain), kSameDecibels);

    scene_.pan = scene_.card->velocity = {0, 0};
    truths_.clear();
    EXPECT_LT(largest_difference(halfway(runner), truth(0)), 1e-3F) << "a still picture must not flicker";
}

TEST_F(Interpolation, FlowFollowsWhatHasNoVectors) {
    desc_.interpolation = VNR_INTERPOLATION_FULL;
    desc_.options.exposure_image = true;
    scene_.pan = {0, 0};
    scene_.backdrop = [](glm::vec2 position, int tick) {
        return mottled(position + glm::vec2(position.y < 32 ? 1.7F * static_cast<float>(tick) : 0, 0), tick);
    };
    InterpolationRunner runner(device_, desc_);
    expect_each_moment(runner, 33);
    expect_real_frames_at_cuts(runner);
    if (!is_long_run()) return;

    scene_ = {.display = {1, 1}, .backdrop = flat({0.5F, 0.25F, 2})};
    truths_.clear();
    const Input first = real_frame(0);
    runner.run(first.frame, first.images, {}, [&](FrameTextures& all) {
        first.edit(all);
        all.previous_color = {};
    });
    EXPECT_EQ(color_at(halfway(runner), 0, 0), glm::vec3(0.5F, 0.25F, 2));
}

TEST_F(Interpolation, RunsOnColorAloneUnderAUiImage) {
    desc_.interpolation = VNR_INTERPOLATION_COLOR;
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc_.ui = VNR_UI_IMAGE;
    InterpolationRunner runner(device_, desc_);
    const ColorImage ui =
        painted(ColorImage(scene_.display), [](glm::vec4, uint32_t x, uint32_t y) { return hud(x, y); });
    const ColorImage generated = halfway(
        runner,
        [](Input& input, int) { input = {.frame = {.reset = input.frame.reset}, .images = {input.images.color}}; },
        [&](int) -> const ColorImage& { return ui; });
    expect_exact_strokes(generated);
    EXPECT_GT(psnr(generated, with_hud(truth(2))), psnr_of_blend() + 8);
    EXPECT_LT(largest_difference(runner.run_again(1), with_hud(truth(4))), 1e-3F);
}

TEST_F(Interpolation, FindsTheUiAndSurvivesAWrongCopyWithoutIt) {
    desc_.ui = VNR_UI_FOUND;
    desc_.options.motion = VNR_MOTION_CAMERA;
    desc_.frames_in_flight = 1;  // so that the warning comes soon
    testing::internal::CaptureStderr();
    InterpolationRunner runner(device_, desc_);
    const auto shown = [&](int frame) { return with_hud(truth(frame * kTicksPerFrame)); };
    const ColorImage generated = halfway(runner, {}, shown);
    expect_exact_strokes(generated);
    EXPECT_GT(psnr(generated, with_hud(truth(2))), 42) << "what lies behind the panel moves";
    EXPECT_EQ(runner.run_again(1), shown(1));
    constexpr int kPairsUntilHeard = 6;
    for (int pair = 0; pair < kPairsUntilHeard; ++pair) halfway(runner, {}, shown);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

    testing::internal::CaptureStderr();
    for (int pair = 0; pair < kPairsUntilHeard; ++pair) {
        const float grading = pair == 0 ? 0.0F : 0.7F;
        const ColorImage misled = halfway(
            runner, [&](Input& input, int) { scale_color(input.images.color, grading); },
            [&](int frame) { return truth(frame * kTicksPerFrame); });
        EXPECT_GT(psnr(misled, truth(2)), 42) << grading;
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr().find("ui differs from color") != std::string::npos, on_vulkan());
}

// As Poison.* for the upscalers. Later runs submit their frames together, and start as new or with a reset in turn.
TEST_F(Interpolation, PoisonChangesNoByteOfAnyRun) {
    constexpr size_t kFrames = 3;
    constexpr std::array kMoments{0.5F, 0.25F};
    scene_.display = {from_environment("VERNIER_TEST_WIDTH", 96), from_environment("VERNIER_TEST_HEIGHT", 64)};
    scene_.card = Card{.velocity = {6, 0.5F}};
    desc_.display_size = tools::to_api(scene_.display);
    desc_.upscaler = vnr_upscaler_find("fast");  // for the jitter, and what is uploaded
    desc_.options.exposure_image = true;
    std::deque<HostImage> outputs;
    while (outputs.size() < kFrames * kMoments.size()) {
        outputs.emplace_back(device_, Format::kRgba16f, scene_.display, tools::TextureUse{.compute_output = true});
    }
    const std::array methods{VNR_INTERPOLATION_FULL, VNR_INTERPOLATION_VECTORS, VNR_INTERPOLATION_COLOR};
    for (const vnr_interpolation method : std::span(methods).first(is_long_run() ? methods.size() : 1)) {
        desc_.interpolation = method;
        PoisonedContext context(device_, desc_);
        std::vector<Input> inputs;
        std::vector<tools::InputTextures> textures;
        for (size_t frame = 0; frame < kFrames; ++frame) {
            const Input& input = inputs.emplace_back(real_frame(static_cast<int>(frame)));
            textures.emplace_back(device_).upload(input.images, desc_, input.frame);
        }
        Clip first;
        for (uint32_t run = 0; run < run_count(3); ++run) {
            const bool resets = run % 2 == 0;
            if (!resets) context.resize(desc_);
            context.poison(run);
            // Each holds another picture, so a pixel that is not written shows.
            const auto output = [&](size_t index) -> const HostImage& {
                return outputs[(index + run) % outputs.size()];
            };
            for (size_t index = 0; index < outputs.size(); ++index) {
                const size_t number = index / kMoments.size();
                vnr_frame frame = inputs[number].frame;
                frame.reset &= resets;
                frame.same_frames = index % kMoments.size() > 0;
                frame.moment = kMoments[index % kMoments.size()];
                FrameTextures images = textures[number].textures();
                inputs[number].edit(images);
                images.output = output(index).describe();
                if (number > 0) images.previous_color = textures[number - 1].textures().color;
                context.record(frame, images);
                if (run == 0) first.push_back(output(index).picture());
            }
            for (size_t index = 0; index < outputs.size(); ++index) {
                ASSERT_TRUE(same_bytes(output(index).picture(), first[index]))
                    << "method " << method << ", run " << run;
            }
        }
        EXPECT_FALSE(same_bytes(first.back(), first[first.size() - 2]));
    }
}

// Every input lies at an offset among NaN, and so does the output.
TEST_F(Interpolation, DependsOnItsRectanglesAlone) {
    desc_.interpolation = VNR_INTERPOLATION_FULL;
    static constexpr vnr_offset kOffset{3, 5};
    static constexpr Size kPadded{110, 75};
    const auto padded = [&]<typename Value, size_t kChannels>(const tools::Image<Value, kChannels>& image) {
        tools::Image<Value, kChannels> whole(kPadded, NAN);
        for_each_pixel(image.size(), [&](uint32_t x, uint32_t y) {
            for (size_t channel = 0; channel < kChannels; ++channel) {
                whole.at(x + kOffset.x, y + kOffset.y, channel) = image.at(x, y, channel);
            }
        });
        return whole;
    };
    PoisonedContext context(device_, desc_);
    const HostImage output(device_, Format::kRgba16f, kPadded, {.compute_output = true});
    const auto generate = [&](uint32_t poison, float spoilt_texel) {
        context.poison(poison);
        output.upload(ColorImage(kPadded, 7.0F).bytes());
        std::unique_ptr<tools::Texture> color, previous_color, depth, motion;  // NOLINT(*-isolate-declaration)
        for (int frame = 0; frame < 2; ++frame) {
            Input input = real_frame(frame);
            input.images.color.at(0, 0) += spoilt_texel;
            input.images.depth.at(0, 0) += spoilt_texel;
            input.images.motion.at(0, 0) += spoilt_texel;
            color.swap(previous_color);
            update_texture(device_, color, Format::kRgba16f, padded(input.images.color));
            update_texture(device_, depth, Format::kR32f, padded(input.images.depth));
            update_texture(device_, motion, Format::kRg16f, padded(input.images.motion));
            context.record(input.frame,
                           {.color = {color.get(), kOffset},
                            .depth = {depth.get(), kOffset},
                            .motion = {motion.get(), kOffset},
                            .output = output.describe(kOffset),
                            .previous_color = {previous_color.get(), previous_color ? kOffset : vnr_offset{}}});
        }
        const ColorImage whole = output.picture();
        EXPECT_EQ(static_cast<size_t>(std::ranges::count(whole.values(), tools::Half(7))),
                  4 * (kPadded.area() - scene_.display.area()));
        return painted(ColorImage(scene_.display), [&](glm::vec4, uint32_t x, uint32_t y) {
            return glm::vec4(color_at(whole, x + kOffset.x, y + kOffset.y), 1);
        });
    };
    for (const Size size : {Size{65, 33}, Size{3, 3}, Size{4, 47}}) {
        if (size.width <= 4 && !is_long_run()) continue;  // lavapipe compiles anew for each
        SCOPED_TRACE(to_string(size));
        scene_.display = size;
        truths_.clear();
        desc_.display_size = tools::to_api(size);
        device_.finish();
        context.resize(desc_);
        const ColorImage clean = generate(0, 0);
        EXPECT_GT(psnr(clean, truth(2)), size.width > 4 ? 40 : 15);
        EXPECT_EQ(generate(1, 0), clean);
        for (const float spoilt : {NAN, INFINITY, -INFINITY}) {
            EXPECT_TRUE(is_finite_and_not_negative(generate(2, spoilt))) << spoilt;
        }
    }
}

}  // namespace
}  // namespace vernier::tests
