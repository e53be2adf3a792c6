// Each of the controller's habits, and its answer to timers that fail.
#include <cfloat>
#include <cmath>
#include <set>

#include "control/game.hpp"
#include "control/world.hpp"

namespace vernier::tests {
namespace {

class Controller : public ControllerTest {
protected:
    Controller() { check(create()); }
};

TEST_F(Controller, SettlesJustUnderTheBudget) {
    settle();
    EXPECT_LT(times_.back(), kBudget);
    EXPECT_GT(times_.back(), 0.93 * kBudget);
    EXPECT_EQ(status().limit, VNR_LIMIT_GPU);
}

TEST_F(Controller, LearnsTheFixedAndThePerPixelCost) {
    for (const float fixed : {0.0F, 2.0F, 5.0F}) {
        check(create());
        fixed_ = fixed;
        per_megapixel_ = 7;
        settle();
        EXPECT_NEAR(status().fixed_milliseconds, fixed, 0.5);
        EXPECT_NEAR(status().milliseconds_per_megapixel, 7, 0.6);
    }
}

TEST_F(Controller, DropsOnTheSecondSlowTimeAndClimbsSlowly) {
    const vnr_size light = settle();
    per_megapixel_ = 10;
    EXPECT_EQ(play(kDelay + 1), light);
    play();
    EXPECT_LT(times_.back(), kBudget);

    uint32_t width = settle().width;
    per_megapixel_ = 5;
    for (int played = 0; played < 100; ++played) {
        const uint32_t next = play().width;
        EXPECT_GE(next, width);
        EXPECT_LT(next, 1.015 * width);
        width = next;
    }
    EXPECT_NEAR(width, light.width, 0.02 * light.width);
}

TEST_F(Controller, IgnoresSingleHitchesOfAnyLength) {
    const vnr_size size = settle();
    for (const float hitch : {12.0F, 30.0F, 5000.0F, 0.01F}) {
        times_.back() = hitch;
        for (int played = 0; played < 100; ++played) ASSERT_EQ(play(), size) << hitch;
    }
}

TEST_F(Controller, MakesRoomForWorkThatComesOnEveryFourthFrame) {
    int missed = 0;
    for (int played = 0; played < 2000; ++played) {
        fixed_ = played % 4 == 0 ? 4 : 2;
        play();
        missed += played >= 1000 && times_.back() > kBudget ? 1 : 0;
    }
    EXPECT_EQ(missed, 0);
}

TEST_F(Controller, KeepsItsSizeWhileTheCpuIsTheLimit) {
    const vnr_size size = settle();
    cpu_ = 16;
    per_megapixel_ = 8;
    for (int played = 0; played < 100; ++played) ASSERT_EQ(play(), size);
    EXPECT_GT(times_.back(), kBudget);
    EXPECT_EQ(status().limit, VNR_LIMIT_CPU);

    per_megapixel_ = 14;  // now the GPU is slower still
    settle();
    EXPECT_LT(times_.back(), cpu_);
    EXPECT_GT(times_.back(), 0.9 * cpu_);

    per_megapixel_ = 8;
    cpu_ = 4;
    play(6);
    EXPECT_LT(times_.back(), kBudget);
}

TEST_F(Controller, WaitsOutTheCoolDown) {
    desc_.cooldown_seconds = 2;
    check(create());
    settle();
    per_megapixel_ = 10;
    play(5);
    per_megapixel_ = 5;
    const vnr_size dropped = play(10);
    EXPECT_EQ(play(180), dropped);
    EXPECT_GT(play(30).width, dropped.width);
}

TEST_F(Controller, HysteresisAndMarginLeaveTimeFree) {
    desc_.hysteresis = 0.2F;
    check(create());
    const vnr_size size = settle();
    for (const float change : {1.2F, 1 / 1.2F}) {
        per_megapixel_ *= change;
        EXPECT_EQ(settle(), size);
    }
    per_megapixel_ *= 0.85F;
    EXPECT_GT(settle().width, size.width);

    desc_.hysteresis = 0;
    desc_.margin = 0.3F;
    check(vnr_controller_configure(controller_.get(), &desc_));
    play();  // with no new time: it has kept the cost
    EXPECT_NEAR(times_.back(), 0.67 * kBudget, 0.03 * kBudget);
}

TEST_F(Controller, HeatShrinksTheBudget) {
    const vnr_size cool = settle();
    const float cool_aim = status().aim_milliseconds;
    for (const float headroom : {0.3F, INFINITY, NAN}) {
        check(vnr_controller_thermal_headroom(controller_.get(), headroom));
        EXPECT_EQ(play(), cool);
    }
    for (const float headroom : {0.0F, -5.0F, NAN}) {
        check(vnr_controller_thermal_headroom(controller_.get(), headroom));
        EXPECT_LT(play().width, cool.width);
        EXPECT_NEAR(status().aim_milliseconds, 0.75 * cool_aim, 0.01);
        EXPECT_EQ(status().limit, VNR_LIMIT_THERMAL);
    }
}

TEST_F(Controller, SaysWhenABoundIsTheLimit) {
    EXPECT_EQ(status().limit, VNR_LIMIT_UNKNOWN);
    fixed_ = 20;
    EXPECT_EQ(settle(), (vnr_size{960, 540}));
    EXPECT_EQ(status().limit, VNR_LIMIT_MIN_SIZE);
    fixed_ = per_megapixel_ = 1;
    EXPECT_EQ(settle(), desc_.display_size);
    EXPECT_EQ(status().limit, VNR_LIMIT_MAX_SIZE);
}

TEST_F(Controller, CoarseStepsAreAllThatItUses) {
    desc_.steps = 3;
    check(create());
    std::set<uint32_t> widths;
    for (int played = 0; played < 1000; ++played) {
        per_megapixel_ = 2 + 0.03F * static_cast<float>(std::min(played, 1000 - played));
        widths.insert(play().width);
    }
    EXPECT_EQ(widths, (std::set<uint32_t>{960, 1440, 1920}));
    EXPECT_EQ(settle(), desc_.display_size);
}

TEST_F(Controller, ANewDisplaySizeKeepsTheNumberOfPixels) {
    const vnr_size before = settle();
    desc_.display_size = {2560, 1080};
    check(vnr_controller_configure(controller_.get(), &desc_));
    const vnr_size after = play();
    EXPECT_NEAR(after.width * after.height, before.width * before.height, 0.01 * before.width * before.height);
    EXPECT_NEAR(after.width, after.height * 2560.0 / 1080, 4);
}

TEST_F(Controller, UnusableTimesAreCountedAndChangeNothing) {
    const vnr_size size = settle();
    const float learnt = status().milliseconds_per_megapixel;
    for (const float time : {NAN, INFINITY, -INFINITY, -1.0F, FLT_MAX, 10001.0F}) report(frame(), time, time);
    EXPECT_EQ(status().ignored_times, 12);
    // Repeated, out of order, long gone, never given, and yet to come.
    for (const uint64_t number : {frame() - kDelay, frame() - 9, uint64_t{1}, uint64_t{0}, frame() + 1, UINT64_MAX}) {
        report(number, 50);
    }
    report(frame(), 0, 0);  // unknown, which is no fault
    EXPECT_EQ(status().ignored_times, 18);
    EXPECT_EQ(status().milliseconds_per_megapixel, learnt);
    EXPECT_EQ(play(20), size);
}

TEST_F(Controller, WithoutTimesItStaysWhereItIs) {
    const vnr_size size = settle();
    for (int drawn = 0; drawn < 200; ++drawn) ASSERT_EQ(draw(), size);
    EXPECT_EQ(status().limit, VNR_LIMIT_UNKNOWN);
}

TEST_F(Controller, SparseVeryLateAndSwappedTimesAreEnough) {
    per_megapixel_ = 8;
    while (frame() < 1000) {
        draw();
        if (frame() <= VNR_MAX_CONTROLLER_DELAY || frame() % 8 != 0) continue;
        const uint64_t oldest = frame() - VNR_MAX_CONTROLLER_DELAY;
        for (const uint64_t number : {oldest + 1, oldest}) report(number, times_[number - 1]);
    }
    EXPECT_NEAR(times_.back(), 0.92 * kBudget, 0.08 * kBudget);
}

TEST_F(Controller, KeepsItsSizeUnderVsyncWhenTheCpuIsTheLimitFromTheStart) {
    desc_.times_include_vsync = true;
    check(create());
    fixed_ = 2 * kBudget;  // every other refresh
    per_megapixel_ = 0;
    cpu_ = 16;
    for (int played = 0; played < 100; ++played) ASSERT_EQ(play(), desc_.display_size);
    EXPECT_EQ(status().limit, VNR_LIMIT_CPU);
}

TEST_F(Controller, RandomTimesKeepItInBoundsAndItRecoversFromThem) {
    Dice dice(1);
    const auto junk = [&] { return static_cast<float>(std::pow(10, dice.between(-44, 8))); };
    for (const bool vsync : {true, false}) {
        desc_.times_include_vsync = vsync;
        check(vnr_controller_configure(controller_.get(), &desc_));
        for (int drawn = 0; drawn < 5000; ++drawn) {
            const vnr_size size = draw();
            ASSERT_TRUE(fits({960, 540}, size) && fits(size, desc_.display_size));
            report(frame() - static_cast<uint64_t>(dice.between(0, 6)), junk(), junk());
            ASSERT_TRUE(std::isfinite(status().fixed_milliseconds + status().milliseconds_per_megapixel));
        }
    }
    settle();
    EXPECT_NEAR(times_.back(), 0.92 * kBudget, 0.08 * kBudget);
}

}  // namespace
}  // namespace vernier::tests
