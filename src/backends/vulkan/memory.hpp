// Device memory: choosing a type, and checking what the host supplies.
#pragma once

#include "backends/vulkan/owned.hpp"
#include "core/heap.hpp"

namespace vernier::vulkan {

// Takes a device-local type if one has room, else any with the `required` properties.
vnr_result allocate_memory(const Device& device, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                           OwnedMemory& memory);

vnr_result check_host_memory(const vnr_vk_memory& supplied, const VkMemoryRequirements& needs, const char* field);

}  // namespace vernier::vulkan
