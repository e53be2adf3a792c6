// The weights of `neural`, between their file and its shaders.
#pragma once

#include "core/network.hpp"
#include "core/shader_types.hpp"

namespace vernier::neural {

extern const Network kNetwork;

// The first four numbers of a Grid.
vec4 history_taps(const Weights& weights);

}  // namespace vernier::neural
