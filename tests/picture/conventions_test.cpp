// One scene gives one picture, however the host stores it, so long as the host says how.
#include <cmath>

#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

constexpr int kConventionFrames = 12;

template <typename Value, size_t kChannels>
void flip_rows(tools::Image<Value, kChannels>& image) {
    const Size size = image.size();
    for (uint32_t y = 0; y < size.height / 2; ++y) {
        std::swap_ranges(&image.at(0, y), &image.at(0, y) + size.width * kChannels, &image.at(0, size.height - 1 - y));
    }
}

void change_motion(Input& input, glm::vec2 factor, glm::vec2 offset = glm::vec2(0)) {
    tools::MotionImage& motion = input.images.motion;
    for_each_pixel(motion.size(), [&](uint32_t x, uint32_t y) {
        for (int axis = 0; axis < 2; ++axis) {
            motion.at(x, y, axis) = (motion.at(x, y, axis) + offset[axis]) * factor[axis];
        }
    });
}

// From the 48x32 render pixels of a test scene, whose clip-space y points up.
glm::vec2 pixels_to(vnr_motion_units units) {
    const glm::vec2 to_uv = 1.0F / glm::vec2(48, 32);
    return units == VNR_MOTION_IN_PIXELS ? glm::vec2(1) : units == VNR_MOTION_IN_UV ? to_uv : to_uv * glm::vec2(2, -2);
}

TEST_P(EveryUpscaler, FlippedInputsGiveTheFlippedPicture) {
    for (const vnr_motion motion : {VNR_MOTION_IMAGE, VNR_MOTION_CAMERA}) {
        desc_.options.motion = motion;
        vnr_context_desc flipped = desc_;
        flipped.conventions.y_axis = VNR_Y_DOWN;
        Clip clip = Player(device_, flipped).play(busy_scene(), kConventionFrames, [](Input& input, int /*frame*/) {
            flip_rows(input.images.color);
            flip_rows(input.images.depth);
            flip_rows(input.images.motion);
            change_motion(input, {1, -1});
            input.frame.jitter.y *= -1;
        });
        flip_rows(clip.back());
        EXPECT_GT(psnr(clip.back(), Player(device_, desc_).play(busy_scene(), kConventionFrames).back()),
                  ours_or_rivals(kSameDecibels, 45.0))
            << "vnr_motion " << motion;
    }
}

TEST_P(TemporalUpscaler, TheDocumentedSignsOfMotionAndJitterAreTheSharpest) {
    const TestScene scene{.pan = {1.3F, -0.9F}};
    const ColorImage truth = scene.truth(kConventionFrames - 1);
    Player player(device_, desc_);
    const double right = psnr(player.play(scene, kConventionFrames).back(), truth);
    for (const glm::vec2 signs : {glm::vec2(-1, 1), glm::vec2(1, -1), glm::vec2(-1, -1)}) {
        const auto wrong_motion = [&](Input& input, int /*frame*/) { change_motion(input, signs); };
        const auto wrong_jitter = [&](Input& input, int /*frame*/) {
            input.frame.jitter = {input.frame.jitter.x * signs.x, input.frame.jitter.y * signs.y};
        };
        EXPECT_GT(right, psnr(player.play(scene, kConventionFrames, wrong_motion).back(), truth) + 1);
        EXPECT_GT(right, psnr(player.play(scene, kConventionFrames, wrong_jitter).back(), truth) + 1);
    }
}

TEST_P(TemporalUpscaler, TakesMotionInAnyUnitsAndScale) {
    constexpr glm::vec2 kScale{-4, 0.5F};
    const ColorImage expected = Player(device_, desc_).play(busy_scene(), kConventionFrames).back();
    desc_.conventions.motion_scale = {kScale.x, kScale.y};
    for (const vnr_motion_units units : {VNR_MOTION_IN_PIXELS, VNR_MOTION_IN_UV, VNR_MOTION_IN_NDC}) {
        desc_.conventions.motion_units = units;
        const auto convert = [&](Input& input, int /*frame*/) { change_motion(input, pixels_to(units) / kScale); };
        EXPECT_GT(psnr(Player(device_, desc_).play(busy_scene(), kConventionFrames, convert).back(), expected),
                  kSameDecibels)
            << "vnr_motion_units " << units;
    }
}

TEST_P(TemporalUpscaler, TakesTheJitterOutOfJitteredMotion) {
    const ColorImage expected = Player(device_, desc_).play({}, kConventionFrames).back();
    desc_.conventions.motion_jittered = true;
    for (const vnr_motion_units units : {VNR_MOTION_IN_PIXELS, VNR_MOTION_IN_UV, VNR_MOTION_IN_NDC}) {
        desc_.conventions.motion_units = units;
        glm::vec2 previous(0);
        const auto add_jitter = [&](Input& input, int /*frame*/) {
            const glm::vec2 jitter(input.frame.jitter.x, input.frame.jitter.y);
            change_motion(input, pixels_to(units), previous - jitter);
            previous = jitter;
        };
        EXPECT_GT(psnr(Player(device_, desc_).play({}, kConventionFrames, add_jitter).back(), expected), kSameDecibels)
            << "vnr_motion_units " << units;
    }
}

TEST_P(TemporalUpscaler, TakesMotionAtDisplaySize) {
    const TestScene scene = busy_scene();
    const TestScene backdrop{.pan = scene.pan};
    Player at_render_size(device_, desc_);
    desc_.conventions.motion_at_display_size = true;
    Player at_display_size(device_, desc_);
    EXPECT_GT(psnr(at_display_size.play(backdrop, kConventionFrames).back(),
                   at_render_size.play(backdrop, kConventionFrames).back()),
              kSameDecibels);
    // The two images cannot agree on just where the card ends.
    const ColorImage truth = scene.truth(kConventionFrames - 1);
    EXPECT_NEAR(psnr(at_display_size.play(scene, kConventionFrames).back(), truth),
                psnr(at_render_size.play(scene, kConventionFrames).back(), truth), 0.3);
}

TEST_P(TemporalUpscaler, TakesCameraMotionWhereObjectMotionHoldsTheSentinel) {
    // The card keeps pace with the camera, so its motion is zero, and that is no sentinel.
    TestScene scene = busy_scene();
    scene.card->velocity = 2.0F * scene.pan;
    const ColorImage expected = Player(device_, desc_).play(scene, kConventionFrames).back();
    desc_.options.motion = VNR_MOTION_OBJECTS;
    for (const float sentinel : {0.0F, 100.0F}) {
        desc_.conventions.motion_sentinel = sentinel;
        EXPECT_GT(psnr(Player(device_, desc_).play(scene, kConventionFrames).back(), expected), kSameDecibels)
            << sentinel;
    }
}

TEST_P(TemporalUpscaler, FindsCameraMotionInEveryDepthConvention) {
    TestScene scene = busy_scene();
    scene.card->velocity = {0, 0};
    const ColorImage expected = Player(device_, desc_).play(scene, kConventionFrames).back();
    desc_.options.motion = VNR_MOTION_CAMERA;
    for (const vnr_depth depth :
         {VNR_DEPTH_STANDARD, VNR_DEPTH_REVERSED, VNR_DEPTH_STANDARD_INFINITE, VNR_DEPTH_REVERSED_INFINITE}) {
        desc_.conventions.depth = depth;
        const ColorImage picture = Player(device_, desc_).play(scene, kConventionFrames).back();
        const ColorImage truth = scene.truth(kConventionFrames - 1);
        EXPECT_NEAR(psnr(picture, truth), psnr(expected, truth), 0.2) << "vnr_depth " << depth;
    }
}

// As a transfer lays them out.
std::vector<std::byte> encode_depth(const tools::DepthImage& depth, int unorm_bits) {
    if (unorm_bits == 0) {
        return {depth.bytes().begin(), depth.bytes().end()};
    }
    std::vector<std::byte> bytes;
    for (const double value : depth.values()) {
        const auto code = static_cast<uint32_t>(std::lround(value * ((1U << unorm_bits) - 1)));
        std::ranges::copy(std::as_bytes(std::span(&code, 1)).first(unorm_bits == 16 ? 2 : 4),
                          std::back_inserter(bytes));
    }
    return bytes;
}

TEST_P(TemporalUpscaler, ReadsEveryDepthFormatOfTheDevice) {
    desc_.options.motion = VNR_MOTION_CAMERA;
    Player player(device_, desc_);
    const ColorImage expected = player.play(busy_scene(), kConventionFrames).back();
    for (const auto& format : {std::pair{Format::kDepth16, 16},
                               {Format::kDepth24Stencil8, 24},
                               {Format::kDepth32f, 0},
                               {Format::kDepth32fStencil8, 0}}) {
        if (!device_.has(format.first)) {
            continue;
        }
        const HostImage depth(device_, format.first, {48, 32});
        const Clip clip = player.play(busy_scene(), kConventionFrames, [&](Input& input, int /*frame*/) {
            depth.upload(encode_depth(input.images.depth, format.second));
            input.edit = [&](FrameTextures& frame) { frame.depth = depth.describe(); };
        });
        EXPECT_GT(psnr(clip.back(), expected), kSameDecibels) << "format " << static_cast<int>(format.first);
    }
}

TEST_P(EveryUpscaler, APreExposureThatChangesEveryFrameOnlyScalesThePicture) {
    const auto pre_exposure = [](int frame) { return std::exp2(static_cast<float>(frame * 3 % 7 - 3)); };
    Player player(device_, desc_);
    Clip clip = player.play(busy_scene(), kConventionFrames, [&](Input& input, int frame) {
        input.frame.pre_exposure = pre_exposure(frame);
        scale_color(input.images.color, pre_exposure(frame));
    });
    scale_color(clip.back(), 1 / pre_exposure(kConventionFrames - 1));
    EXPECT_GT(psnr(clip.back(), player.play(busy_scene(), kConventionFrames).back()), kSameDecibels);
}

TEST_P(EveryUpscaler, ExposureAsANumberOrAnImageMakesUpForTheScaleOfTheScene) {
    const ColorImage expected = Player(device_, desc_).play(busy_scene(), kConventionFrames).back();
    const HostImage image(device_, Format::kR32f, {1, 1});
    for (const bool in_image : {false, true}) {
        desc_.options.exposure_image = in_image;
        Player player(device_, desc_);
        for (const float exposure : {1.0F / 1024, 128.0F}) {
            Clip clip = player.play(busy_scene(), kConventionFrames, [&](Input& input, int /*frame*/) {
                input.frame.exposure = exposure;
                scale_color(input.images.color, 1 / exposure);
                if (in_image) {
                    move_exposure_to(image, input);
                }
            });
            scale_color(clip.back(), exposure);
            EXPECT_GT(psnr(clip.back(), expected), kSameDecibels) << exposure << (in_image ? " in an image" : "");
        }
    }
}

TEST_P(TemporalUpscaler, EveryInputChangesTheOutput) {
    desc_.options.motion = VNR_MOTION_OBJECTS;
    desc_.options.reactive_mask = true;
    Player player(device_, desc_);
    const auto play_with = [&](const std::function<void(Input&)>& change) {
        return player.play(busy_scene(), 3, [&](Input& input, int /*frame*/) {
            input.images.reactive = tools::MaskImage(input.images.color.size());
            change(input);
        });
    };
    const Clip plain = play_with([](Input& /*input*/) {});
    const auto matters = [&](const std::function<void(Input&)>& change) { return play_with(change) != plain; };
    const auto use_as_previous = [](const float(&matrix)[16], float(&previous)[16]) {
        std::ranges::copy(matrix, previous);
        previous[0] *= 1.1F;
    };
    EXPECT_TRUE(matters([](Input& input) { std::ranges::fill(input.images.depth.values(), 0.5F); }));
    EXPECT_TRUE(matters([](Input& input) { change_motion(input, {1, 2}); }));
    EXPECT_TRUE(matters([](Input& input) { input.frame.jitter = {}; }));
    EXPECT_TRUE(matters([](Input& input) { input.frame.exposure = 8; }));
    EXPECT_TRUE(matters([](Input& input) { input.frame.pre_exposure = 8; }));
    EXPECT_TRUE(matters([](Input& input) { input.frame.reset = true; }));
    EXPECT_TRUE(matters([](Input& input) { input.frame.view[12] = 0; }));
    EXPECT_TRUE(matters([](Input& input) { input.frame.projection[0] *= 2; }));
    EXPECT_TRUE(matters([&](Input& input) { use_as_previous(input.frame.view, input.frame.previous_view); }));
    EXPECT_TRUE(
        matters([&](Input& input) { use_as_previous(input.frame.projection, input.frame.previous_projection); }));
    EXPECT_EQ(matters([](Input& input) { std::ranges::fill(input.images.reactive.values(), 1.0F); }),
              desc_.upscaler->reactive_mask != VNR_REACTIVE_NONE);
}

}  // namespace
}  // namespace vernier::tests
