// The controller's presets, and the checks of its descriptor.
#pragma once

#include "vernier/dynamic_resolution.h"

namespace vernier::control {

// Checks `desc`, and copies it to `options` with every default filled in.
vnr_result read_options(const vnr_controller_desc* desc, vnr_controller_desc& options);

}  // namespace vernier::control
