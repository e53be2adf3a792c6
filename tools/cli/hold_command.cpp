#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/commands.hpp"
#include "cli/hold_run.hpp"
#include "cli/reports.hpp"
#include "cli/variant.hpp"
#include "render/demo/demo_scene.hpp"

namespace vernier::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kHoldReportVersion = 1;
constexpr uint32_t kMostHeldFrames = 100000;
constexpr uint32_t kMaxDelay = 8;
// By vnr_controller_preset.
constexpr std::array kPresets = {"middle", "low", "high"};

struct Summary {
    size_t missed = 0;
    size_t recovery = 0;  // Frames before the first 3 in a row that are within the budget.
    size_t size_changes = 0;
    double mean_scale = 0;
    double mean_milliseconds = 0;
};

Summary summarise(std::span<const HoldFrame> frames) {
    Summary summary;
    for (size_t index = 0; index < frames.size(); ++index) {
        const HoldFrame& frame = frames[index];
        if (frame.missed) ++summary.missed;
        if (frame.missed && index < summary.recovery + 3) summary.recovery = index + 1;
        if (index > 0 && frame.render_size != frames[index - 1].render_size) ++summary.size_changes;
        summary.mean_scale += frame.scale / static_cast<double>(frames.size());
        summary.mean_milliseconds += frame.gpu_milliseconds / static_cast<double>(frames.size());
    }
    return summary;
}

std::vector<HoldFrame> all_frames(const HoldRun& run) {
    std::vector<HoldFrame> frames;
    for (const HoldPhase& phase : run.phases) frames.insert(frames.end(), phase.frames.begin(), phase.frames.end());
    return frames;
}

const char* load_of(const HoldPhase& phase) { return phase.heavy ? "heavy" : "light"; }

void print_table(const HoldRun& run) {
    fmt::print("{:<7}{:>8}{:>8}{:>10}{:>12}{:>9}{:>14}\n", "load", "frames", "missed", "recovery", "mean scale",
               "GPU ms", "size changes");
    for (const HoldPhase& phase : run.phases) {
        const Summary summary = summarise(phase.frames);
        fmt::print("{:<7}{:>8}{:>8}{:>10}{:>12.3f}{:>9.2f}{:>14}\n", load_of(phase), phase.frames.size(),
                   summary.missed, summary.recovery, summary.mean_scale, summary.mean_milliseconds,
                   summary.size_changes);
    }
    const std::vector<HoldFrame> frames = all_frames(run);
    const Summary all = summarise(frames);
    fmt::print("\nMissed {} of {} frames ({:.2f}%), at a mean scale of {:.3f}\n", all.missed, frames.size(),
               100 * static_cast<double>(all.missed) / static_cast<double>(frames.size()), all.mean_scale);
    fmt::print("Learnt {:.2f} ms + {:.2f} ms for each million pixels\n", run.status.fixed_milliseconds,
               run.status.milliseconds_per_megapixel);
}

Json describe(const HoldPhase& phase) {
    const Summary summary = summarise(phase.frames);
    Json frames = Json::array();
    for (const HoldFrame& frame : phase.frames) {
        frames.push_back({{"render_size", {frame.render_size.width, frame.render_size.height}},
                          {"gpu_ms", frame.gpu_milliseconds},
                          {"cpu_ms", frame.cpu_milliseconds}});
    }
    return {{"load", load_of(phase)},
            {"missed", summary.missed},
            {"recovery_frames", summary.recovery},
            {"mean_scale", summary.mean_scale},
            {"size_changes", summary.size_changes},
            {"frames", frames}};
}

class HoldCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.text("--upscaler", upscaler_, kUpscalerHelp);
        arguments.choice("--stage", stage_, {"fragment", "compute"}, "The upscaler's kind of shader");
        arguments.size("--display", settings_.game.display_size, "Display size");
        arguments.choice("--preset", preset_, {kPresets.begin(), kPresets.end()}, "The controller's margins");
        arguments.integer("--steps", settings_.controller.steps, 2, VNR_MAX_CONTROLLER_STEPS,
                          "Use only this many render sizes");
        arguments.integer("--delay", settings_.game.frames_in_flight, 1, kMaxDelay,
                          "Frames in flight, and so how late their times arrive");
        arguments.number("--seconds", settings_.seconds, 0, 600, "About how long to play; at least 150 frames");
        arguments.integer("--frames", settings_.frames, kHoldPhases, kMostHeldFrames, "In place of --seconds");
        arguments.flag("--validate", validate_, kValidationHelp);
        arguments.flag("--json", json_, kJsonHelp);
    }

    ExitStatus run() override {
        settings_.game.upscaler = &find_upscaler(upscaler_);
        settings_.game.stage = stage_ == "compute" ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
        settings_.controller.preset =
            static_cast<vnr_controller_preset>(std::ranges::find(kPresets, preset_) - kPresets.begin());
        ExitStatus status = ExitStatus::kDone;
        gpu::DeviceOptions options;
        if (validate_) options.on_validation_message = print_as_finding(status);
        hold(gpu::Device(std::move(options)));
        return status;
    }

private:
    void hold(const gpu::Device& device) const {
        const HoldRun run = run_hold(device, render::make_demo_scene(), settings_);
        const render::GameSettings& game = settings_.game;
        if (!json_) {
            fmt::print("{}\n{} to {}, a budget of {:.2f} ms, times {} frames late\n\n", device.name(),
                       game.upscaler->id, to_string(game.display_size), run.budget_milliseconds, game.frames_in_flight);
            print_table(run);
            return;
        }
        const Summary all = summarise(all_frames(run));
        Json report = {{"version", kHoldReportVersion},
                       {"device", device.name()},
                       {"upscaler", game.upscaler->id},
                       {"display_size", {game.display_size.width, game.display_size.height}},
                       {"delay", game.frames_in_flight},
                       {"budget_ms", run.budget_milliseconds},
                       {"missed", all.missed},
                       {"mean_scale", all.mean_scale},
                       {"fixed_ms", run.status.fixed_milliseconds},
                       {"ms_per_megapixel", run.status.milliseconds_per_megapixel}};
        for (const HoldPhase& phase : run.phases) report["phases"].push_back(describe(phase));
        fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
    }

    HoldSettings settings_ = {.game = {.display_size = {1280, 720}}, .controller = {.min_scale = 0.5F, .max_scale = 1}};
    std::string upscaler_ = "fast";
    std::string stage_ = "compute";
    std::string preset_ = "middle";
    bool validate_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_hold_command() { return std::make_unique<HoldCommand>(); }

}  // namespace vernier::tools
