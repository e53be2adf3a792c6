// The rival: the step-up, step-down controller that games write, and a search that tunes it.
#pragma once

#include "control/simulation.hpp"

namespace vernier::tests {

// Times are in budgets, and steps are shares of the scale. The counts are real numbers for the search's sake.
struct StepperTuning {
    double high = 0.97;  // above this for `frames_high` frames in a row, step down
    double frames_high = 1;
    double step_down = 0.1;
    double low = 0.85;  // below this for `frames_low` frames in a row, step up
    double frames_low = 10;
    double step_up = 0.02;
    double rest_after_down = 3;  // frames whose times are then ignored
    double rest_after_up = 0.4;
};

// Of the best tunings that long searches have found on held_out_games(kGames), the one that suits `mean_scale`.
StepperTuning best_known_tuning(std::span<const World> worlds, double mean_scale);

// Like Vernier's controller, it stays where it is while the CPU is the limit.
Scales run_stepper(const World& world, const StepperTuning& tuning);

Score score_stepper(std::span<const World> worlds, const StepperTuning& tuning);

// What the search lowers: the missed frames, with a penalty for falling short of `mean_scale`.
double stepper_cost(std::span<const World> worlds, double mean_scale, const StepperTuning& tuning);

// The best tuning found by simulated annealing from `start`.
StepperTuning tune_stepper(std::span<const World> worlds, double mean_scale, const StepperTuning& start, int trials,
                           uint32_t seed);

}  // namespace vernier::tests
