// The tests that need tracks.
#pragma once

#include "check/survey.hpp"

namespace vernier::tools::checker {

// Tests the jitter, the motion vectors, the matrices and the output against the tracks. It reads what `report` already
// holds, so as not to blame them for a mistake in the images.
void judge_movement(const Sequence& sequence, const Survey& survey, bool has_output, Report& report);

}  // namespace vernier::tools::checker
