#pragma once

#include "vernier/vernier.h"

namespace vernier {

// A point of Halton's sequence in bases 2 and 3, about the pixel's centre.
vnr_vec2 halton_jitter(uint32_t phase);

vnr_result check_jitter(vnr_vec2 jitter);

// The change in uv.y for a change of 1 in clip.y / clip.w.
constexpr float uv_per_ndc_y(vnr_y_axis y_axis) { return y_axis == VNR_Y_UP ? -0.5F : 0.5F; }

}  // namespace vernier
