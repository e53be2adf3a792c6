#include "cli/bench_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/auto_option.hpp"
#include "sequence/files.hpp"

namespace vernier::tools {
namespace {

constexpr double kBytesPerMib = 1 << 20;

void print_heading(const BenchReport& report, const vnr_context_desc& first) {
    fmt::print("\n{}x{} to {}x{}, {} colour, {} camera, {}\n\n", first.max_render_size.width,
               first.max_render_size.height, first.display_size.width, first.display_size.height,
               first.conventions.color == VNR_COLOR_HDR ? "HDR" : "tone-mapped", report.still ? "still" : "moving",
               first.options.motion == VNR_MOTION_CAMERA ? "motion from depth" : "motion vectors");
    fmt::print("  {:<21}{:<21}{:>10}{:>12}{:>10}{:>9}{:>11}{:>11}{:>9}{:>14}{:>8}  {}\n",
               first.interpolation == VNR_INTERPOLATION_NONE ? "upscaler" : "interpolation", "shaders", "GPU ms",
               "over floor", "trial ms", "GPU MiB", "record us", "create ms", "warm ms", "1st frame ms", "frames",
               "form");
}

std::string milliseconds_or_blank(std::optional<double> milliseconds) {
    return milliseconds ? fmt::format("{:.4f}", *milliseconds) : "";
}

// Each driver has names of its own. AMD spills to scratch, and NVIDIA to local memory.
bool counts_registers_or_instructions(const gpu::Statistic& statistic) {
    const std::string name = in_lower_case(statistic.name);
    return std::ranges::any_of(std::array{"register", "gpr", "instr", "spill", "scratch", "local memory"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
}

void print_counts(const gpu::Executable& executable) {
    constexpr size_t kLineWidth = 120;
    const bool has_counts = std::ranges::any_of(executable.statistics, counts_registers_or_instructions);
    std::string line = fmt::format("      {}:", executable.name);
    for (const gpu::Statistic& statistic : executable.statistics) {
        if (has_counts && !counts_registers_or_instructions(statistic)) continue;
        const std::string entry =
            std::visit([&](auto value) { return fmt::format("  {} {}", statistic.name, value); }, statistic.value);
        if (line.size() + entry.size() > kLineWidth) fmt::print("{}\n", std::exchange(line, "      "));
        line += entry;
    }
    fmt::print("{}\n", line);
}

void print_row(const BenchReport& report, const BenchReport::Entry& entry) {
    const vnr_options& options = entry.context.options;
    const BenchmarkResult& result = entry.result;
    fmt::print("{} {:<21}{:<9}{:<5}{:<7}{:>10.4f}{:>12}{:>10}{:>9.1f}{:>11.1f}{:>11.1f}{:>9.1f}{:>14.1f}{:>8}  {}\n",
               &entry == report.picked() ? '*' : ' ', name_of(entry.context), name_of(options.stage),
               name_of(precision_of(options, result.form)), name_of(options.fetch), result.gpu_ms,
               milliseconds_or_blank(report.over_floor_ms(entry)), milliseconds_or_blank(report.trial_ms(entry)),
               static_cast<double>(result.memory.total_bytes) / kBytesPerMib, result.record_us, result.create_ms,
               result.warm_create_ms, result.first_frame_ms, result.frames, to_string(result.form));
    for (const auto& [name, milliseconds] : result.pass_ms) {
        fmt::print("    {:<40}{:>10.4f}\n", name, milliseconds);
        if (entry.statistics.contains(name)) std::ranges::for_each(entry.statistics.at(name), print_counts);
    }
}

void print_pick(const BenchReport& report, const AutoResult& chosen) {
    const vnr_auto_pick& pick = chosen.pick;
    fmt::print("\n{} within {} ms\n", kAutoId, report.budget_ms);
    fmt::print("  {:<14}{}: {:.4f} ms estimated, for the class \"{}\"\n", "by the rules", to_string(chosen.by_rules),
               chosen.by_rules.estimated_milliseconds, pick.gpu_class);
    if (pick.state == VNR_AUTO_MEASURED) {
        fmt::print("  {:<14}{}: {:.4f} ms, after {} frames and {:.0f} ms of preparing\n", "* measured",
                   to_string(pick.choice), pick.choice.measured_milliseconds, chosen.frames, chosen.prepare_ms);
    } else {
        fmt::print("  {:<14}{}\n", "not measured", pick.reason);
    }
    if (!pick.fits) fmt::print("  {:<14}{}\n", "over budget", "nothing fits, so this is the last resort");
    const BenchReport::Entry& fastest = report.fastest_like_pick();
    fmt::print("  {:<14}{}: {:.4f} ms in the table, where the pick takes {:.1f}% more\n", "fastest form",
               to_string(chosen.candidates[*fastest.candidate]), fastest.result.gpu_ms, report.pick_excess_percent());
}

}  // namespace

void print_table(const BenchReport& report) {
    fmt::print("{}{}{}", to_string(report.device), report.queue == "compute" ? ", compute queue" : "",
               report.default_framebuffer ? ", default framebuffer" : "");
    const BenchReport::Entry* above = nullptr;
    for (const BenchReport::Entry& entry : report.entries) {
        if (above == nullptr || !entry.has_sizes_of(*above)) print_heading(report, entry.context);
        print_row(report, entry);
        above = &entry;
    }
    if (!report.why_no_statistics.empty()) fmt::print("\n{}\n", report.why_no_statistics);
    if (report.chosen) print_pick(report, *report.chosen);
}

}  // namespace vernier::tools
