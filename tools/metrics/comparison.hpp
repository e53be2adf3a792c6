// The two forms of a comparison's report.
#pragma once

#include <string>
#include <vector>

#include "metrics/scores.hpp"

namespace vernier::tools {

// The mean scores and each frame's, as JSON.
std::string comparison_json(const Sequence& sequence, const std::vector<ScoredResult>& results);

// One self-contained HTML page: the scores, and pictures of the last frame and of the one with the worst tiles.
std::string comparison_page(const Sequence& sequence, const std::vector<ScoredResult>& results);

}  // namespace vernier::tools
