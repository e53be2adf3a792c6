// The forms of an upscaler differ in cost, and make the same picture.
#include "core/steady_list.hpp"
#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

constexpr int kFormFrames = 16;
constexpr double kFormTolerance = 0.1;  // dB

vnr_form steady_form(const Form& form, vnr_options options) {
    options.stage = form.stage;
    const vnr_context_desc desc{.upscaler = form.upscaler, .display_size = {96, 64}, .options = options};
    return SteadyList(desc, {.still_camera = true}).list.form;
}

// The stages of upscalers that choose this form by themselves, at ratio 1 with a still camera.
std::vector<Form> forms_that_choose(bool vnr_form::*flag, const vnr_options& options) {
    std::vector<Form> found = forms_where(&vnr_upscaler::temporal);
    std::erase_if(found, [&](const Form& form) { return !(steady_form(form, options).*flag); });
    return found;
}

class StillCamera : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, StillCamera,
                         testing::ValuesIn(forms_that_choose(&vnr_form::still_camera, {.passes = VNR_PASSES_TWO})),
                         testing::PrintToStringParamName());

class SinglePass : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, SinglePass, testing::ValuesIn(forms_that_choose(&vnr_form::single_pass, {})),
                         testing::PrintToStringParamName());

class HalfPrecision : public EveryUpscaler {
protected:
    HalfPrecision() {
        if (float16_device_) {
            devices_.push_back(float16_device_.get());
        }
    }

    const std::unique_ptr<Device> float16_device_ = open_float16_device();
    std::vector<Device*> devices_{&device_};
};
INSTANTIATE_TEST_SUITE_P(, HalfPrecision, testing::ValuesIn(forms_where([](const vnr_upscaler& upscaler) {
                             return !is_rival(upscaler) && !upscaler.takes_weights;
                         })),
                         testing::PrintToStringParamName());

// The mean over the last frames, as one frame of a small picture is noisy.
double score(const Clip& clip, const TestScene& scene) {
    constexpr int kScored = 4;
    double sum = 0;
    for (size_t frame = clip.size() - kScored; frame < clip.size(); ++frame) {
        sum += psnr(clip[frame], scene.truth(static_cast<int>(frame)));
    }
    return sum / kScored;
}

TestScene at_ratio(TestScene scene, float ratio) {
    scene.ratio = [ratio](int /*frame*/) { return ratio; };
    return scene;
}

// Ratio 1 runs the single pass, where there is one.
constexpr std::array kRatios{1.0F, 2.0F};

void expect_same_pictures(Player expected, Player other) {
    for (const float ratio : kRatios) {
        const TestScene scene = at_ratio(busy_scene(), ratio);
        EXPECT_LT(largest_difference(other.play(scene, kFormFrames).back(), expected.play(scene, kFormFrames).back()),
                  1.0F / 255)
            << "ratio " << ratio;
    }
}

TEST_P(TemporalUpscaler, PlainFetchesEqualGathersUpToTheBorders) {
    desc_.options.motion = VNR_MOTION_OBJECTS;
    vnr_context_desc plain = desc_;
    plain.options.fetch = VNR_FETCH_PLAIN;
    expect_same_pictures({device_, desc_}, {device_, plain});
}

TEST_P(TemporalUpscaler, OffScreenEqualsTheFinalBlit) {
    vnr_context_desc off_screen = desc_;
    off_screen.options.output = VNR_OUTPUT_OFF_SCREEN;
    expect_same_pictures({device_, desc_}, {device_, off_screen});
}

TEST_P(TemporalUpscaler, AtRatioOneTheOutputMayBeTheInput) {
    const TestScene scene = at_ratio(busy_scene(), 1);
    desc_.options.output = VNR_OUTPUT_OFF_SCREEN;
    Player player(device_, desc_);
    const ColorImage expected = player.play(scene, kFormFrames).back();
    tools::TextureUse use = output_use(desc_);
    use.input = true;
    const HostImage image(device_, Format::kRgba16f, scene.display, use);
    player.play(scene, kFormFrames, [&](Input& input, int /*frame*/) {
        image.upload(input.images.color.bytes());
        input.edit = [&](FrameTextures& frame) { frame.color = frame.output = image.describe(); };
    });
    EXPECT_TRUE(image.picture() == expected);
}

TEST_P(HalfPrecision, ScoresAsFullPrecisionDoesAndKeepsBrightPatchesBesideBlack) {
    Player full(device_, desc_);
    desc_.options.precision = VNR_PRECISION_FP16;
    for (Device* device : devices_) {
        Player half(*device, desc_);
        for (const float ratio : kRatios) {
            SCOPED_TRACE(testing::Message() << "float16_t " << device->properties().float16 << ", ratio " << ratio);
            const TestScene busy = at_ratio(busy_scene(), ratio);
            EXPECT_NEAR(score(half.play(busy, kFormFrames), busy), score(full.play(busy, kFormFrames), busy),
                        kFormTolerance);
            for (const float radiance : {200.0F, 1000.0F, 65504.0F}) {
                const Card patch{.velocity = {0.3F, 0.2F}, .pattern = flat(glm::vec3(radiance))};
                const TestScene scene = at_ratio({.backdrop = flat(glm::vec3(0)), .card = patch}, ratio);
                const Clip clip = half.play(scene, 6);
                EXPECT_TRUE(std::ranges::all_of(clip, is_finite_and_not_negative)) << radiance;
                EXPECT_GT(psnr(clip.back(), full.play(scene, 6).back()), 40) << radiance;
                EXPECT_GT(clip.back().at(49, 33), 100) << radiance;
            }
        }
    }
}

// With the tests above, this runs each kind of module, and each switch beside several of the others.
TEST_P(HalfPrecision, RunsWithEveryOtherOptionAtOnce) {
    const TestScene scene{.backdrop = smooth, .pan = {0.7F, 0.3F}};
    const vnr_upscaler& upscaler = *desc_.upscaler;
    for (const bool float16 : {false, true}) {
        desc_.options = {.stage = desc_.options.stage,
                         .motion = float16 ? VNR_MOTION_OBJECTS : VNR_MOTION_CAMERA,
                         .alpha = float16 && upscaler.upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE,
                         .precision = VNR_PRECISION_FP16,
                         .fetch = VNR_FETCH_PLAIN,
                         .output = float16 ? VNR_OUTPUT_OFF_SCREEN : VNR_OUTPUT_FINAL_BLIT,
                         .reactive_mask = true,
                         .sharpen = upscaler.can_sharpen};
        Player player(float16 ? *devices_.back() : device_, desc_);
        for (const float ratio : kRatios) {
            const Clip clip = player.play(at_ratio(scene, ratio), 3, [&](Input& input, int /*frame*/) {
                input.images.reactive = tools::MaskImage(input.images.color.size(), 0.5F);
                input.frame.exposure = 0;
                input.frame.sharpness = upscaler.can_sharpen ? 0.5F : 0.0F;
            });
            EXPECT_GT(psnr(clip.back(), scene.truth(2)), 35) << "float16_t " << float16 << ", ratio " << ratio;
        }
    }
}

TEST_P(StillCamera, IsDetectedAndLeavesNoStepWhenTheCameraStopsOrStarts) {
    constexpr int kStops = 8;
    constexpr int kStarts = 24;
    TestScene scene = busy_scene();
    scene.card->velocity = {0, 0};
    scene.clock = [](int frame) { return std::min(frame, int{kStops}) + std::max(frame - kStarts, 0); };
    desc_.options.motion = VNR_MOTION_CAMERA;
    Player detected(device_, desc_);
    desc_.options.still_camera = VNR_STILL_CAMERA_NEVER;
    Player never(device_, desc_);
    for (int frame = 0; frame < kStarts + 4; ++frame) {
        const Input input = scene.input(frame, desc_);
        const ColorImage picture = detected.step(input);
        const ColorImage expected = never.step(input);
        EXPECT_FALSE(never.form().still_camera);
        EXPECT_TRUE(frame == 0 || detected.form().still_camera == (frame > kStops && frame <= kStarts)) << frame;
        const ColorImage truth = scene.truth(frame);
        EXPECT_NEAR(psnr(picture, truth), psnr(expected, truth), kFormTolerance) << frame;
        EXPECT_GT(psnr(picture, expected), 45) << frame;
    }
}

TEST_P(SinglePass, DynamicResolutionCrossesToItAndBackWithNoStepAndNoLossOfHistory) {
    constexpr int kFirstSwitch = 24;
    constexpr int kStay = 4;
    const auto near_native = [](int frame) { return frame >= kFirstSwitch && frame / kStay % 2 == 0; };
    Player automatic(device_, desc_);
    desc_.options.passes = VNR_PASSES_TWO;
    Player two_passes(device_, desc_);
    for (const glm::vec2 pan : {glm::vec2(0), busy_scene().pan}) {
        const TestScene scene{.ratio = [&](int frame) { return near_native(frame) ? 1.05F : 1.3F; }, .pan = pan};
        const int frames = kFirstSwitch + 3 * kStay;
        const Clip expected = two_passes.play(scene, frames);
        const Clip forgetful =
            two_passes.play(scene, frames, [](Input& input, int /*frame*/) { input.frame.reset = true; });
        for (int frame = 0; frame < frames; ++frame) {
            SCOPED_TRACE(testing::Message() << "pan " << pan.x << ", frame " << frame);
            const ColorImage picture = automatic.step(scene.input(frame, desc_));
            EXPECT_EQ(automatic.form().single_pass, near_native(frame));
            if (frame >= kFirstSwitch) {
                // Much nearer to the picture that never switched than one that lost its history is.
                EXPECT_GT(psnr(picture, expected[frame]), psnr(forgetful[frame], expected[frame]) + 4);
                const ColorImage truth = scene.truth(frame);
                EXPECT_GT(psnr(picture, truth), psnr(expected[frame], truth) - 1);
            }
        }
    }
}

}  // namespace
}  // namespace vernier::tests
