#include "control/trials.hpp"

namespace vernier::tests {
namespace {

constexpr uint32_t kFirstSeed = 4001;

// From a load that just fits at native size to one that takes `at_min_scale` budgets at the smallest.
double load_between(const Conditions& conditions, double at_min_scale, uint32_t index, uint32_t count) {
    return std::lerp(0.85, at_min_scale / conditions.share_at_min_scale(), (index + 0.5) / count);
}

}  // namespace

vnr_controller_desc Case::options() const {
    vnr_controller_desc desc = Ours::options(conditions);
    desc.steps = steps;
    return desc;
}

Score steady_trial(const Case& tried, uint32_t count) {
    Conditions conditions = tried.conditions;
    conditions.wander = 0;
    Score score;
    for (uint32_t index = 0; index < count; ++index) {
        const World world =
            steady_world(conditions, kFirstSeed + index, 70, load_between(conditions, 0.8, index, count));
        score.add(world, run_ours(world, tried.options()), static_cast<size_t>(10 * conditions.frames_per_second));
    }
    return score;
}

std::vector<size_t> step_trial(const Case& tried, uint32_t count) {
    constexpr double kStep = 1.5;
    Conditions conditions = tried.conditions;
    conditions.hitches_per_second = 0;  // one just after the step would count against the recovery
    const auto step = static_cast<size_t>(5 * conditions.frames_per_second);
    std::vector<size_t> recoveries(count);
    for (uint32_t index = 0; index < count; ++index) {
        World world =
            steady_world(conditions, kFirstSeed + index, 6, load_between(conditions, 0.85 / kStep, index, count));
        world.scale_load(step, SIZE_MAX, kStep);
        recoveries[index] = recovery_frames(world, run_ours(world, tried.options()), step);
    }
    std::ranges::sort(recoveries);
    return recoveries;
}

}  // namespace vernier::tests
