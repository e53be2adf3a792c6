// The measurements that the tests check and the manual lists.
#pragma once

#include <array>

#include "control/simulation.hpp"

namespace vernier::tests {

inline constexpr uint32_t kGames = 48;

struct Case {
    const char* name;
    Conditions conditions;
    uint32_t steps = 0;

    [[nodiscard]] vnr_controller_desc options() const;
};

inline constexpr std::array kCases{
    Case{"standard", {}},
    Case{"delay_1", {.delay = 1}},
    Case{"delay_6", {.delay = 6}},
    Case{"fps_30", {.frames_per_second = 30}},
    Case{"fps_144", {.frames_per_second = 144}},
    Case{"nothing_fixed", {.fixed_share = 0}},
    Case{"half_fixed", {.fixed_share = 0.5}},
    Case{"sublinear", {.exponent = 0.7}},
    Case{"superlinear", {.exponent = 1.3}},
    Case{"noiseless", {.noise = 0, .wander = 0}},
    Case{"noisy", {.noise = 0.06}},
    Case{"hitch_each_second", {.hitches_per_second = 1}},
    Case{"starved_timer", {.timer = Timer::kStarved}},
    Case{"six_steps", {}, 6},
    Case{"vsync", {.timer = Timer::kVsync}},
};

// A minute each of `count` steady loads, after 10 seconds to settle. They have noise and hitches, but do not wander.
Score steady_trial(const Case& tried, uint32_t count);

// The recovery from each of `count` steps of 50% in the whole cost of a frame, sorted.
std::vector<size_t> step_trial(const Case& tried, uint32_t count);

}  // namespace vernier::tests
