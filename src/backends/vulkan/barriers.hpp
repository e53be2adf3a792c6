// Derives barriers from what each image was last used for and what it is wanted for.
#pragma once

#include <array>

#include "backends/vulkan/device.hpp"

namespace vernier::vulkan {

// Waits for, or holds up, every other command.
constexpr vnr_vk_state any_work(VkImageLayout layout) {
    return {layout, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
}

// One level and layer of an image, the host's or our own, and its latest use. With a null image, one of our buffers.
struct TrackedImage {
    VkImage image = VK_NULL_HANDLE;
    VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vnr_vk_state state = any_work(VK_IMAGE_LAYOUT_UNDEFINED);
};

vnr_vk_state sampled_state(vnr_stage stage, VkImageLayout current_layout);
vnr_vk_state target_state(vnr_stage stage, bool keeps_alpha = false);
VkImageUsageFlags usage_flags(const ImageUse& use);

// Our buffers are always in VK_IMAGE_LAYOUT_GENERAL, so to speak.
vnr_vk_state buffer_state(bool written);

// Collects barriers, to record them as one command.
class Barriers {
public:
    void add(TrackedImage& image, const vnr_vk_state& wanted);
    void record(const Device& device, VkCommandBuffer commands) const;

private:
    std::array<VkImageMemoryBarrier, kMaxBindings> barriers_;
    uint32_t count_ = 0;
    VkMemoryBarrier memory_{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER};  // for buffers, and after aliases
    VkPipelineStageFlags source_stages_ = 0;
    VkPipelineStageFlags destination_stages_ = 0;
};

}  // namespace vernier::vulkan
