// The GPU of the stand-in engine. C# calls this library; every call finishes its work, and a failure ends the process.
#pragma once

#include "gpu/commands.hpp"
#include "gpu/resources.hpp"

namespace vernier::tests {

namespace gpu = tools::gpu;

// Of every image, at all times.
inline constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_GENERAL;

const gpu::Device& device();

}  // namespace vernier::tests
