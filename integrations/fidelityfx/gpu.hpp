// The game's device, of which the API gives no instance, no queue and no list of features.
#pragma once

#include <vector>

#include "backends/vulkan/owned.hpp"
#include "core/error.hpp"
#include "vendor/ffx/abi.hpp"
#include "vendor/loader.hpp"
#include "vernier/vernier.hpp"

namespace vernier::ffx {

// One of the drop-in's own images.
struct OwnImage {
    vulkan::OwnedMemory memory;
    vulkan::OwnedImage image;
    vulkan::OwnedImageView view;  // only with storage usage
    VkFormat format = VK_FORMAT_UNDEFINED;
    vnr_size size{};
    VkDeviceSize bytes = 0;

    // It rests in VK_IMAGE_LAYOUT_GENERAL, once it has been written.
    [[nodiscard]] vnr_vk_image to_read() const;
    [[nodiscard]] vnr_vk_image to_overwrite() const;
};

class Gpu {
public:
    Gpu() = default;
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    vnr_result init(const VulkanBackend& backend, const vnr_callbacks& callbacks);

    [[nodiscard]] const vulkan::Device& device() const { return static_cast<const vulkan::Device&>(*device_); }
    [[nodiscard]] vnr_vk_context_desc context_desc(VkFormat output_format) const;
    [[nodiscard]] const vnr_vk_device_desc& desc() const { return desc_; }

    struct ImageUse {
        VkImageUsageFlags usage;
        VkImageCreateFlags flags;
        bool is_shared;  // among the game's queue families
    };
    static constexpr ImageUse kCopyUse{VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT, 0, true};
    vnr_result create_image(VkFormat format, vnr_size size, OwnImage& image, const ImageUse& use = kCopyUse) const;

private:
    PFN_vkGetDeviceProcAddr get_device_proc_addr_ = nullptr;
    VkPhysicalDeviceFeatures features_{};
    vnr_vk_device_desc desc_{};
    UniqueDevice device_;
    std::vector<uint32_t> compute_families_;
};

// The same bits without the sRGB curve, which a storage image cannot have.
VkFormat without_srgb(VkFormat format);
bool is_float(VkFormat format);
// One that loses nothing of a picture in `format`, and that a shader can store to with no optional feature.
VkFormat format_for_copy(VkFormat format);

}  // namespace vernier::ffx
