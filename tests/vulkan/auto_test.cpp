// Trials on a real driver. What they pick depends on real times, so only tests/core looks at that.
#include "auto_upscaling.hpp"
#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

class VulkanAuto : public GpuTest {
protected:
    static constexpr uint32_t kMostFrames = 2000;

    VulkanAuto() {
        const vnr_vk_device_desc desc = describe(device_);
        check(vnr_vk_device_create(&desc, out(vernier_)));
    }

    void create_for_both_stages(View& view) {
        view.desc.inference = VNR_INFERENCE_MATRICES;  // which rules out neural, with its one stage and slow compiling
        view.create();
        view.output.emplace(device_,
                            gpu::ImageDesc{VK_FORMAT_R16G16B16A16_SFLOAT, kDisplaySize.width, kDisplaySize.height,
                                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT});
    }

    View make_view() { return {device_, vernier_.get(), {vnr_upscaler_find("fast"), VNR_STAGE_FRAGMENT}}; }

    UniqueDevice vernier_;
};

TEST_F(VulkanAuto, TrialsLeaveEveryPictureAsItWas) {
    View plain = make_view();
    View view = make_view();
    plain.create();
    create_for_both_stages(view);
    const vnr_auto_desc wishes{.budget_milliseconds = 1e6F,
                               .trial_milliseconds = 1e6F,
                               .either_stage = true,
                               .keep_precision = true,
                               .keep_fetch = true};
    UniqueAuto chooser;
    check(vnr_vk_auto_create(vernier_.get(), &view.desc, &view.vk_desc, &wishes, out(chooser)));

    vnr_auto_pick pick{};
    for (uint32_t index = 0; index < kMostFrames && !pick.is_final; ++index) {
        check(vnr_auto_prepare(chooser.get()));
        view.step(index, [&](vnr_frame& frame, vnr_vk_frame& vk_frame) {
            // The narrowest states that a game might give, so that a missing barrier shows.
            vk_frame.output.before.stages = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
            vk_frame.color.before = {kReadOnly, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT};
            check(vnr_vk_auto_record(chooser.get(), &frame, &vk_frame));
        });
        plain.step(index, [](vnr_frame&, vnr_vk_frame&) {});
        ASSERT_EQ(view.read_output(), plain.read_output()) << "frame " << index;
        check(vnr_auto_get_pick(chooser.get(), &pick));
    }
    EXPECT_EQ(pick.state, VNR_AUTO_MEASURED) << pick.reason;
}

TEST_F(VulkanAuto, TheExampleMeasuresOnceAndThenRemembers) {
    View view = make_view();
    create_for_both_stages(view);
    std::string saved = "not what Vernier wrote";
    const auto frames_until_settled = [&] {
        example::AutoUpscaling upscaling(vernier_.get(), view.desc, view.vk_desc, saved);
        std::array<gpu::Commands, 3> in_flight{gpu::Commands(device_), gpu::Commands(device_), gpu::Commands(device_)};
        uint32_t index = 0;
        for (; index < kMostFrames && !upscaling.is_settled(); ++index) {
            gpu::Commands& commands = in_flight[index % in_flight.size()];
            vnr_frame frame = view.frame(index);
            frame.sharpness = 0.5F;  // which this context, like one of `bilinear`, would refuse
            upscaling.record(frame, view.images(commands.begin()));
            commands.submit();
            upscaling.between_frames([&] { device_.wait_idle(); });
        }
        return index;
    };
    EXPECT_GT(frames_until_settled(), 1U);
    EXPECT_TRUE(saved.starts_with("vernier-auto 1\n")) << saved;
    EXPECT_EQ(frames_until_settled(), 1U);
}

}  // namespace
}  // namespace vernier::tests
