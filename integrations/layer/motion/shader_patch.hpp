// The one change that object motion makes to a game's shaders.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace vernier::layer {

// The module, with each vertex entry point's position sent to transform feedback buffer 0, 16 bytes a vertex. No
// instruction of a function changes. Empty if it has no such entry point that writes a position, or has transform
// feedback of its own. Throws if SPIRV-Tools cannot read the module, or finds the result invalid.
std::vector<uint32_t> with_position_feedback(std::span<const uint32_t> words);

}  // namespace vernier::layer
