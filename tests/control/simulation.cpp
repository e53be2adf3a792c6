#include "control/simulation.hpp"

namespace vernier::tests {

vnr_controller_desc Ours::options(const Conditions& conditions, vnr_controller_preset preset) {
    return {.display_size = kDisplay,
            .preset = preset,
            .frames_per_second = conditions.frames_per_second,
            .min_scale = kMinScale,
            .max_scale = 1,
            .times_include_vsync = conditions.timer == Timer::kVsync};
}

Ours::Ours(const vnr_controller_desc& desc) { check(vnr_controller_create(&desc, nullptr, out(controller_))); }

void Ours::report(size_t frame, double gpu, double cpu) {
    const double budget = status().budget_milliseconds;
    check(
        vnr_controller_report(handle(), frame + 1, static_cast<float>(gpu * budget), static_cast<float>(cpu * budget)));
}

double Ours::scale(size_t frame) {
    vnr_size size{};
    check(vnr_controller_render_size(handle(), frame + 1, &size));
    return std::sqrt(static_cast<double>(size.width) * size.height / (kDisplay.width * kDisplay.height));
}

vnr_controller_status Ours::status() const {
    vnr_controller_status status{};
    check(vnr_controller_get_status(handle(), &status));
    return status;
}

Scales run_ours(const World& world, const vnr_controller_desc& desc) {
    Ours ours(desc);
    return simulate(world, ours);
}

Score score_ours(std::span<const World> worlds, const vnr_controller_desc& desc) {
    Score score;
    for (const World& world : worlds) score.add(world, run_ours(world, desc));
    return score;
}

bool is_late(const World& world, size_t frame, double scale) {
    return std::max(world.gpu_time(frame, scale), world.frames[frame].cpu) > 1;
}

void Score::add(const World& world, const Scales& scales, size_t first_frame) {
    double last_change = 0;
    for (size_t frame = first_frame; frame < scales.size(); ++frame) {
        ++frames;
        scale += scales[frame];
        if (is_late(world, frame, scales[frame]) && !is_late(world, frame, kMinScale)) ++missed;
        if (frame > first_frame && scales[frame] != scales[frame - 1]) {
            const double change = scales[frame] - scales[frame - 1];
            ++changes;
            reversals += change * last_change < 0 ? 1 : 0;
            last_change = change;
        }
    }
}

size_t recovery_frames(const World& world, const Scales& scales, size_t step) {
    size_t recovered = step;
    for (size_t frame = step; frame < std::min(recovered + 3, scales.size()); ++frame) {
        if (is_late(world, frame, scales[frame])) recovered = frame + 1;
    }
    return recovered - step;
}

}  // namespace vernier::tests
