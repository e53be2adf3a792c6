// Whatever numbers the images hold, the picture stays finite, and as bright and as coloured as its input.
#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

constexpr std::array kNonFinite{NAN, INFINITY, -INFINITY};

// Spoils one frame, and expects that no frame shows more than a passing mark.
void expect_recovery(Player& player, const Alteration& always, const std::function<void(Input&, float)>& spoil) {
    constexpr int kSpoiltFrame = 4;
    constexpr int kFrames = kSpoiltFrame + 11;
    const TestScene scene{.backdrop = smooth, .pan = {0.7F, 0.3F}};
    const ColorImage clean = player.play(scene, kFrames, always).back();
    for (const float value : kNonFinite) {
        const Clip clip = player.play(scene, kFrames, [&](Input& input, int frame) {
            if (frame == kSpoiltFrame) {
                spoil(input, value);
            }
            if (always) {
                always(input, frame);
            }
        });
        EXPECT_TRUE(std::ranges::all_of(clip, is_finite_and_not_negative)) << value;
        EXPECT_LT(largest_difference(clip.back(), clean), EveryUpscaler::faint_mark()) << value;
    }
}

TEST_P(EveryUpscaler, RecoversFromNonFiniteColor) {
    for (const vnr_color color : {VNR_COLOR_HDR, VNR_COLOR_TONE_MAPPED}) {
        SCOPED_TRACE(testing::Message() << "vnr_color " << color);
        desc_.conventions.color = color;
        Player player(device_, desc_);
        expect_recovery(player, {}, [](Input& input, float value) {
            std::fill_n(&input.images.color.at(20, 15), 3, value);
            input.images.color.at(30, 8, 2) = value;
        });
    }
}

TEST_P(TemporalUpscaler, RecoversFromNonFiniteDepth) {
    desc_.options.motion = VNR_MOTION_CAMERA;
    Player player(device_, desc_);
    expect_recovery(player, {}, [](Input& input, float value) { input.images.depth.at(20, 15) = value; });
}

TEST_P(TemporalUpscaler, RecoversFromNonFiniteMotion) {
    Player player(device_, desc_);
    expect_recovery(player, {},
                    [](Input& input, float value) { std::fill_n(&input.images.motion.at(20, 15), 2, value); });
}

TEST_P(TemporalUpscaler, RecoversFromANonFiniteExposureImage) {
    desc_.options.exposure_image = true;
    Player player(device_, desc_);
    const HostImage exposure(device_, Format::kR32f, {1, 1});
    const auto use_image = [&](Input& input, int /*frame*/) { move_exposure_to(exposure, input); };
    expect_recovery(player, use_image, [](Input& input, float value) { input.frame.exposure = value; });
}

TEST_P(EveryUpscaler, KeepsBrightPatchesBesideBlackFinite) {
    Player player(device_, desc_);
    for (const float radiance : {200.0F, 1000.0F, 65504.0F}) {
        const Card patch{.velocity = {0.3F, 0.2F}, .pattern = flat(glm::vec3(radiance))};
        const Clip clip = player.play({.backdrop = flat(glm::vec3(0)), .card = patch}, 10);
        EXPECT_TRUE(std::ranges::all_of(clip, is_finite_and_not_negative)) << radiance;
        // A history of 32 bits may clip, but only far above display white.
        EXPECT_GT(clip.back().at(50, 34), 100) << radiance;
        EXPECT_LT(clip.back().at(50, 34), 1.1F * radiance) << radiance;
        EXPECT_LT(clip.back().at(28, 34), 1e-4F) << radiance;
    }
}

TEST_P(EveryUpscaler, NeverGoesBelowBlack) {
    Player player(device_, desc_);
    const Card speck{.size = {2, 2}, .velocity = {0.4F, 0}, .pattern = flat(glm::vec3(0))};
    EXPECT_TRUE(std::ranges::all_of(player.play({.backdrop = flat(glm::vec3(1)), .card = speck}, 8),
                                    is_finite_and_not_negative));
    const TestScene black{.backdrop = flat(glm::vec3(0))};
    EXPECT_LT(largest_difference(player.play(black, 8).back(), black.truth(0)), 0.5F / 255);
}

TEST_P(EveryUpscaler, IsAsBrightAsItsInputAtAnyExposure) {
    const TestScene scene{.backdrop = smooth};
    const ColorImage truth = scene.truth(0);
    const HostImage image(device_, Format::kR32f, {1, 1});
    for (const bool in_image : {false, true}) {
        desc_.options.exposure_image = in_image;
        Player player(device_, desc_);
        for (const float exposure : {0.0F, 1e-6F, 1e6F}) {
            const Clip clip = player.play(scene, 6, [&](Input& input, int /*frame*/) {
                input.frame.exposure = exposure;
                if (in_image) {
                    move_exposure_to(image, input);
                }
            });
            EXPECT_NEAR(remnant(clip.back(), truth, ColorImage(scene.display)), 1, 0.05)
                << "exposure " << exposure << (in_image ? " in an image" : "");
        }
    }
}

// Eight greys above eight colours, in 8-bit codes, each 6 by 16 render pixels.
uint8_t bar_code(uint32_t x, uint32_t y, uint32_t channel) {
    constexpr std::array<uint8_t, 8> kGreys{0, 3, 9, 30, 77, 128, 201, 255};
    const uint32_t bar = x / 6;
    return y < 16 ? kGreys[bar] : (bar >> channel & 1U) != 0 ? 235 : 16;
}

TEST_P(EveryUpscaler, KeepsFlatColorsThroughUnormAndSrgbViews) {
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    ByteImage bars({48, 32});
    for_each_pixel(bars.size(), [&](uint32_t x, uint32_t y) {
        for (uint32_t channel = 0; channel < 3; ++channel) {
            bars.at(x, y, channel) = bar_code(x, y, channel);
        }
    });
    for (const Format format : {Format::kRgba8, Format::kRgba8Srgb}) {
        if (format == Format::kRgba8Srgb && desc_.options.stage == VNR_STAGE_COMPUTE) {
            EXPECT_EQ(result_of([&] { return Player(device_, desc_, format); }), VNR_ERROR_FORMAT);
            continue;
        }
        const HostImage color(device_, format, bars.size());
        const HostImage output(device_, format, {96, 64}, output_use(desc_));
        color.upload(bars.bytes());
        Player(device_, desc_, format).play({}, 24, [&](Input& input, int /*frame*/) {
            input.edit = [&](FrameTextures& frame) {
                frame.color = color.describe();
                frame.output = output.describe();
            };
        });
        const ByteImage result = output.codes();
        for_each_pixel({8, 2}, [&](uint32_t column, uint32_t row) {
            const uint32_t x = 12 * column + 6;
            const uint32_t y = 32 * row + 16;
            for (uint32_t channel = 0; channel < 3; ++channel) {
                EXPECT_NEAR(result.at(x, y, channel), bar_code(x / 2, y / 2, channel), 1)
                    << (format == Format::kRgba8 ? "UNORM" : "sRGB");
            }
        });
    }
}

TEST_P(EveryUpscaler, WritesOpaqueAlphaWhateverTheImagesHeld) {
    const TestScene scene = busy_scene();
    const HostImage output(device_, Format::kRgba8, scene.display, output_use(desc_));
    output.upload(ByteImage(scene.display).bytes());
    Player(device_, desc_, Format::kRgba8).play(scene, 2, [&](Input& input, int /*frame*/) {
        for_each_pixel(input.images.color.size(), [&](uint32_t x, uint32_t y) { input.images.color.at(x, y, 3) = 0; });
        input.edit = [&](FrameTextures& frame) { frame.output = output.describe(); };
    });
    const ByteImage result = output.codes();
    for (size_t pixel = 0; pixel < scene.display.area(); ++pixel) {
        ASSERT_EQ(result.values()[4 * pixel + 3], 255) << pixel;
    }
}

}  // namespace
}  // namespace vernier::tests
