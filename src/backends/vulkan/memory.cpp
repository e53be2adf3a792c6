#include "backends/vulkan/memory.hpp"

#include <cinttypes>

#include "core/error.hpp"

namespace vernier::vulkan {

vnr_result allocate_memory(const Device& device, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                           OwnedMemory& memory) {
    const VkPhysicalDeviceMemoryProperties& properties = device.memory_properties();
    const auto first_type_with = [&](VkMemoryPropertyFlags flags) {
        uint32_t type = 0;
        while (type < properties.memoryTypeCount && ((needs.memoryTypeBits >> type & 1U) == 0 ||
                                                     (properties.memoryTypes[type].propertyFlags & flags) != flags)) {
            ++type;
        }
        return type;
    };
    const auto allocate_from = [&](uint32_t type) {
        const VkMemoryAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
        return memory.create(device, info, "allocate device memory");
    };

    const uint32_t local = first_type_with(required | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    const uint32_t any = first_type_with(required);
    if (any == properties.memoryTypeCount) {
        return fail(VNR_ERROR_UNSUPPORTED, "The device has no memory type that suits all of a context's images.");
    }
    if (local != any && local < properties.memoryTypeCount && allocate_from(local) == VNR_OK) {
        return VNR_OK;
    }
    return allocate_from(any);
}

vnr_result check_host_memory(const vnr_vk_memory& supplied, const VkMemoryRequirements& needs, const char* field) {
    if (supplied.size < needs.size) {
        return fail(VNR_ERROR_HOST_MEMORY, "%s.size is %" PRIu64 ", and %" PRIu64 " bytes are needed.", field,
                    supplied.size, needs.size);
    }
    if (supplied.offset % needs.alignment != 0) {
        return fail(VNR_ERROR_HOST_MEMORY, "%s.offset is not a multiple of %" PRIu64 ".", field, needs.alignment);
    }
    if (supplied.type_index >= VK_MAX_MEMORY_TYPES || (needs.memoryTypeBits >> supplied.type_index & 1U) == 0) {
        return fail(VNR_ERROR_HOST_MEMORY, "%s.type_index is %u, which is not among the types 0x%x.", field,
                    supplied.type_index, needs.memoryTypeBits);
    }
    return VNR_OK;
}

}  // namespace vernier::vulkan
