// Prints the tables of docs/performance.md, and writes the figure of docs/dynamic-resolution.md.
#include <fmt/core.h>

#include <fstream>

#include "control/plot.hpp"
#include "control/stepper.hpp"
#include "control/trials.hpp"

namespace vernier::tests {
namespace {

constexpr const char* kOurColor = "#0b62c4";
constexpr const char* kRivalColor = "#e08a1e";
constexpr int kSearchTrials = 1200;

void print_cases() {
    fmt::print("| Case | Missed | Mean scale | Recovery: median, worst | Steady: changes, reversals a minute |\n");
    fmt::print("|---|---|---|---|---|\n");
    for (const Case& tried : kCases) {
        constexpr uint32_t kMinutes = 24;
        const Score eventful = score_ours(held_out_worlds(tried.conditions, kGames), tried.options());
        const std::vector<size_t> recoveries = step_trial(tried, 200);
        const Score steady = steady_trial(tried, kMinutes);
        fmt::print("| `{}` | {:.2f}% | {:.3f} | {}, {} | {:.1f}, {:.1f} |\n", tried.name, 100 * eventful.missed_share(),
                   eventful.mean_scale(), recoveries[recoveries.size() / 2], recoveries.back(),
                   steady.changes / kMinutes, steady.reversals / kMinutes);
    }
}

struct Contest {
    const char* name;
    Score ours;
    Score rival;
    StepperTuning tuning;
};

// The better of two searches: one from a plain guess, and one from the best tuning known.
Contest contest(const char* name, std::span<const World> worlds, const vnr_controller_desc& desc) {
    const Score ours = score_ours(worlds, desc);
    const double scale = ours.mean_scale();
    const StepperTuning fresh = tune_stepper(worlds, scale, {}, kSearchTrials, 1);
    const StepperTuning known = tune_stepper(worlds, scale, best_known_tuning(worlds, scale), kSearchTrials, 2);
    const StepperTuning best = stepper_cost(worlds, scale, fresh) < stepper_cost(worlds, scale, known) ? fresh : known;
    const Score rival = score_stepper(worlds, best);
    const double minutes = ours.frames / (60 * desc.frames_per_second);
    fmt::print("| {} | {:.3f}, {:.3f} | {:.2f}%, {:.2f}% | {:.3f} | {:.0f}, {:.0f} |\n", name, scale,
               rival.mean_scale(), 100 * ours.missed_share(), 100 * rival.missed_share(), ours.missed / rival.missed,
               ours.reversals / minutes, rival.reversals / minutes);
    fmt::print(stderr, "The rival's tuning: {{{:.4}, {:.4}, {:.4}, {:.4}, {:.4}, {:.4}, {:.4}, {:.4}}}\n", best.high,
               best.frames_high, best.step_down, best.low, best.frames_low, best.step_up, best.rest_after_down,
               best.rest_after_up);
    return {name, ours, rival, best};
}

// In order of mean scale.
std::vector<Contest> print_contests() {
    fmt::print("\n| Vernier, rival | Mean scale | Missed | Ratio | Reversals a minute |\n|---|---|---|---|---|\n");
    const std::vector<World> games = held_out_games(kGames);
    vnr_controller_desc wider = Ours::options({});
    wider.margin = 0.02F;
    std::vector<Contest> contests{contest("low", games, Ours::options({}, VNR_CONTROLLER_LOW)),
                                  contest("margin 0.02", games, wider), contest("middle", games, Ours::options({})),
                                  contest("high", games, Ours::options({}, VNR_CONTROLLER_HIGH))};
    contest("middle, all games `standard`", held_out_worlds({}, kGames), Ours::options({}));
    return contests;
}

// 13 seconds at 60 frames a second, with one event of each kind.
World showcase() {
    World world = steady_world({.noise = 0.02, .wander = 0.01, .hitches_per_second = 0}, 1, 13, 1.1);
    world.scale_load(60, 180, 1.5);
    world.scale_load(270, 271, 2);
    for (size_t frame = 330; frame < 450; ++frame) world.scale_load(frame, 510, std::pow(1.4, 1.0 / 120));
    for (size_t frame = 570; frame < 640; ++frame) world.frames[frame].cpu = 1.4;
    world.scale_load(570, 640, 1.3);
    for (const size_t frame : {680, 715, 750}) world.scale_load(frame, SIZE_MAX, 1.07);
    return world;
}

std::string figure(const std::vector<Contest>& contests) {
    const World world = showcase();
    const Axis seconds = {0, 13, 1};
    std::array charts{Chart(0, "GPU time / budget", "seconds", seconds, {0.4, 1.6, 0.2}),
                      Chart(Chart::kHeight, "Scale", "seconds", seconds, {0.5, 1, 0.1}),
                      Chart(2 * Chart::kHeight, "Missed frames, %", "mean scale", {0.69, 0.74, 0.01}, {0, 2, 0.5})};
    auto& [times, scales, trade_off] = charts;

    const auto trace = [&](Chart& time_chart, Chart& scale_chart, const Scales& run, const char* color) {
        std::vector<Point> time_points(run.size());
        std::vector<Point> scale_points(run.size());
        for (size_t frame = 0; frame < run.size(); ++frame) {
            const double second = static_cast<double>(frame) / world.conditions.frames_per_second;
            time_points[frame] = {second, world.gpu_time(frame, run[frame])};
            scale_points[frame] = {second, run[frame]};
        }
        time_chart.line(time_points, color);
        scale_chart.line(scale_points, color);
    };
    const Contest& middle = *std::ranges::find(contests, std::string_view("middle"), &Contest::name);
    trace(times, scales, run_stepper(world, middle.tuning), kRivalColor);
    trace(times, scales, run_ours(world, Ours::options({})), kOurColor);
    times.line(std::array{Point{0, 1}, Point{13, 1}}, "#c00");
    for (const auto& [second, event] :
         {std::pair{2.0, "load +50%"}, {4.9, "hitch"}, {7.0, "ramp"}, {10.1, "CPU-bound"}, {12.0, "throttling"}}) {
        times.label({second, 1.48}, event);
    }

    std::vector<Point> ours;
    std::vector<Point> rival;
    for (const Contest& each : contests) {
        ours.push_back({each.ours.mean_scale(), 100 * each.ours.missed_share()});
        rival.push_back({each.rival.mean_scale(), 100 * each.rival.missed_share()});
        trade_off.label({rival.back().x, rival.back().y + 0.15}, each.name);
    }
    for (const auto& [points, color] : {std::pair{ours, kOurColor}, {rival, kRivalColor}}) {
        trade_off.line(points, color);
        trade_off.dots(points, color);
    }
    trade_off.label({0.691, 1.8}, "Step up, step down, tuned for each point", kRivalColor, "start");
    trade_off.label({0.691, 1.58}, "Vernier", kOurColor, "start");
    return Chart::document(charts);
}

}  // namespace
}  // namespace vernier::tests

int main(int argc, char** argv) try {
    using namespace vernier::tests;
    if (argc != 2) throw std::runtime_error("usage: resolution_report FIGURE.svg");
    print_cases();
    const std::string svg = figure(print_contests());
    if (!(std::ofstream(argv[1]) << svg << std::flush))
        throw std::runtime_error(fmt::format("cannot write {}", argv[1]));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
