// The techniques that were built in, which techniques/registry.cmake lists, and users' upscalers.
#pragma once

#include <span>

#include "core/technique.hpp"

namespace vernier {

std::span<const Technique* const> built_in_upscalers();

// For the rest of the process. Fails if its id is taken, or there is no room.
vnr_result add_upscaler(const Technique& technique);

// The technique behind a public handle, or the default for null. Null if the handle is not one of ours.
const Technique* technique_of(const vnr_upscaler* upscaler);

// The same, with an error for a foreign handle.
vnr_result find_technique(const vnr_upscaler* upscaler, const Technique*& technique);

// The technique that makes camera motion, a reactive mask or generated frames. Fails if the build left it out.
vnr_result find_helper(Product product, const Technique*& technique);

}  // namespace vernier
