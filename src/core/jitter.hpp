#pragma once

#include "vernier/vernier.h"

namespace vernier {

vnr_result check_jitter(vnr_vec2 jitter);

// The change in uv.y for a change of 1 in clip.y / clip.w.
constexpr float uv_per_ndc_y(vnr_y_axis y_axis) { return y_axis == VNR_Y_UP ? -0.5F : 0.5F; }

}  // namespace vernier
