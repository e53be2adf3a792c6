// A user's upscaler with history, in both stages.
#include "core/averager.hpp"
#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

class CustomTest : public GpuTest {};

TEST_F(CustomTest, KeepsHistoryUntilAResetAndIsTimed) {
    const vnr_upscaler* upscaler = Averager().add();
    const vnr_vk_device_desc device_desc = describe(device_);
    UniqueDevice vernier;
    check(vnr_vk_device_create(&device_desc, out(vernier)));
    for (const vnr_stage stage : {VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE}) {
        View view(device_, vernier.get(), {upscaler, stage});
        view.desc.timers = true;
        view.vk_desc.output_format = VK_FORMAT_R8G8B8A8_UNORM;
        view.create();
        const auto mean_after = [&](uint8_t level, bool reset) {
            fill(view.color, level);
            view.step(0, [&](vnr_frame& frame, vnr_vk_frame& /*images*/) { frame.reset = reset; });
            const Bytes output = view.read_output();
            return mean_difference(output, Bytes(output.size()));
        };
        EXPECT_EQ(mean_after(30, false), 30);
        EXPECT_EQ(mean_after(90, false), 60);
        EXPECT_EQ(mean_after(240, false), 120);
        EXPECT_EQ(mean_after(10, true), 10);

        vnr_timings timings{};
        check(vnr_context_timings(view.context.get(), 4, &timings));
        ASSERT_EQ(timings.pass_count, 2U);
        EXPECT_STREQ(timings.passes[0].name, "blend");
        EXPECT_GT(timings.total_milliseconds, 0);
    }
}

}  // namespace
}  // namespace vernier::tests
