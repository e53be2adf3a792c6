// Memory, buffers, images and views.
#include <bit>

#include "layer/tracking/hooks.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice handle, const VkMemoryAllocateInfo* info,
                                               const VkAllocationCallbacks* allocator, VkDeviceMemory* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkAllocateMemory(handle, info, allocator, made);
    if (result != VK_SUCCESS) return result;
    auto memory = std::make_shared<Memory>();
    memory->handle = *made;
    memory->size = info->allocationSize;
    memory->host_visible =
        (device.memory.memoryTypes[info->memoryTypeIndex].propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0;
    device.records->memories.add(*made, std::move(memory));
    return result;
}

VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice handle, VkDeviceMemory freed, const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    if (const auto memory = device.records->memories.remove(freed)) {
        const std::scoped_lock lock(memory->mutex);
        memory->handle = VK_NULL_HANDLE;
        memory->mapped = nullptr;
    }
    device.vk.vkFreeMemory(handle, freed, allocator);
}

// Under the memory's lock, since Device::read maps for a moment what the game has not mapped. `data` is null to unmap.
template <typename Call>
VkResult change_mapping(const Device& device, const MemoryMapInfo& info, void** data, const Call& call) {
    const auto memory = device.records->memories.find(info.memory);
    if (!memory) return call();
    const std::scoped_lock lock(memory->mutex);
    const VkResult result = call();
    if (result != VK_SUCCESS) return result;
    memory->mapped = nullptr;
    if (data != nullptr) {
        memory->mapped = static_cast<std::byte*>(*data);
        memory->mapped_offset = info.offset;
        memory->mapped_size = std::min(info.size, memory->size - info.offset);
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL map_memory(VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset,
                                          VkDeviceSize size, VkMemoryMapFlags flags, void** data) {
    const Device& device = device_of(handle);
    return change_mapping(device, {.memory = memory, .offset = offset, .size = size}, data,
                          [&] { return device.vk.vkMapMemory(handle, memory, offset, size, flags, data); });
}

VKAPI_ATTR VkResult VKAPI_CALL map_memory2(VkDevice handle, const MemoryMapInfo* info, void** data) {
    const Device& device = device_of(handle);
    return change_mapping(device, *info, data, [&] { return device.vk.vkMapMemory2(handle, info, data); });
}

VKAPI_ATTR void VKAPI_CALL unmap_memory(VkDevice handle, VkDeviceMemory memory) {
    const Device& device = device_of(handle);
    change_mapping(device, {.memory = memory}, nullptr, [&] {
        device.vk.vkUnmapMemory(handle, memory);
        return VK_SUCCESS;
    });
}

VKAPI_ATTR VkResult VKAPI_CALL unmap_memory2(VkDevice handle, const MemoryMapInfo* info) {
    const Device& device = device_of(handle);
    return change_mapping(device, {.memory = info->memory}, nullptr,
                          [&] { return device.vk.vkUnmapMemory2(handle, info); });
}

// A struct in the chain may share the memory with another process, or replace `usage`.
VkBufferCreateInfo widened(VkBufferCreateInfo info) {
    constexpr VkBufferUsageFlags kConstants = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    if ((info.usage & kConstants) != 0 && info.pNext == nullptr && (info.flags & VK_BUFFER_CREATE_PROTECTED_BIT) == 0)
        info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    return info;
}

VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice handle, const VkBufferCreateInfo* given,
                                             const VkAllocationCallbacks* allocator, VkBuffer* made) {
    const Device& device = device_of(handle);
    const VkBufferCreateInfo info = widened(*given);
    const VkResult result = device.vk.vkCreateBuffer(handle, &info, allocator, made);
    if (result != VK_SUCCESS) return result;
    auto buffer = std::make_shared<Buffer>();
    buffer->handle = *made;
    buffer->id = ++device.records->buffer_count;
    buffer->size = info.size;
    buffer->usage = info.usage;
    device.records->buffers.add(*made, std::move(buffer));
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_buffer(VkDevice handle, VkBuffer destroyed, const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    if (const auto buffer = device.records->buffers.remove(destroyed)) buffer->destroyed = true;
    device.vk.vkDestroyBuffer(handle, destroyed, allocator);
}

VKAPI_ATTR void VKAPI_CALL get_buffer_requirements(VkDevice handle, const VkDeviceBufferMemoryRequirements* given,
                                                   VkMemoryRequirements2* requirements) {
    const VkBufferCreateInfo info = widened(*given->pCreateInfo);
    VkDeviceBufferMemoryRequirements query = *given;
    query.pCreateInfo = &info;
    device_of(handle).vk.vkGetDeviceBufferMemoryRequirements(handle, &query, requirements);
}

void note_binding(const Device& device, VkBuffer handle, VkDeviceMemory memory, VkDeviceSize offset) {
    if (const auto buffer = device.records->buffers.find(handle)) {
        buffer->memory = device.records->memories.find(memory);
        buffer->memory_offset = offset;
    }
}

VKAPI_ATTR VkResult VKAPI_CALL bind_buffer(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory,
                                           VkDeviceSize offset) {
    const Device& device = device_of(handle);
    note_binding(device, buffer, memory, offset);
    return device.vk.vkBindBufferMemory(handle, buffer, memory, offset);
}

VKAPI_ATTR VkResult VKAPI_CALL bind_buffers(VkDevice handle, uint32_t count, const VkBindBufferMemoryInfo* infos) {
    const Device& device = device_of(handle);
    for (const VkBindBufferMemoryInfo& info : std::span(infos, count))
        note_binding(device, info.buffer, info.memory, info.memoryOffset);
    return device.vk.vkBindBufferMemory2(handle, count, infos);
}

bool may_widen(const VkImageCreateInfo& info) {
    constexpr VkImageUsageFlags kWritten =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    constexpr VkImageCreateFlags kHarmless = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
                                             VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT |
                                             VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    const auto* link = static_cast<const VkBaseInStructure*>(info.pNext);
    const bool plain_chain =
        link == nullptr || (link->sType == VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO && link->pNext == nullptr);
    return (info.usage & kWritten) != 0 && (info.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) == 0 &&
           (info.flags & ~kHarmless) == 0 && info.tiling == VK_IMAGE_TILING_OPTIMAL &&
           info.samples == VK_SAMPLE_COUNT_1_BIT && plain_chain;
}

VkImageCreateInfo widened(const Device& device, VkImageCreateInfo info) {
    if (!device.has_vulkan_1_1() || !may_widen(info)) return info;
    const VkImageUsageFlags usage = info.usage | wanted_usage(device);
    VkImageFormatProperties limits{};
    if (device.instance->vk.vkGetPhysicalDeviceImageFormatProperties(
            device.physical, info.format, info.imageType, info.tiling, usage, info.flags, &limits) == VK_SUCCESS) {
        info.usage = usage;
    }
    return info;
}

VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice handle, const VkImageCreateInfo* given,
                                            const VkAllocationCallbacks* allocator, VkImage* made) {
    const Device& device = device_of(handle);
    const VkImageCreateInfo info = widened(device, *given);
    const VkResult result = device.vk.vkCreateImage(handle, &info, allocator, made);
    if (result == VK_SUCCESS) add_image(device, *made, info, given->usage, false);
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_image(VkDevice handle, VkImage image, const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    remove_image(device, image);
    device.vk.vkDestroyImage(handle, image, allocator);
}

VKAPI_ATTR void VKAPI_CALL get_image_requirements(VkDevice handle, const VkDeviceImageMemoryRequirements* given,
                                                  VkMemoryRequirements2* requirements) {
    const Device& device = device_of(handle);
    const VkImageCreateInfo info = widened(device, *given->pCreateInfo);
    VkDeviceImageMemoryRequirements query = *given;
    query.pCreateInfo = &info;
    device.vk.vkGetDeviceImageMemoryRequirements(handle, &query, requirements);
}

VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice handle, const VkImageViewCreateInfo* given,
                                           const VkAllocationCallbacks* allocator, VkImageView* made) {
    const Device& device = device_of(handle);
    const auto image = device.records->images.find(given->image);
    if (!image) return device.vk.vkCreateImageView(handle, given, allocator, made);

    // An imageless framebuffer states the usage of its views, and must still be right.
    VkImageViewCreateInfo info = *given;
    const VkImageViewUsageCreateInfo usage{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info.pNext,
                                           image->game_usage};
    if (image->usage != image->game_usage && find_in_chain<void>(info.pNext, usage.sType) == nullptr)
        info.pNext = &usage;
    const VkResult result = device.vk.vkCreateImageView(handle, &info, allocator, made);
    if (result != VK_SUCCESS) return result;
    device.records->views.add(
        *made, std::make_shared<ImageView>(ImageView{*made, image, info.format, info.subresourceRange.baseMipLevel,
                                                     info.subresourceRange.baseArrayLayer}));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_sampler(VkDevice handle, const VkSamplerCreateInfo* info,
                                              const VkAllocationCallbacks* allocator, VkSampler* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreateSampler(handle, info, allocator, made);
    if (result == VK_SUCCESS && device.has_profile && info->pNext == nullptr)
        device.records->samplers.add(*made, std::make_shared<VkSamplerCreateInfo>(*info));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL set_object_name(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
    const Device& device = device_of(handle);
    if (info->objectType == VK_OBJECT_TYPE_IMAGE && info->pObjectName != nullptr) {
        if (const auto image = device.records->images.find(std::bit_cast<VkImage>(info->objectHandle)))
            device.records->image_names.add(image->id, std::make_shared<std::string>(info->pObjectName));
    }
    return device.vk.vkSetDebugUtilsObjectNameEXT(handle, info);
}

}  // namespace

VkImageUsageFlags wanted_usage(const Device& device) {
    return VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
           (device.has_profile ? VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT : 0);
}

void add_image(const Device& device, VkImage handle, const VkImageCreateInfo& info, VkImageUsageFlags game_usage,
               bool presentable) {
    auto image = std::make_shared<Image>();
    image->handle = handle;
    image->id = ++device.records->image_count;
    image->type = info.imageType;
    image->format = info.format;
    image->extent = info.extent;
    image->levels = info.mipLevels;
    image->layers = info.arrayLayers;
    image->samples = info.samples;
    image->game_usage = game_usage;
    image->usage = info.usage;
    image->presentable = presentable;
    image->is_cube = (info.flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) != 0;
    device.records->images.add(handle, std::move(image));
}

void remove_image(const Device& device, VkImage handle) {
    if (const auto image = device.records->images.remove(handle)) {
        image->destroyed = true;
        device.records->image_names.remove(image->id);
    }
}

Hooks resource_hooks() {
    return {
        VNR_HOOK(vkAllocateMemory, allocate_memory),
        VNR_HOOK(vkFreeMemory, free_memory),
        VNR_HOOK(vkMapMemory, map_memory),
        VNR_HOOK(vkMapMemory2, map_memory2),
        VNR_HOOK(vkUnmapMemory, unmap_memory),
        VNR_HOOK(vkUnmapMemory2, unmap_memory2),
        VNR_HOOK(vkCreateBuffer, create_buffer),
        VNR_HOOK(vkDestroyBuffer, destroy_buffer),
        VNR_HOOK(vkGetDeviceBufferMemoryRequirements, get_buffer_requirements),
        VNR_HOOK(vkBindBufferMemory, bind_buffer),
        VNR_HOOK(vkBindBufferMemory2, bind_buffers),
        VNR_HOOK(vkCreateImage, create_image),
        VNR_HOOK(vkDestroyImage, destroy_image),
        VNR_HOOK(vkGetDeviceImageMemoryRequirements, get_image_requirements),
        VNR_HOOK(vkCreateImageView, create_view),
        VNR_FORGETTING_HOOK(vkDestroyImageView, views),
        VNR_HOOK(vkCreateSampler, create_sampler),
        VNR_FORGETTING_HOOK(vkDestroySampler, samplers),
        VNR_HOOK(vkSetDebugUtilsObjectNameEXT, set_object_name),
    };
}

}  // namespace vernier::layer
