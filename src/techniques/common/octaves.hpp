// The ratio as trained weights depend on it.
#pragma once

#include <cmath>

#include "core/shader_types.hpp"

namespace vernier {

// The mean over both axes: -1 at ratio 1, and 0 at ratio 2.
inline float octaves_above_double(vec2 ratio) { return 0.5F * std::log2(ratio.x * ratio.y) - 1.0F; }

}  // namespace vernier
