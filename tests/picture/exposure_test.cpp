// Exposure places the history's encoding. Whether it jumps or is metered, the picture stays what it was.
#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

constexpr int kExposureFrames = 20;

class Metering : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, Metering, testing::ValuesIn(forms_where(&vnr_upscaler::meters_exposure)),
                         testing::PrintToStringParamName());

TEST_P(TemporalUpscaler, AJumpOfExposureGivesNoFlashAndASmallOneKeepsTheHistory) {
    const TestScene scene;
    const HostImage image(device_, Format::kR32f, {1, 1});
    for (const bool in_image : {false, true}) {
        desc_.options.exposure_image = in_image;
        Player player(device_, desc_);
        const auto jump_to = [&](float exposure, bool reset) {
            const Clip clip = player.play(scene, kExposureFrames, [&](Input& input, int frame) {
                if (frame == kExposureFrames - 1) {
                    input.frame.exposure = exposure;
                    input.frame.reset = reset;
                }
                if (in_image) {
                    move_exposure_to(image, input);
                }
            });
            return clip.back();
        };
        const ColorImage steady = jump_to(1, false);
        const double without_history = psnr(jump_to(1, true), steady);
        for (const float exposure : {1.0F / 16, 0.5F, 2.0F, 16.0F}) {
            SCOPED_TRACE(testing::Message() << "exposure " << exposure << (in_image ? " in an image" : ""));
            const ColorImage picture = jump_to(exposure, false);
            EXPECT_NEAR(remnant(picture, steady, ColorImage(scene.display)), 1, 0.05);
            EXPECT_GT(psnr(picture, steady), without_history + (exposure >= 0.5F && exposure <= 2 ? 6 : -1));
        }
    }
}

Alteration metered(const std::function<float(int frame)>& brightness) {
    return [brightness](Input& input, int frame) {
        input.frame.exposure = 0;
        scale_color(input.images.color, brightness(frame));
    };
}

TEST_P(Metering, DoesAsWellAsTheRightExposureInADimOrABrightScene) {
    const TestScene scene = busy_scene();
    const ColorImage truth = scene.truth(kExposureFrames - 1);
    Player player(device_, desc_);
    const double with_exposure = psnr(player.play(scene, kExposureFrames).back(), truth);
    EXPECT_FALSE(player.form().metered_exposure);
    for (const float brightness : {1.0F / 128, 1.0F, 2048.0F}) {
        ColorImage picture =
            player.play(scene, kExposureFrames, metered([=](int /*frame*/) { return brightness; })).back();
        EXPECT_TRUE(player.form().metered_exposure);
        scale_color(picture, 1 / brightness);
        EXPECT_GT(psnr(picture, truth), with_exposure - 0.5) << brightness;
    }
}

TEST_P(Metering, RecoversFromAFrameOfBlackNanOrInfinity) {
    constexpr int kSpoiltFrame = 4;
    const TestScene scene{.backdrop = smooth, .pan = {0.7F, 0.3F}};
    Player player(device_, desc_);
    const ColorImage clean = player.play(scene, kExposureFrames, metered([](int /*frame*/) { return 1.0F; })).back();
    for (const float value : {0.0F, NAN, INFINITY}) {
        const Clip clip =
            player.play(scene, kExposureFrames, metered([=](int frame) { return frame == kSpoiltFrame ? value : 1; }));
        EXPECT_TRUE(std::ranges::all_of(clip, is_finite_and_not_negative)) << value;
        EXPECT_LT(largest_difference(clip.back(), clean), faint_mark()) << value;
    }
}

}  // namespace
}  // namespace vernier::tests
