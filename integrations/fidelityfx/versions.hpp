// The versions of each effect that a game can choose among. Those of upscaling are our temporal upscalers.
#pragma once

#include <span>

#include "effect.hpp"

namespace vernier::ffx {

// Of the effect that a descriptor's type belongs to. The first is the default.
std::span<const Version> versions_of(uint64_t type);

// Heeds a ChooseVersion in the chain. Null if there is no such version.
const Version* version_for(const Header& desc);

}  // namespace vernier::ffx
