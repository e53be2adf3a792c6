// How the picture moves as a whole.
#pragma once

#include "check/contest.hpp"
#include "check/survey.hpp"

namespace vernier::tools::checker {

// Gives each track the median of its frame: the shift of the whole picture.
Movements common_shifts(const std::vector<Track>& tracks, const Movements& movements);

// The median change of the shift from one tracked frame to the next. Jitter makes it large; wrong motion, which drifts
// smoothly, does not.
float shake_of(const std::vector<Track>& tracks, const Movements& shifts);

}  // namespace vernier::tools::checker
