#pragma once

#include <stdexcept>

#include "gpu/commands.hpp"
#include "vernier/vulkan.h"

namespace vernier::tests {

// Device-local memory that a host lends to a context, with a buffer over all of it through which to spoil it.
class HostMemory {
public:
    HostMemory(const tools::gpu::Device& device, const VkMemoryRequirements& needs) : device_(device.handle()) {
        // An offset that is not zero shows whether it is honoured.
        const VkBufferCreateInfo buffer_info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                             .size = needs.alignment + needs.size + sizeof(uint32_t),
                                             .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
        require(vkCreateBuffer(device_, &buffer_info, nullptr, &buffer_));
        VkMemoryRequirements buffer_needs{};
        vkGetBufferMemoryRequirements(device_, buffer_, &buffer_needs);
        range = {.offset = needs.alignment,
                 .size = needs.size,
                 .type_index = device.memory_type(needs.memoryTypeBits & buffer_needs.memoryTypeBits, 0,
                                                  VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)};
        const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = buffer_needs.size,
                                        .memoryTypeIndex = range.type_index};
        require(vkAllocateMemory(device_, &info, nullptr, &range.memory));
        require(vkBindBufferMemory(device_, buffer_, range.memory, 0));
    }
    HostMemory(const HostMemory&) = delete;
    HostMemory& operator=(const HostMemory&) = delete;
    ~HostMemory() {
        vkDestroyBuffer(device_, buffer_, nullptr);
        vkFreeMemory(device_, range.memory, nullptr);
    }

    // It leaves the barrier that follows to the library. All ones is NaN in any floating-point format, and the largest
    // value in any other.
    void poison(VkCommandBuffer commands, uint32_t word = UINT32_MAX) const {
        tools::gpu::full_barrier(commands);
        vkCmdFillBuffer(commands, buffer_, 0, VK_WHOLE_SIZE, word);
    }

    vnr_vk_memory range{};

private:
    static void require(VkResult result) {
        if (result != VK_SUCCESS) {
            throw std::runtime_error("cannot allocate memory to lend");
        }
    }

    VkDevice device_;
    VkBuffer buffer_ = VK_NULL_HANDLE;
};

}  // namespace vernier::tests
