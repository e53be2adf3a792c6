#include "cli/hold_run.hpp"

#include <algorithm>
#include <cmath>

#include "cli/progress.hpp"
#include "runner/describe.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {
namespace {

constexpr float kLightRatio = 1.15F;  // Display size / render size, at which the light load takes
constexpr float kLightShare = 0.9F;   // this much of the budget.
constexpr float kStep = 0.5F;
// Gives a fast GPU frames about as long as a game's.
constexpr float kLeastLoadMilliseconds = 12;

// Long enough for a GPU to raise its clock.
constexpr float kMeasureMilliseconds = 400;
constexpr size_t kFewestMeasuredFrames = 5;
constexpr size_t kMostMeasuredFrames = 200;
constexpr uint32_t kFewestPhaseFrames = 30;
constexpr uint32_t kSettlingShare = 3;  // The frames before the first phase are this many times fewer than its own.

struct Typical {
    float total_milliseconds = 0;
    float load_milliseconds = 0;
};

// Of the median frame.
Typical measure(render::HeadlessGame& game, Size size, float load) {
    const uint64_t first = game.next_frame_number();
    std::vector<Typical> frames;
    float spent = 0;
    while (frames.size() < kFewestMeasuredFrames ||
           (spent < kMeasureMilliseconds && frames.size() < kMostMeasuredFrames)) {
        const auto done = game.play(size, load);
        if (!done || done->number <= first) continue;  // The first may compile or calibrate.
        const auto part = std::ranges::find(done->parts, "load", &render::TimedPart::name);
        frames.push_back({render::total_milliseconds(done->parts), part->milliseconds});
        spent += frames.back().total_milliseconds;
    }
    std::ranges::sort(frames, {}, &Typical::total_milliseconds);
    return frames[frames.size() / 2];
}

struct Calibration {
    float budget_milliseconds = 0;
    float light_load = 0;
    float heavy_load = 0;
};

// The load is at least as slow as the scene, so that the heavy one fits at half size even if all the scene's cost is
// fixed. Its real time is measured, since a clock may have changed since the load calibrated itself.
Calibration calibrate(render::HeadlessGame& game, const render::GameSettings& settings) {
    const Size size = render_size_at(kLightRatio, settings.display_size, settings.upscaler);
    const float scene = measure(game, size, 0).total_milliseconds;
    const float light = std::max(scene * kLightRatio * kLightRatio, kLeastLoadMilliseconds);
    const Typical loaded = measure(game, size, light);
    if (!(loaded.load_milliseconds > 0)) throw std::runtime_error("the device's timers show no time for the load");
    return {.budget_milliseconds = loaded.total_milliseconds / kLightShare,
            .light_load = light,
            .heavy_load = light * (1 + kStep * loaded.total_milliseconds / loaded.load_milliseconds)};
}

HoldFrame describe(const render::GameFrame& done, Size display_size, float budget) {
    const float gpu = render::total_milliseconds(done.parts);
    return {.render_size = done.render_size,
            .scale = std::sqrt(render::pixel_share(display_size, done.render_size)),
            .gpu_milliseconds = gpu,
            .cpu_milliseconds = done.cpu_milliseconds,
            .missed = gpu > budget};
}

}  // namespace

HoldRun run_hold(const gpu::Device& device, const render::Scene& scene, const HoldSettings& settings) {
    vnr_controller_desc desc = settings.controller;
    desc.display_size = to_api(settings.game.display_size);
    check(vnr_upscaler_resolution(settings.game.upscaler, desc.display_size, VNR_MODE_CUSTOM, &desc.range));
    desc.range.optimal = desc.range.max;
    UniqueController controller;
    check(vnr_controller_create(&desc, nullptr, out(controller)));

    render::HeadlessGame game(device, scene, settings.game);
    const auto [budget, light_load, heavy_load] = calibrate(game, settings.game);
    desc.frames_per_second = 1000 / budget;
    check(vnr_controller_configure(controller.get(), &desc));

    const auto timed_frames = static_cast<uint32_t>(settings.seconds * desc.frames_per_second);
    const uint32_t phase_frames =
        settings.frames != 0 ? settings.frames / kHoldPhases : std::max(timed_frames / kHoldPhases, kFewestPhaseFrames);
    const uint64_t first_sized = game.next_frame_number();
    const uint64_t first = first_sized + phase_frames / kSettlingShare;
    const uint64_t end = first + uint64_t{kHoldPhases} * phase_frames;
    const auto is_heavy = [&](uint64_t frame) { return frame >= first && (frame - first) / phase_frames % 2 == 1; };

    HoldRun run = {.budget_milliseconds = budget};
    Progress progress("Holding", end - first);
    for (uint64_t newest_done = 0; newest_done + 1 < end;) {
        const uint64_t frame = game.next_frame_number();
        vnr_size size{};
        check(vnr_controller_render_size(controller.get(), frame, &size));
        const auto done = game.play(from_api(size), is_heavy(frame) ? heavy_load : light_load);
        if (!done || done->number < first_sized) continue;

        newest_done = done->number;
        const HoldFrame result = describe(*done, settings.game.display_size, budget);
        check(vnr_controller_report(controller.get(), newest_done, result.gpu_milliseconds, result.cpu_milliseconds));
        if (newest_done < first) continue;
        if ((newest_done - first) % phase_frames == 0) run.phases.push_back({.heavy = is_heavy(newest_done)});
        run.phases.back().frames.push_back(result);
        progress.advance();
    }
    check(vnr_controller_get_status(controller.get(), &run.status));
    return run;
}

}  // namespace vernier::tools
