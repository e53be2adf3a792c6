// A sequence's terms in those of the C API.
#pragma once

#include "sequence/sequence.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

inline vnr_size to_api(Size size) { return {size.width, size.height}; }
inline Size from_api(vnr_size size) { return {size.width, size.height}; }

// `ratio` is display size / render size. The result lies within the upscaler's range; null is the default one.
Size render_size_at(float ratio, Size display_size, const vnr_upscaler* upscaler);

// HDR colour, y up in clip space, and motion in render pixels.
vnr_conventions describe_conventions(const DepthConvention& depth);

vnr_frame describe_frame(const FrameParameters& parameters, float sharpness = 0);

// These print the library's warnings to standard error. Its errors are thrown instead.
vnr_callbacks printing_warnings();

}  // namespace vernier::tools
