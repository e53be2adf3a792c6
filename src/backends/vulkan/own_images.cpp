#include "backends/vulkan/own_images.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "backends/vulkan/memory.hpp"
#include "core/error.hpp"

namespace vernier::vulkan {
namespace {

void name_object(const Device& device, VkObjectType type, uint64_t handle, const char* name) {
    if (!device.has_debug_utils()) {
        return;
    }
    std::array<char, 64> full_name{};
    std::snprintf(full_name.data(), full_name.size(), "vernier %s", name);
    const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = type,
                                             .objectHandle = handle,
                                             .pObjectName = full_name.data()};
    device.vk().vkSetDebugUtilsObjectNameEXT(device.handle(), &info);
}

}  // namespace

vnr_result OwnImages::create(const Device& device, const Setup& setup) {
    return copies_.create(device, setup, [&](Copy& copy, const ImageUse& use, vnr_size size) {
        return use.image->is_buffer() ? create_buffer(device, copy, setup.capacity().bytes_of(*use.image))
                                      : create_image(device, copy, use, size);
    });
}

vnr_result OwnImages::create_image(const Device& device, Copy& copy, const ImageUse& use, vnr_size size) {
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = to_vulkan(use.image->format),
                                 .extent = {size.width, size.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .tiling = VK_IMAGE_TILING_OPTIMAL,
                                 .usage = usage_flags(use)};
    VNR_TRY(copy.image.create(device, info, "create an image"));
    copy.tracked.image = copy.image.get();
    name_object(device, VK_OBJECT_TYPE_IMAGE, std::bit_cast<uint64_t>(copy.image.get()), use.image->name);

    VkMemoryRequirements needs{};
    device.vk().vkGetImageMemoryRequirements(device.handle(), copy.image.get(), &needs);
    place(copy, needs);
    return VNR_OK;
}

vnr_result OwnImages::create_buffer(const Device& device, Copy& copy, VkDeviceSize bytes) {
    VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    if (copy.spec == &kWeights) {
        info.usage |= VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    }
    VNR_TRY(copy.buffer.create(device, info, "create a buffer"));
    name_object(device, VK_OBJECT_TYPE_BUFFER, std::bit_cast<uint64_t>(copy.buffer.get()), copy.spec->name);

    VkMemoryRequirements needs{};
    device.vk().vkGetBufferMemoryRequirements(device.handle(), copy.buffer.get(), &needs);
    // A buffer must share no page with an image, of ours or of the host's.
    needs.alignment = std::max(needs.alignment, device.limits().bufferImageGranularity);
    needs.size = round_up(needs.size, needs.alignment);
    place(copy, needs);
    return VNR_OK;
}

void OwnImages::place(Copy& copy, const VkMemoryRequirements& needs) {
    VkMemoryRequirements& block = block_of(*copy.spec).needs;
    copy.offset = round_up(block.size, needs.alignment);
    block = {copy.offset + needs.size, std::max(block.alignment, needs.alignment),
             block.memoryTypeBits & needs.memoryTypeBits};
}

vnr_result OwnImages::bind_memory(const Device& device, const vnr_vk_context_desc& desc) {
    VNR_TRY(bind_block(device, persistent_, desc.persistent_memory, "persistent_memory"));
    return bind_block(device, scratch_, desc.scratch_memory, "scratch_memory");
}

vnr_result OwnImages::bind_block(const Device& device, Block& block, vnr_vk_memory supplied, const char* field) {
    if (block.needs.size == 0) {
        return VNR_OK;
    }
    if (supplied.memory != VK_NULL_HANDLE) {
        VNR_TRY(check_host_memory(supplied, block.needs, field));
    } else {
        VNR_TRY(allocate_memory(device, block.needs, 0, block.memory));
        supplied = {.memory = block.memory.get()};
    }
    for (Copy& copy : copies_.all()) {
        if (&block_of(*copy.spec) != &block) {
            continue;
        }
        if (copy.spec->is_buffer()) {
            VNR_TRY(check_call(device.vk().vkBindBufferMemory(device.handle(), copy.buffer.get(), supplied.memory,
                                                              supplied.offset + copy.offset),
                               "bind a buffer's memory"));
            continue;
        }
        VNR_TRY(check_call(device.vk().vkBindImageMemory(device.handle(), copy.image.get(), supplied.memory,
                                                         supplied.offset + copy.offset),
                           "bind an image's memory"));
        const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = copy.image.get(),
                                         .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                         .format = to_vulkan(copy.spec->format),
                                         .subresourceRange = copy.tracked.range};
        VNR_TRY(copy.view.create(device, info, "create an image view"));
    }
    return VNR_OK;
}

BoundImage OwnImages::find(const Binding& binding, uint32_t parity) {
    Copy* copy = copies_.find(binding, parity);
    return copy == nullptr ? BoundImage{} : BoundImage{&copy->tracked, copy->view.get(), copy->buffer.get()};
}

void OwnImages::begin_frame(bool reset) {
    const bool scratch_is_shared = scratch_.memory.get() == VK_NULL_HANDLE;
    for (Copy& copy : copies_.all()) {
        if (reset || (scratch_is_shared && copy.spec->lifetime == Lifetime::kScratch)) {
            copy.tracked.state = any_work(VK_IMAGE_LAYOUT_UNDEFINED);
        }
    }
}

}  // namespace vernier::vulkan
