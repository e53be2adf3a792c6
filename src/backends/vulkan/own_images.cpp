#include "backends/vulkan/own_images.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "backends/vulkan/memory.hpp"
#include "core/error.hpp"

namespace vernier::vulkan {
namespace {

void name_image(const Device& device, VkImage image, const char* name) {
    if (!device.has_debug_utils()) {
        return;
    }
    std::array<char, 64> full_name{};
    std::snprintf(full_name.data(), full_name.size(), "vernier %s", name);
    const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = VK_OBJECT_TYPE_IMAGE,
                                             .objectHandle = std::bit_cast<uint64_t>(image),
                                             .pObjectName = full_name.data()};
    device.vk().vkSetDebugUtilsObjectNameEXT(device.handle(), &info);
}

}  // namespace

vnr_result OwnImages::create(const Device& device, const Setup& setup) {
    return copies_.create(device, setup, [&](Copy& copy, const ImageUse& use, vnr_size size) {
        return create_copy(device, copy, use, size);
    });
}

vnr_result OwnImages::create_copy(const Device& device, Copy& copy, const ImageUse& use, vnr_size size) {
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
    name_image(device, copy.image.get(), use.image->name);

    VkMemoryRequirements needs{};
    device.vk().vkGetImageMemoryRequirements(device.handle(), copy.image.get(), &needs);
    VkMemoryRequirements& block = block_of(*use.image).needs;
    copy.offset = round_up(block.size, needs.alignment);
    block = {copy.offset + needs.size, std::max(block.alignment, needs.alignment),
             block.memoryTypeBits & needs.memoryTypeBits};
    return VNR_OK;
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
    return copy == nullptr ? BoundImage{} : BoundImage{&copy->tracked, copy->view.get()};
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
