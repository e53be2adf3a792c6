#include "view/ui/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace vernier::tools::view {
namespace {

// A hitch, such as a driver's first use of a shader, must not flatten the rest.
float usual_peak(std::vector<float> values) {
    if (values.empty()) return 0;
    const auto ninth_decile = values.begin() + (std::ssize(values) - 1) * 9 / 10;
    std::ranges::nth_element(values, ninth_decile);
    return *ninth_decile;
}

float round_up(float value) {
    const float decade = std::pow(10.0F, std::floor(std::log10(value)));
    for (const float step : {1.5F, 2.0F, 3.0F, 5.0F, 7.5F}) {
        if (value <= step * decade) return step * decade;
    }
    return 10 * decade;
}

// Each series holds its own values and those of all below it.
std::vector<Series> accumulate(std::vector<Series> stacked) {
    for (size_t layer = 1; layer < stacked.size(); ++layer) {
        std::vector<float>& values = stacked[layer].values;
        std::ranges::transform(values, stacked[layer - 1].values, values.begin(), std::plus());
    }
    return stacked;
}

float choose_top(const std::vector<Series>& layers, const std::vector<Series>& lines) {
    constexpr float kHeadroom = 1.25F;
    float peak = 1e-3F;
    if (!layers.empty()) peak = std::max(peak, usual_peak(layers.back().values));
    for (const Series& line : lines) peak = std::max(peak, usual_peak(line.values));
    return round_up(kHeadroom * peak);
}

}  // namespace

void draw_graph(const Widgets& widgets, const Graph& graph) {
    const Box box = {from_imgui(ImGui::GetCursorScreenPos()),
                     {ImGui::GetContentRegionAvail().x, widgets.points(graph.height_units)}};
    ImGui::Dummy(to_imgui(box.size));
    const std::vector<Series> layers = accumulate(graph.stacked);
    const float top = graph.top.value_or(choose_top(layers, graph.lines));
    const float step = box.size.x / static_cast<float>(graph.capacity);
    const auto x_of = [&](const Series& series, size_t frame) {
        return box.end().x - step * static_cast<float>(series.values.size() - frame);
    };
    const auto y_of = [&](float value) { return box.end().y - box.size.y * std::clamp(value / top, 0.0F, 1.0F); };

    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(to_imgui(box.corner), to_imgui(box.end()), color::kField, widgets.points(3));
    for (size_t layer = 0; layer < layers.size(); ++layer) {
        const Series& series = layers[layer];
        for (size_t frame = 0; frame < series.values.size(); ++frame) {
            const float below = layer > 0 ? layers[layer - 1].values[frame] : 0;
            canvas.AddRectFilled({x_of(series, frame), y_of(series.values[frame])},
                                 {x_of(series, frame + 1), y_of(below)}, color::with_alpha(series.color, 190));
        }
    }
    for (const Series& line : graph.lines) {
        for (size_t frame = 0; frame < line.values.size(); ++frame) {
            canvas.PathLineTo({x_of(line, frame) + step / 2, y_of(line.values[frame])});
        }
        canvas.PathStroke(line.color, 0, widgets.points(1.25F));
    }
    const ImFont* font = widgets.fonts().heading;
    canvas.AddText(font, font->FontSize / widgets.scale().pixels_per_point,
                   to_imgui(box.corner + glm::vec2(widgets.points(5), widgets.points(3))), color::kQuiet,
                   fmt::format("{:g}{}", top, graph.unit).c_str());
}

}  // namespace vernier::tools::view
