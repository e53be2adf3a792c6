// The [constants] of a drafted profile, from the blocks that the frame analyzer saw bound to the scene's draws.
#pragma once

#include <cstddef>
#include <span>

#include "layer/profile/profile.hpp"

namespace vernier::layer {

struct ConstantsSample {
    uint32_t set = 0;
    uint32_t binding = 0;
    std::span<const std::byte> bytes;    // from the binding's start
    std::span<const std::byte> earlier;  // the same binding in an earlier frame, or empty
};

// `samples` are in the order of their draws. Nothing if none holds a camera. The flags are left for the caller.
std::optional<Profile::Constants> draft_constants(std::span<const ConstantsSample> samples, VkExtent2D scene_size);

}  // namespace vernier::layer
