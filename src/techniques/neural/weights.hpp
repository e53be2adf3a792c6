// The weights of `neural`, between their file and its shaders.
#pragma once

#include "core/network.hpp"
#include "core/shader_types.hpp"

namespace vernier::neural {

extern const Network kNetwork;

// For a Grid.
vec2 kernel_shape(const Weights& weights);

}  // namespace vernier::neural
