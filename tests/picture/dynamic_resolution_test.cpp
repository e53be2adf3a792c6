// The resolution controller driving an upscaler.
#include "picture/picture_test.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tests {
namespace {

constexpr int kStep = 24;
constexpr int kHeldFrames = 48;

struct Controlled {
    std::vector<vnr_size> sizes;
    std::vector<float> milliseconds;
};

// A budget of 10 ms, times 3 frames late, and a load that grows by half.
Controlled through_a_load_step(const vnr_context_desc& context) {
    vnr_controller_desc desc{.display_size = context.display_size, .frames_per_second = 100, .max_scale = 0.8F};
    check(vnr_upscaler_resolution(context.upscaler, desc.display_size, VNR_MODE_CUSTOM, &desc.range));
    desc.range.optimal = desc.range.max;
    UniqueController controller;
    check(vnr_controller_create(&desc, nullptr, out(controller)));
    Controlled run{std::vector<vnr_size>(kHeldFrames), std::vector<float>(kHeldFrames)};
    for (int frame = 0; frame < kHeldFrames; ++frame) {
        if (frame >= 3) check(vnr_controller_report(controller.get(), frame - 2, run.milliseconds[frame - 3], 0));
        vnr_size& size = run.sizes[frame];
        check(vnr_controller_render_size(controller.get(), frame + 1, &size));
        run.milliseconds[frame] = (frame < kStep ? 1 : 1.5F) * (1 + static_cast<float>(size.width * size.height) / 550);
    }
    return run;
}

TEST_P(TrainedUpscaler, TheControllerSettlesUnderBudgetAfterALoadStepAndHistorySurvivesEachSize) {
    const Controlled run = through_a_load_step(desc_);
    const std::vector<vnr_size>& sizes = run.sizes;
    const int drop = kStep + 4;
    ASSERT_GT(run.milliseconds[drop - 1], 10);
    for (int frame = drop; frame < kHeldFrames; ++frame) {
        EXPECT_LT(run.milliseconds[frame], 10) << frame;
        EXPECT_TRUE(frame == drop || sizes[frame].width >= sizes[frame - 1].width) << frame;
    }

    TestScene scene;
    scene.ratio = [&](int frame) {
        return static_cast<float>(scene.display.width) / static_cast<float>(sizes[frame].width);
    };
    Player player(device_, desc_);
    const Clip kept = player.play(scene, kHeldFrames);
    const ColorImage truth = scene.truth(0);
    for (int frame = drop; frame < kHeldFrames; ++frame) {
        if (sizes[frame].width == sizes[frame - 1].width) continue;
        Input forgetful = scene.input(frame, desc_);
        forgetful.frame.reset = true;
        EXPECT_GT(psnr(kept[frame], truth), psnr(player.step(forgetful), truth) + 3) << frame;
    }
}

}  // namespace
}  // namespace vernier::tests
