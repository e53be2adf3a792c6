// Runs a controller against a World, and scores it.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "control/world.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tests {

inline constexpr vnr_size kDisplay{1920, 1080};

// The scale of each frame.
using Scales = std::vector<double>;

// `policy` has report(frame, gpu, cpu), with times in budgets, and scale(frame).
template <typename Policy>
Scales simulate(const World& world, Policy& policy) {
    Scales scales(world.frames.size());
    for (size_t frame = 0; frame < scales.size(); ++frame) {
        if (frame >= world.conditions.delay) {
            const size_t done = frame - world.conditions.delay;
            const double cpu = world.frames[done].cpu;
            double gpu = world.gpu_time(done, scales[done]);
            if (world.conditions.timer != Timer::kExact) gpu = std::max(gpu, cpu);
            if (world.conditions.timer == Timer::kVsync) gpu = std::ceil(gpu);
            policy.report(done, gpu, cpu);
        }
        scales[frame] = policy.scale(frame);
    }
    return scales;
}

// Vernier's controller, through the C API.
class Ours {
public:
    // A preset with the world's frame rate, timer and bounds.
    static vnr_controller_desc options(const Conditions& conditions,
                                       vnr_controller_preset preset = VNR_CONTROLLER_MIDDLE);

    explicit Ours(const vnr_controller_desc& desc);

    void report(size_t frame, double gpu, double cpu);
    double scale(size_t frame);

    [[nodiscard]] vnr_controller* handle() const { return controller_.get(); }
    [[nodiscard]] vnr_controller_status status() const;

private:
    UniqueController controller_;
};

Scales run_ours(const World& world, const vnr_controller_desc& desc);

// The GPU or the CPU took longer than the budget.
bool is_late(const World& world, size_t frame, double scale);

// Sums over frames.
struct Score {
    double frames = 0;
    double missed = 0;  // late, though the smallest size would have been in time
    double scale = 0;
    double changes = 0;
    double reversals = 0;  // a climb after a drop, or a drop after a climb

    void add(const World& world, const Scales& scales, size_t first_frame = 0);

    [[nodiscard]] double missed_share() const { return missed / frames; }
    [[nodiscard]] double mean_scale() const { return scale / frames; }
};

Score score_ours(std::span<const World> worlds, const vnr_controller_desc& desc);

// The frames from `step` to the first of 3 in a row that are in time.
size_t recovery_frames(const World& world, const Scales& scales, size_t step);

}  // namespace vernier::tests
