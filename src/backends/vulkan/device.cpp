#include "backends/vulkan/device.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace vernier::vulkan {

vnr_result Device::init() {
    VNR_TRY(functions_.load(desc_));
    vk().vkGetPhysicalDeviceProperties(desc_.physical_device, &properties_);
    if (properties_.apiVersion < VK_API_VERSION_1_1) {
        return fail(VNR_ERROR_UNSUPPORTED, "physical_device has Vulkan 1.0; Vernier needs 1.1.");
    }
    vk().vkGetPhysicalDeviceMemoryProperties(desc_.physical_device, &memory_properties_);
    vk().vkGetPhysicalDeviceQueueFamilyProperties(desc_.physical_device, &queue_family_count_, queue_families_.data());
    for (size_t index = 0; index < kFormatCount; ++index) {
        VkFormatProperties properties{};
        vk().vkGetPhysicalDeviceFormatProperties(desc_.physical_device, kFormats[index].format, &properties);
        format_features_[index] = properties.optimalTilingFeatures;
    }
    if (desc_.enabled_features != nullptr) {
        enabled_features_ = *desc_.enabled_features;
    }
    desc_.enabled_features = nullptr;  // the host need not keep it
    return VNR_OK;
}

bool Device::supports(const Technique& technique, vnr_stage stage) const {
    Setup setup;
    return setup.init({.display_size = {1, 1}, .options = {.stage = stage}}, &technique) == VNR_OK &&
           check_support(setup) == VNR_OK;
}

vnr_result Device::check_support(const Setup& setup) const {
    for (const ImageUse& use : setup.own_images()) {
        VNR_TRY(check_own_format(setup, use, support(*find_format(to_vulkan(use.image->format)))));
    }
    return check_work_groups(setup, {limits().maxComputeWorkGroupSize[0], limits().maxComputeWorkGroupSize[1]},
                             limits().maxComputeWorkGroupInvocations);
}

FormatSupport Device::support(const FormatInfo& format) const {
    const VkFormatFeatureFlags features = format_features_[static_cast<size_t>(&format - kFormats.data())];
    return {format.name,
            format.roles,
            {.sampled = (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0,
             .filtered = (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0,
             .drawn = (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) != 0,
             .stored = (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0}};
}

vnr_size Device::largest_image(const ImageUse& use) const {
    const uint32_t side = limits().maxImageDimension2D;
    if (!use.drawn) {
        return {side, side};
    }
    return {std::min(side, limits().maxFramebufferWidth), std::min(side, limits().maxFramebufferHeight)};
}

const VkQueueFamilyProperties* Device::queue_family(uint32_t index) const {
    return index < queue_family_count_ ? &queue_families_[index] : nullptr;
}

}  // namespace vernier::vulkan
