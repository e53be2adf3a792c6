#include "backends/vulkan/barriers.hpp"

#include <utility>

namespace vernier::vulkan {
namespace {

// Any other access is taken for a write, which is safe for those of later extensions.
constexpr VkAccessFlags kReads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_INPUT_ATTACHMENT_READ_BIT |
                                 VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                                 VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT;

// A read needs no barrier after a read that already waited, in the same stages, for whatever wrote the image.
bool covers(const vnr_vk_state& current, const vnr_vk_state& wanted) {
    return current.layout == wanted.layout && (current.access & ~kReads) == 0 &&
           (wanted.access & ~current.access) == 0 && (wanted.stages & ~current.stages) == 0;
}

}  // namespace

vnr_vk_state sampled_state(vnr_stage stage, VkImageLayout current_layout) {
    const bool readable =
        current_layout == VK_IMAGE_LAYOUT_GENERAL || current_layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
    return {readable ? current_layout : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
            stage == VNR_STAGE_FRAGMENT ? VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            VK_ACCESS_SHADER_READ_BIT};
}

vnr_vk_state target_state(vnr_stage stage, bool keeps_alpha) {
    if (stage == VNR_STAGE_FRAGMENT) {
        return {VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    }
    const VkAccessFlags read = keeps_alpha ? VK_ACCESS_SHADER_READ_BIT : 0;
    return {VK_IMAGE_LAYOUT_GENERAL, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT | read};
}

vnr_vk_state buffer_state(bool written) {
    return {VK_IMAGE_LAYOUT_GENERAL, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            written ? VK_ACCESS_SHADER_WRITE_BIT : VK_ACCESS_SHADER_READ_BIT};
}

VkImageUsageFlags usage_flags(const ImageUse& use) {
    VkImageUsageFlags flags = 0;
    flags |= use.sampled ? VK_IMAGE_USAGE_SAMPLED_BIT : 0;
    flags |= use.drawn ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0;
    flags |= use.stored ? VK_IMAGE_USAGE_STORAGE_BIT : 0;
    flags |= use.read_back ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT : 0;
    return flags;
}

void Barriers::add(TrackedImage& image, const vnr_vk_state& wanted) {
    if (covers(image.state, wanted)) {
        return;
    }
    source_stages_ |= image.state.stages;
    destination_stages_ |= wanted.stages;
    if (image.image == VK_NULL_HANDLE) {
        memory_.srcAccessMask |= std::exchange(image.state, wanted).access;
        memory_.dstAccessMask |= wanted.access;
        return;
    }
    barriers_[count_++] = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                           .srcAccessMask = image.state.access,
                           .dstAccessMask = wanted.access,
                           .oldLayout = image.state.layout,
                           .newLayout = wanted.layout,
                           .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                           .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                           .image = image.image,
                           .subresourceRange = image.range};
    // An image barrier orders that image's writes alone, and the memory may last have been written through another.
    if (image.state.layout == VK_IMAGE_LAYOUT_UNDEFINED && (image.state.access & VK_ACCESS_MEMORY_WRITE_BIT) != 0) {
        memory_.srcAccessMask |= VK_ACCESS_MEMORY_WRITE_BIT;
        memory_.dstAccessMask |= wanted.access;
    }
    image.state = wanted;
}

void Barriers::record(const Device& device, VkCommandBuffer commands) const {
    if (count_ == 0 && memory_.dstAccessMask == 0) {
        return;
    }
    device.vk().vkCmdPipelineBarrier(commands, source_stages_, destination_stages_, 0,
                                     memory_.dstAccessMask != 0 ? 1 : 0, &memory_, 0, nullptr, count_,
                                     barriers_.data());
}

}  // namespace vernier::vulkan
