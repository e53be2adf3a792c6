// What each known mistake predicts for the tracks. Every list begins with "as declared", and the simpler come first.
#pragma once

#include "check/contest.hpp"
#include "check/survey.hpp"

namespace vernier::tools::checker {

// These predict the jitter's part of a movement.
std::vector<Hypothesis> jitter_hypotheses(const Sequence& sequence, const std::vector<Track>& tracks);

// These predict the rest, from depth and the matrices.
std::vector<Hypothesis> camera_hypotheses(const Sequence& sequence, const std::vector<Track>& tracks);

// So do these, from the motion vectors, which every track must have. `jitter` and `camera` are the declared ones'
// predictions.
std::vector<Hypothesis> motion_hypotheses(const Sequence& sequence, const std::vector<Track>& tracks,
                                          const Movements& jitter, const Movements& camera);

}  // namespace vernier::tools::checker
