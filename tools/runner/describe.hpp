// A sequence's terms in those of the C API.
#pragma once

#include "sequence/sequence.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

inline vnr_size to_api(Size size) { return {size.width, size.height}; }
inline Size from_api(vnr_size size) { return {size.width, size.height}; }

// HDR colour, y up in clip space, and motion in render pixels.
vnr_conventions describe_conventions(const DepthConvention& depth);

vnr_frame describe_frame(const FrameParameters& parameters, float sharpness = 0);

}  // namespace vernier::tools
