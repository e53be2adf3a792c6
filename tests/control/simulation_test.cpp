// What docs/performance.md promises, on seeds that the controller was not tuned on.
#include <gtest/gtest.h>

#include "control/stepper.hpp"
#include "control/trials.hpp"

namespace vernier::tests {
namespace {

class Simulation : public testing::TestWithParam<Case> {};

TEST_P(Simulation, UnderOnePercentOfFramesMissTheBudget) {
    const Score score = score_ours(held_out_worlds(GetParam().conditions, 6), GetParam().options());
    EXPECT_LT(score.missed_share(), 0.01);
    EXPECT_GT(score.mean_scale(), kMinScale + 0.05);  // it does not get there by staying small
}

INSTANTIATE_TEST_SUITE_P(Cases, Simulation, testing::ValuesIn(kCases),
                         [](const auto& each) { return each.param.name; });

TEST(LoadStep, EveryStepOfHalfIsAbsorbedWithinSixFrames) { EXPECT_LE(step_trial(kCases.front(), 200).back(), 6); }

TEST(LoadStep, InOtherConditionsNineteenInTwentyAre) {
    for (const Case& tried : kCases) {
        // Times that include vsync do not show how large a step is, so it may take two drops.
        const size_t delay = tried.conditions.delay;
        EXPECT_LE(step_trial(tried, 20).at(18), tried.conditions.timer == Timer::kVsync ? 2 * (delay + 1) : delay + 3)
            << tried.name;
    }
}

TEST(LoadStep, AStepInOnePartOfTheCostIsToo) {
    constexpr size_t kStep = 300;
    for (const auto part : {&WorldFrame::fixed, &WorldFrame::per_pixel}) {
        for (uint32_t seed = 1; seed <= 20; ++seed) {
            World world = steady_world({.hitches_per_second = 0}, seed, 6, 0.9);
            const double before = run_ours(world, Ours::options({})).at(kStep);
            for (size_t frame = kStep; frame < world.frames.size(); ++frame) {
                const double extra = world.gpu_time(frame, before) / 2;
                world.frames[frame].*part += part == &WorldFrame::fixed ? extra : extra / (before * before);
            }
            EXPECT_LE(recovery_frames(world, run_ours(world, Ours::options({})), kStep), 6) << seed;
        }
    }
}

TEST(SteadyLoad, WithoutNoiseTheSizeComesToRest) {
    for (const Case& tried : kCases) {
        if (tried.conditions.timer == Timer::kVsync) continue;  // which has to keep trying
        Case quiet = tried;
        quiet.conditions.noise = quiet.conditions.hitches_per_second = 0;
        EXPECT_EQ(steady_trial(quiet, 2).reversals, 0) << tried.name;
    }
}

TEST(SteadyLoad, WithNoiseAndHitchesItSeldomTurns) {
    constexpr uint32_t kMinutes = 24;
    const Score score = steady_trial(kCases.front(), kMinutes);
    EXPECT_LT(score.reversals / kMinutes, 0.5);
    EXPECT_LT(score.changes / kMinutes, 6);
}

TEST(Rival, MissesTwiceAsManyFramesAsTheHighPresetAtTheSameMeanScale) {
    const std::vector<World> games = held_out_games(kGames);
    const Score ours = score_ours(games, Ours::options({}, VNR_CONTROLLER_HIGH));
    const double scale = ours.mean_scale();
    // The rival is tuned on the very frames that it is scored on.
    const Score rival = score_stepper(games, tune_stepper(games, scale, best_known_tuning(games, scale), 30, 1));
    EXPECT_NEAR(rival.mean_scale(), scale, 0.001);
    EXPECT_LT(ours.missed_share(), 0.01);
    EXPECT_LE(ours.missed, rival.missed / 2);
}

// A chip that warms with the GPU's work, and loses a third of its speed for as long as it is too hot.
double late_frames_on_a_warming_chip(bool tells_headroom) {
    World world = steady_world({.hitches_per_second = 0}, 1, 120, 1.2);
    Ours ours(Ours::options({}));
    Scales scales;
    double heat = 0;  // the share of the time that the GPU has lately worked
    bool throttled = false;
    double late = 0;
    for (size_t frame = 0; frame < world.frames.size(); ++frame) {
        constexpr double kTooHot = 0.82;
        if (frame >= 3) ours.report(frame - 3, world.gpu_time(frame - 3, scales[frame - 3]), 0);
        if (tells_headroom)
            check(vnr_controller_thermal_headroom(ours.handle(), static_cast<float>(1 - heat / kTooHot)));
        scales.push_back(ours.scale(frame));
        heat += (world.gpu_time(frame, scales.back()) - heat) / 600;
        throttled = heat > (throttled ? 0.9 * kTooHot : kTooHot);
        if (throttled) world.scale_load(frame, frame + 1, 1.5);
        late += frame > 10 && world.gpu_time(frame, scales.back()) > 1 ? 1 : 0;
    }
    return late;
}

TEST(Heat, HeadroomKeepsAChipFromThrottling) {
    EXPECT_LT(late_frames_on_a_warming_chip(true), late_frames_on_a_warming_chip(false) / 4);
}

}  // namespace
}  // namespace vernier::tests
