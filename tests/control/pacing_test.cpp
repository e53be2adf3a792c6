// The pacer, in a simulation. Its constants were chosen on seeds below 1000.
#include <gtest/gtest.h>

#include <cstdio>
#include <cstring>

#include "control/paced_game.hpp"
#include "control/world.hpp"

namespace vernier::tests {
namespace {

using Real = PacedGame::Real;

constexpr vnr_pacer_desc kVariable{.refresh_rate = 144, .variable_refresh = true};
constexpr double kFrame = 1000.0 / 45;
constexpr double kExact = 0.001;  // milliseconds

// A frame's time, as a share of the mean.
using Source = double (*)(Dice&, int frame);
double steady(Dice& /*dice*/, int /*frame*/) { return 1; }
double uniform(Dice& dice, int /*frame*/) { return dice.between(0.8, 1.2); }

struct Figures {
    double even, latency;
};

// Prints a row of the guide's table.
Figures measure(const char* name, Source source, vnr_pacer_desc desc = kVariable) {
    PacedGame game(desc);
    Dice dice(1001);
    game.play_steadily(45, 1);
    game.forget();
    for (int frame = 0; frame < 20000; ++frame) {
        game.play(kFrame * source(dice, frame));
    }
    const Figures figures{game.even_share(), (game.mean(&Real::latency) - game.generation) / kFrame};
    std::printf("| %s | %.2f%% | %.2f%% | %.3f |\n", name, 100 * figures.even, 100 * game.even_share(4),
                figures.latency);
    EXPECT_NEAR(game.mean(&Real::count), std::max(desc.multiplier, 2U), 0.01) << name;
    EXPECT_NEAR(game.mean(&Real::reported_latency), game.mean(&Real::latency), 0.01) << name;
    return figures;
}

// The largest difference between a gap and this.
double worst_gap(const PacedGame& game, double milliseconds) {
    double worst = game.shown.size() > 1 ? 0 : INFINITY;
    for (size_t index = 1; index < game.shown.size(); ++index) {
        worst = std::max(worst, std::abs(game.gap_before(index) - milliseconds));
    }
    return worst;
}

TEST(Pacing, GapsAreEvenAndLatencyLowWhenEachFrameVariesByAFifth) {
    const Figures varying = measure("uniform 20%", uniform);
    EXPECT_GE(varying.even, 0.99);
    EXPECT_LE(varying.latency, 0.7);
    const Figures still = measure("steady", steady);
    EXPECT_EQ(still.even, 1);
    EXPECT_LE(still.latency, 0.55);
}

TEST(Pacing, OtherSourcesAndMultipliersAreEvenToo) {
    EXPECT_GE(measure("uniform 10%", [](Dice& dice, int) { return dice.between(0.9, 1.1); }).even, 0.99);
    EXPECT_GE(measure("wave", [](Dice&, int frame) { return 1 + 0.2 * std::sin(frame / 14.3); }).even, 0.99);
    EXPECT_GE(measure("by turns", [](Dice&, int frame) { return frame % 2 == 0 ? 0.8 : 1.2; }).even, 0.99);
    EXPECT_GE(measure("either end", [](Dice& dice, int) { return dice.between(0, 1) < 0.5 ? 0.8 : 1.2; }).even, 0.9);
    EXPECT_GE(measure("normal", [](Dice& dice, int) { return std::max(1 + 0.2 * dice.normal(), 0.0); }).even, 0.9);
    EXPECT_GE(measure("3x", uniform, {.refresh_rate = 240, .variable_refresh = true, .multiplier = 3}).even, 0.99);
    EXPECT_GE(measure("4x", uniform, {.refresh_rate = 240, .variable_refresh = true, .multiplier = 4}).even, 0.99);
}

TEST(Pacing, FortyFiveDoubledGivesGapsOfElevenMilliseconds) {
    PacedGame game(kVariable);
    game.play_steadily(45, 1);
    game.forget();
    game.play_steadily(45, 2);
    EXPECT_LT(worst_gap(game, 11.111), 0.01);
    const vnr_pacer_status status = game.status();
    EXPECT_EQ(status.state, VNR_PACER_GENERATING);
    EXPECT_NEAR(status.real_frames_per_second, 45, 0.01);
    EXPECT_NEAR(status.added_latency_milliseconds, 11.111 + game.generation, 0.05);
}

TEST(Pacing, LatencyDoesNotGrowOnADisplaySlowerThanItsStatedRate) {
    PacedGame game({.refresh_rate = 60});
    game.true_rate_share = 59.94 / 60;
    game.tells_refreshes = true;
    game.play_steadily(30, 300);
    EXPECT_LT(std::ranges::max(game.reals, {}, &Real::latency).latency, 4 * game.refresh());
    EXPECT_GT(game.mean(&Real::count), 1.99);
}

TEST(Pacing, AFixedDisplayHasEqualGapsWhereTheRateDividesItsOwnAtAnyPhase) {
    Dice dice(1002);
    int slipped = 0;
    for (int trial = 0; trial < 240; ++trial) {
        const uint32_t multiplier = 2 + trial % 3;
        const uint32_t refreshes = 1 + trial / 3 % 2;
        PacedGame game({.refresh_rate = static_cast<float>(30 * multiplier * refreshes), .multiplier = multiplier});
        game.tells_refreshes = trial / 6 % 2 == 0;
        game.play(dice.between(0, 40));
        double early = 0;
        for (int frame = 0; frame < 400; ++frame) {  // a frame limiter's, each up to 0.5 ms from its beat
            if (frame == 200) game.forget();
            const double late = dice.between(-0.5, 0.5);
            game.play(1000.0 / 30 + late - early);
            early = late;
        }
        // A frame later than any before it may move the beat on by a refresh, but the beat must not flip back.
        int uneven = 0;
        for (size_t index = 1; index < game.shown.size(); ++index) {
            uneven += std::abs(game.gap_before(index) - refreshes * game.refresh()) > kExact ? 1 : 0;
        }
        slipped += uneven;
        ASSERT_LE(uneven, 1) << trial;
        ASSERT_EQ(game.mean(&Real::count), multiplier) << trial;
        ASSERT_NEAR(game.status().even_frames_per_second, 30, 0.01) << trial;
        ASSERT_LT(game.mean(&Real::latency), 1000.0 / 30 * (1 - 1.0 / multiplier) + 3 + 2 * game.refresh()) << trial;
    }
    std::printf("%d of 240 runs had an uneven gap\n", slipped);
    EXPECT_LE(slipped, 12);
}

TEST(Pacing, AtOtherRatesGapsDifferByOneRefreshAndTheStatusNamesAnEvenRate) {
    for (const bool tells : {false, true}) {
        PacedGame game({.refresh_rate = 144});
        game.tells_refreshes = tells;
        game.play_steadily(45, 2);
        game.forget();
        game.play_steadily(45, 4);
        EXPECT_EQ(game.mean(&Real::count), 2);
        EXPECT_NEAR(worst_gap(game, 1.5 * game.refresh()), game.refresh() / 2, kExact);
        EXPECT_NEAR(game.mean(&Real::reported_latency), game.mean(&Real::latency), tells ? kExact : game.refresh());
        ASSERT_FLOAT_EQ(game.status().even_frames_per_second, 36);
        game.play_steadily(36, 3);
        game.forget();
        game.play_steadily(36, 2);
        EXPECT_LT(worst_gap(game, 2 * game.refresh()), kExact);
    }
}

TEST(Pacing, MotionHasOneSpeedFromEachRealFrameToTheNext) {
    for (const bool variable : {false, true}) {
        PacedGame game({.refresh_rate = 240, .variable_refresh = variable, .multiplier = 3});
        game.tells_refreshes = true;
        game.play_steadily(45, 1);
        game.forget();
        Dice dice(1003);
        for (int frame = 0; frame < 500; ++frame) {
            game.play(kFrame * uniform(dice, frame));
        }
        ASSERT_EQ(game.shown.size(), 1500);
        const auto speed = [&](size_t at) {
            return (game.shown[at].content - game.shown[at - 1].content) / game.gap_before(at);
        };
        for (size_t first = 3; first < game.shown.size(); first += 3) {
            ASSERT_NEAR(speed(first + 1) / speed(first), 1, 0.001) << first;
            ASSERT_NEAR(speed(first + 2) / speed(first), 1, 0.001) << first;
        }
    }
}

TEST(Pacing, ItStepsDownWhenTooSlowOrShortOfRoomAndComesBackOnlyWellClear) {
    struct Step {
        double rate;
        vnr_pacer_state state;
        uint32_t multiplier;
    };
    PacedGame game({.refresh_rate = 144, .variable_refresh = true, .multiplier = 4});
    EXPECT_EQ(game.status().state, VNR_PACER_WAITING);
    for (const Step step : {Step{27, VNR_PACER_TOO_SLOW, 1},
                            {30, VNR_PACER_GENERATING, 4},
                            {25, VNR_PACER_GENERATING, 4},
                            {23, VNR_PACER_TOO_SLOW, 1},
                            {27, VNR_PACER_TOO_SLOW, 1},
                            {45, VNR_PACER_GENERATING, 3},
                            {72, VNR_PACER_GENERATING, 2},
                            {77, VNR_PACER_GENERATING, 2},
                            {82, VNR_PACER_NO_ROOM, 1},
                            {77, VNR_PACER_NO_ROOM, 1},
                            {500, VNR_PACER_NO_ROOM, 1}}) {
        game.play_steadily(step.rate, 4);
        const vnr_pacer_status status = game.status();
        EXPECT_EQ(status.state, step.state) << step.rate;
        EXPECT_EQ(status.multiplier, step.multiplier) << step.rate;
        EXPECT_LE(game.reals.back().reported_latency, step.multiplier == 1 ? 0 : 1000 / step.rate + 6) << step.rate;
    }
}

TEST(Pacing, ItDoesNotHuntAtAThresholdEvenIfGenerationSlowsTheGame) {
    Dice dice(1004);
    for (const double rate : {24.0, 27.0, 29.0, 30.0, 31.0, 32.0, 33.0, 73.5, 76.0, 79.0}) {
        PacedGame game(kVariable);
        game.generation = rate < 50 ? 7 : 0;
        int changes = 0;
        for (int frame = 0; frame < 60 * rate; ++frame) {
            const uint32_t before = game.status().multiplier;
            game.play(1000 / rate * uniform(dice, frame) + (before > 1 ? game.generation : 0));
            changes += game.status().multiplier != before ? 1 : 0;
        }
        EXPECT_LE(changes, 4) << rate;
    }
}

TEST(Pacing, AGameThatOnlyGenerationHoldsBackIsSetFree) {
    PacedGame game({.refresh_rate = 60});
    game.blocks = true;
    game.play_steadily(30, 2);
    ASSERT_EQ(game.status().state, VNR_PACER_GENERATING);
    game.play_steadily(100, 2);
    EXPECT_EQ(game.status().state, VNR_PACER_NO_ROOM);
    EXPECT_NEAR(game.status().real_frames_per_second, 60, 0.5);
}

TEST(Pacing, AHitchOrPauseIsShownAtOnceAndSoonForgotten) {
    for (const double pause : {80.0, 1000.0, 3.6e6}) {
        PacedGame game(kVariable);
        game.play_steadily(45, 2);
        EXPECT_EQ(game.play(pause), 1);
        EXPECT_NEAR(game.reals.back().latency, 0, kExact);
        EXPECT_EQ(game.play(kFrame), 2);
        game.play_steadily(45, 0.05);
        game.forget();
        game.play_steadily(45, 1);
        EXPECT_LT(worst_gap(game, 11.111), 0.5) << pause;
        EXPECT_LT(game.mean(&Real::latency), 0.55 * kFrame + game.generation) << pause;
    }
}

TEST(Pacing, ANewRateIsFollowedWithinHalfASecond) {
    PacedGame game(kVariable);
    game.play_steadily(45, 2);
    for (const double rate : {65, 30, 60, 54, 40}) {
        game.play_steadily(rate, 0.5);
        game.forget();
        game.play_steadily(rate, 2);
        EXPECT_LT(worst_gap(game, 500 / rate), 0.03 * 500 / rate) << rate;
    }
}

TEST(Pacing, WhateverHappensEveryRealFrameIsShownSoonAndInOrder) {
    Dice dice(1005);
    for (int trial = 0; trial < 30; ++trial) {
        PacedGame game({.refresh_rate = trial % 2 == 0 ? 144.0F : 240.0F, .variable_refresh = trial % 3 == 0});
        game.tells_refreshes = trial % 3 == 1;
        double period = kFrame;
        for (int frame = 0; frame < 2000; ++frame) {
            const double event = dice.between(0, 1);
            if (event < 0.15) {
                game.desc.multiplier = static_cast<uint32_t>(dice.between(1, 5));
                game.configure();
            } else if (event < 0.16) {
                period = dice.between(9, 42);
            }
            const double share = event > 0.99 ? dice.between(2, 100) : uniform(dice, frame);
            const uint32_t count = game.play(event > 0.97 && event < 0.99 ? 0 : period * share);
            ASSERT_LE(count, std::max(game.desc.multiplier, game.desc.multiplier == 0 ? 2U : 1U));
            ASSERT_EQ(game.shown.back().content, frame + 1);
            ASSERT_LT(game.reals.back().latency, 120) << trial;
        }
        EXPECT_GT(game.mean(&Real::count), 1.1) << trial;
        for (size_t index = 1; index < game.shown.size(); ++index) {
            ASSERT_GT(game.shown[index].content, game.shown[index - 1].content) << trial;
            ASSERT_GE(game.shown[index].planned, game.shown[index - 1].planned - kExact) << trial;
        }
    }
}

TEST(Pacing, TogglingTakesEffectOnTheNextFrameAndOffAddsNothing) {
    PacedGame game(kVariable);
    game.play_steadily(45, 1);
    game.desc.multiplier = 1;
    game.configure();
    EXPECT_EQ(game.status().state, VNR_PACER_OFF);
    EXPECT_EQ(game.play(kFrame), 1);
    EXPECT_NEAR(game.reals.back().latency, 0, kExact);
    game.desc.multiplier = 2;
    game.configure();
    EXPECT_EQ(game.play(kFrame), 2);
}

TEST(Pacing, BadInputIsRefusedByName) {
    const auto refused = [](vnr_result result, const char* field) {
        return result != VNR_OK && std::strstr(vnr_error_message(), field) != nullptr;
    };
    vnr_pacer* pacer = nullptr;
    const auto create = [&](vnr_pacer_desc desc) { return vnr_pacer_create(&desc, nullptr, &pacer); };
    EXPECT_TRUE(refused(create({}), "refresh_rate"));
    EXPECT_TRUE(refused(create({.refresh_rate = NAN}), "refresh_rate"));
    EXPECT_TRUE(refused(create({.refresh_rate = 60, .multiplier = 5}), "multiplier"));
    EXPECT_TRUE(refused(create({.refresh_rate = 60, .min_frames_per_second = -1}), "min_frames_per_second"));
    EXPECT_TRUE(refused(create({.refresh_rate = 60, .reserved = {1}}), "reserved"));
    ASSERT_EQ(create(kVariable), VNR_OK);

    vnr_schedule schedule{};
    const auto give = [&](vnr_pacer_frame frame) { return vnr_pacer_schedule(pacer, &frame, &schedule); };
    EXPECT_EQ(give({.finish_time = 10}), VNR_OK);
    EXPECT_TRUE(refused(give({.finish_time = 9}), "finish_time"));
    EXPECT_TRUE(refused(give({.finish_time = UINT64_MAX}), "finish_time"));
    EXPECT_TRUE(refused(give({.finish_time = 99, .generation_milliseconds = NAN}), "generation_milliseconds"));
    EXPECT_TRUE(refused(give({.finish_time = 99, .blocked_milliseconds = -1}), "blocked_milliseconds"));
    EXPECT_TRUE(refused(vnr_pacer_schedule(pacer, nullptr, &schedule), "frame"));
    EXPECT_TRUE(refused(vnr_pacer_configure(pacer, nullptr), "desc"));
    EXPECT_TRUE(refused(vnr_pacer_get_status(pacer, nullptr), "status"));
    EXPECT_EQ(give({.finish_time = 11}), VNR_OK);
    EXPECT_EQ(schedule.presents[0].present_time, 11);
    vnr_pacer_destroy(pacer);
    vnr_pacer_destroy(nullptr);
}

}  // namespace
}  // namespace vernier::tests
