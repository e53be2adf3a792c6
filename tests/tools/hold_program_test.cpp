// `vernier hold`. What it measures depends on the machine, so these check only that its report is true to its frames.
#include "program.hpp"

namespace vernier::tests {
namespace {

using HoldProgram = ProgramTest;

TEST_F(HoldProgram, ReportsEachFrameOfEachPhase) {
    const nlohmann::json report = report_of("hold --display 64x36 --frames 10 --steps 3 --delay 2 --validate");
    ASSERT_EQ(report["phases"].size(), 5);
    EXPECT_EQ(report["phases"][1]["load"], "heavy");
    int missed = 0;
    for (const auto& phase : report["phases"]) {
        ASSERT_EQ(phase["frames"].size(), 2);
        for (const auto& frame : phase["frames"]) {
            EXPECT_THAT(frame["render_size"][0].get<int>(), testing::AnyOf(32, 48, 64));
            EXPECT_GT(frame["gpu_ms"], 0);
            missed += frame["gpu_ms"] > report["budget_ms"] ? 1 : 0;
        }
    }
    EXPECT_EQ(report["missed"], missed);
    EXPECT_GT(report["ms_per_megapixel"], 0);
}

TEST_F(HoldProgram, NamesABadOption) {
    expect_refusal("hold --steps 1", "--steps");
    expect_refusal("hold --upscaler nothing", "nothing");
}

}  // namespace
}  // namespace vernier::tests
