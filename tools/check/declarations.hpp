// For a dump: what would follow from other values in the host's descriptors, each with the line to change.
#pragma once

#include "check/contest.hpp"
#include "check/survey.hpp"

namespace vernier::tools::checker {

// Other signs and units, and the other answer to whether the vectors hold the jitter. The simpler come first.
std::vector<Hypothesis> motion_declarations(const Dump& dump, const std::vector<Track>& tracks);

// "Set conventions.depth to VNR_DEPTH_REVERSED", or for a plain sequence "Declare depth as reversed".
std::string declare_depth(const Sequence& sequence, bool reversed);

}  // namespace vernier::tools::checker
