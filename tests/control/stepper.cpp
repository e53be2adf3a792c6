#include "control/stepper.hpp"

#include <array>

namespace vernier::tests {
namespace {

class Stepper {
public:
    explicit Stepper(const StepperTuning& tuning) : tuning_(tuning) {}

    void report(size_t /*frame*/, double gpu, double cpu) {
        if (--rest_ >= 0 || (cpu > 1 && gpu <= 1.1 * cpu)) return;
        high_ = gpu > tuning_.high ? high_ + 1 : 0;
        low_ = gpu < tuning_.low ? low_ + 1 : 0;
        if (high_ >= tuning_.frames_high) {
            step(-tuning_.step_down, tuning_.rest_after_down);
        } else if (low_ >= tuning_.frames_low) {
            step(tuning_.step_up, tuning_.rest_after_up);
        }
    }

    [[nodiscard]] double scale(size_t /*frame*/) const { return scale_; }

private:
    void step(double share, double rest) {
        scale_ = std::clamp(scale_ * (1 + share), kMinScale, 1.0);
        rest_ = rest;
        high_ = low_ = 0;
    }

    StepperTuning tuning_;
    double scale_ = 1;
    double rest_ = 0;
    int high_ = 0;
    int low_ = 0;
};

struct Knob {
    double StepperTuning::*field;
    double least, most;
};

constexpr std::array kKnobs{
    Knob{&StepperTuning::high, 0.8, 1.2},           Knob{&StepperTuning::frames_high, 0.5, 6},
    Knob{&StepperTuning::step_down, 0.003, 0.4},    Knob{&StepperTuning::low, 0.7, 1.05},
    Knob{&StepperTuning::frames_low, 0.5, 120},     Knob{&StepperTuning::step_up, 0.0002, 0.2},
    Knob{&StepperTuning::rest_after_down, 0.5, 30}, Knob{&StepperTuning::rest_after_up, 0.5, 30}};

// Turns about three knobs, each by up to `reach` of its range, on a logarithmic scale.
StepperTuning varied(StepperTuning tuning, double reach, Dice& dice) {
    for (const auto& [field, least, most] : kKnobs) {
        const double turn = reach * dice.between(-1, 1);
        if (dice.between(0, kKnobs.size()) < 3) {
            tuning.*field = std::clamp(tuning.*field * std::pow(most / least, turn), least, most);
        }
    }
    return tuning;
}

}  // namespace

Scales run_stepper(const World& world, const StepperTuning& tuning) {
    Stepper stepper(tuning);
    return simulate(world, stepper);
}

Score score_stepper(std::span<const World> worlds, const StepperTuning& tuning) {
    Score score;
    for (const World& world : worlds) score.add(world, run_stepper(world, tuning));
    return score;
}

double stepper_cost(std::span<const World> worlds, double mean_scale, const StepperTuning& tuning) {
    // Lacking 0.005 of scale is as bad as e times the misses, which is steeper than the trade-off itself.
    const Score score = score_stepper(worlds, tuning);
    return std::log(score.missed + 1) + std::max(mean_scale - score.mean_scale(), 0.0) / 0.005;
}

StepperTuning best_known_tuning(std::span<const World> worlds, double mean_scale) {
    constexpr std::array<StepperTuning, 4> kKnown{{{0.9487, 0.8379, 0.08208, 0.8502, 2.887, 0.02982, 0.5, 0.5693},
                                                   {0.9538, 0.8523, 0.04063, 0.9066, 1.013, 0.01023, 0.5, 0.5},
                                                   {0.9757, 0.8341, 0.03517, 0.9165, 4.063, 0.02824, 0.5935, 0.8346},
                                                   {0.9683, 0.7906, 0.0237, 0.928, 2.023, 0.01469, 0.8987, 0.5906}}};
    return std::ranges::min(kKnown, {}, [&](const auto& tuning) { return stepper_cost(worlds, mean_scale, tuning); });
}

StepperTuning tune_stepper(std::span<const World> worlds, double mean_scale, const StepperTuning& start, int trials,
                           uint32_t seed) {
    const auto cost = [&](const StepperTuning& tuning) { return stepper_cost(worlds, mean_scale, tuning); };
    Dice dice(seed);
    StepperTuning current = start;
    StepperTuning best = start;
    double current_cost = cost(start);
    double best_cost = current_cost;
    for (int trial = 0; trial < trials; ++trial) {
        const double temperature = 0.2 * std::pow(0.02, static_cast<double>(trial) / trials);
        const StepperTuning next = varied(current, std::pow(dice.between(0.15, 0.8), 2), dice);
        const double next_cost = cost(next);
        if (next_cost < current_cost - temperature * std::log(dice.between(0, 1))) {
            current = next;
            current_cost = next_cost;
        }
        if (next_cost < best_cost) {
            best = next;
            best_cost = next_cost;
        }
    }
    return best;
}

}  // namespace vernier::tests
