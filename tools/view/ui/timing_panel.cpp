#include <fmt/core.h>

#include <algorithm>

#include "view/ui/graph.hpp"
#include "view/ui/panels.hpp"

namespace vernier::tools::view {
namespace {

using Parts = std::vector<render::TimedPart>;

constexpr std::array kPassColors = {color::kAccent, IM_COL32(64, 170, 170, 255), IM_COL32(206, 232, 130, 255),
                                    IM_COL32(190, 160, 240, 255)};
// The scene, and the load if there is one. The upscale comes last.
constexpr std::array kFrameColors = {IM_COL32(104, 116, 140, 255), IM_COL32(240, 178, 100, 255)};
// By vnr_limit.
constexpr std::array kLimits = {"nothing yet", "the GPU", "the CPU", "heat", "the largest size", "the smallest size"};

// The median of the latest frames, which is steady enough to read.
float typical(const std::vector<float>& values) {
    constexpr ptrdiff_t kLatest = 31;
    if (values.empty()) return 0;
    std::vector<float> latest(values.end() - std::min(std::ssize(values), kLatest), values.end());
    const auto middle = latest.begin() + (std::ssize(latest) - 1) / 2;
    std::ranges::nth_element(latest, middle);
    return *middle;
}

std::string as_time(float milliseconds) {
    return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 1 ? 3 : milliseconds < 10 ? 2 : 1);
}

template <typename Measure>
std::vector<float> history(const Stage& stage, const Measure& measure) {
    std::vector<float> values(stage.measurements().size());
    std::ranges::transform(stage.measurements(), values.begin(), measure);
    return values;
}

void draw_row(const UiFrame& ui, std::string_view name, const std::string& value, ImU32 swatch = 0) {
    if (swatch != 0) {
        const glm::vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
        const float radius = ui.widgets.points(4);
        ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + radius, corner.y + ImGui::GetTextLineHeight() / 2},
                                                    radius, swatch);
    }
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ui.widgets.points(14));
    Widgets::text(std::string(name), color::kQuiet);
    Widgets::text_at_right(value);
}

// A series for each part that the latest frame has, and its name.
template <typename Select>
std::pair<std::vector<Series>, Parts> split_by_part(const Stage& stage, const Select& select,
                                                    std::span<const ImU32> colors) {
    Parts parts = select(stage.measurements().back());
    std::vector<Series> series;
    for (render::TimedPart& part : parts) {
        series.push_back({colors[series.size() % colors.size()], history(stage, [&](const Measurement& measured) {
                              const Parts& all = select(measured);
                              const auto same = std::ranges::find(all, part.name, &render::TimedPart::name);
                              return same != all.end() ? same->milliseconds : 0;
                          })});
        part.milliseconds = typical(series.back().values);
    }
    return {series, parts};
}

void draw_parts(const UiFrame& ui, const std::vector<Series>& series, const Parts& parts) {
    for (size_t part = 0; part < parts.size(); ++part) {
        draw_row(ui, parts[part].name, as_time(parts[part].milliseconds), series[part].color);
    }
}

void draw_upscale(const UiFrame& ui) {
    const auto passes_of = [](SideIndex side) {
        return [side](const Measurement& measured) -> const Parts& { return measured.passes[side]; };
    };
    const auto [series, passes] = split_by_part(ui.stage, passes_of(kLeft), kPassColors);
    const Parts right_passes = split_by_part(ui.stage, passes_of(kRight), kPassColors).second;
    if (!passes.empty()) {
        const float total = render::total_milliseconds(passes);
        const Series floor = {
            color::kText, history(ui.stage, [](const Measurement& measured) { return measured.floor.value_or(0); })};
        ImGui::Spacing();
        Widgets::text(ui.stage.side(kLeft).upscaler()->name, color::kQuiet);
        Widgets::text(as_time(total), color::kAccent, ui.widgets.fonts().figure);
        draw_graph(ui.widgets, {series, {floor}, Stage::kKeptMeasurements, {}, " ms", 64});
        draw_parts(ui, series, passes);
        draw_row(ui, "bilinear floor", as_time(typical(floor.values)), floor.color);
        draw_row(ui, "over the floor", as_time(std::max(total - typical(floor.values), 0.0F)));
    }
    if (!right_passes.empty()) {
        draw_row(ui, "right side", as_time(render::total_milliseconds(right_passes)), color::kSides[kRight]);
    }
}

void draw_frame(const UiFrame& ui) {
    auto [series, parts] = split_by_part(
        ui.stage, [](const Measurement& measured) -> const Parts& { return measured.frame; }, kFrameColors);
    series.back().color = color::kAccent;
    Graph graph = {series, {}, Stage::kKeptMeasurements, {}, " ms", 64};
    const std::optional<vnr_controller_status> status = ui.stage.controller_status();
    if (status) graph.lines = {{color::kWarning, std::vector(graph.capacity, status->budget_milliseconds)}};
    ui.widgets.heading("WHOLE FRAME");
    draw_graph(ui.widgets, graph);
    draw_parts(ui, series, parts);
    if (!status) return;

    draw_row(ui, "budget", as_time(status->budget_milliseconds), color::kWarning);
    const Series scale = {color::kSides[kRight],
                          history(ui.stage, [](const Measurement& measured) { return 100 * measured.scale; })};
    ui.widgets.heading("RENDER SCALE");
    draw_graph(ui.widgets, {{scale}, {}, Stage::kKeptMeasurements, 100, "%", 48});
    draw_row(ui, spelled(ui.stage.side(kLeft).render_size()), fmt::format("{:.0f}%", scale.values.back()), scale.color);
    draw_row(ui, "held by", kLimits.at(status->limit));
}

// A bar for each present, as high as the time since the one before.
void draw_presents(const UiFrame& ui) {
    Series real = {kFrameColors.front()};
    Series generated = {color::kAccent};
    for (const PresentGap& gap : ui.screen.gaps()) {
        real.values.push_back(gap.generated ? 0 : gap.milliseconds);
        generated.values.push_back(gap.generated ? gap.milliseconds : 0);
    }
    const vnr_presenter_status status = ui.screen.status();
    const bool generates = status.pacer.state == VNR_PACER_GENERATING;
    const float rate = status.pacer.real_frames_per_second;
    ui.widgets.heading("FRAME TIMES");
    draw_graph(ui.widgets, {{real, generated}, {}, Screen::kKeptGaps, {}, " ms", 48});
    draw_row(ui, "real", fmt::format("{:.1f} fps", rate), real.color);
    draw_row(ui, "generated",
             generates ? fmt::format("{:.1f} fps", rate * static_cast<float>(status.pacer.multiplier - 1))
                       : words_for(status.pacer.state),
             generated.color);
    draw_row(ui, "added latency", as_time(status.added_latency_milliseconds));
}

}  // namespace

void draw_timing_panel(const UiFrame& ui, std::string_view device_name) {
    const float margin = ui.widgets.points(kScreenMargin);
    const float width = ImGui::GetIO().DisplaySize.x;
    if (width < ui.widgets.points(kSettingsPanelWidth + kTimingPanelWidth) + 3 * margin) return;
    ui.widgets.panel("timings", {width - margin, margin}, {1, 0}, kTimingPanelWidth, [&] {
        ImGui::PushTextWrapPos();
        Widgets::text("GPU time", color::kText, ui.widgets.fonts().strong);
        Widgets::text(std::string(device_name), color::kQuiet);
        ImGui::PopTextWrapPos();
        if (ui.stage.measurements().empty()) return;
        draw_upscale(ui);
        draw_frame(ui);
        if (ui.settings.generation.on) draw_presents(ui);
    });
}

}  // namespace vernier::tools::view
