// The techniques that were built in; techniques/registry.cmake lists the upscalers.
#pragma once

#include <span>

#include "core/technique.hpp"

namespace vernier {

namespace camera_motion {
extern const Technique kTechnique;
}

namespace reactive_mask {
extern const Technique kTechnique;
}

std::span<const Technique* const> registered_upscalers();

// The technique behind a public handle, or the default for null. Null if the handle is not one of ours.
const Technique* technique_of(const vnr_upscaler* upscaler);

// The same, with an error for a foreign handle.
vnr_result find_technique(const vnr_upscaler* upscaler, const Technique*& technique);

}  // namespace vernier
