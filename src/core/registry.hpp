// The techniques that were built in, of which techniques/registry.cmake lists the upscalers, and users' upscalers.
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

std::span<const Technique* const> built_in_upscalers();

// For the rest of the process. Fails if its id is taken, or there is no room.
vnr_result add_upscaler(const Technique& technique);

// The technique behind a public handle, or the default for null. Null if the handle is not one of ours.
const Technique* technique_of(const vnr_upscaler* upscaler);

// The same, with an error for a foreign handle.
vnr_result find_technique(const vnr_upscaler* upscaler, const Technique*& technique);

}  // namespace vernier
