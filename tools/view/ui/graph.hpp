// A graph of the latest frames, as wide as its panel, with the newest on the right.
#pragma once

#include <optional>
#include <vector>

#include "view/ui/widgets.hpp"

namespace vernier::tools::view {

struct Series {
    ImU32 color = 0;
    std::vector<float> values;  // Oldest first.
};

struct Graph {
    std::vector<Series> stacked;  // From the bottom up; all of one length.
    std::vector<Series> lines;
    size_t capacity = 0;       // The frames that fill its width.
    std::optional<float> top;  // Otherwise a round number that all but the rare peaks stay under.
    const char* unit = "";
    float height_units = 0;
};

void draw_graph(const Widgets& widgets, const Graph& graph);

}  // namespace vernier::tools::view
