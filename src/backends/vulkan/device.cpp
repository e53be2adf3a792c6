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
    const char* id = setup.technique().info.id;
    for (const ImageUse& use : setup.own_images()) {
        const FormatInfo& format = *find_format(to_vulkan(use.image->format));
        if (const char* ability = missing_ability(format, use)) {
            return fail(VNR_ERROR_UNSUPPORTED, "With this options.stage, %s needs a device that can %s %s.", id,
                        ability, format.name);
        }
    }
    for (const Pass& pass : setup.technique().passes) {
        const vnr_size group = pass.group_size;
        const bool allowed = group.width * group.height <= limits().maxComputeWorkGroupInvocations &&
                             fits(group, {limits().maxComputeWorkGroupSize[0], limits().maxComputeWorkGroupSize[1]});
        if (setup.may_run(pass) && !allowed) {
            return fail(VNR_ERROR_UNSUPPORTED, "With this options.stage, %s needs work groups of %ux%u threads.", id,
                        group.width, group.height);
        }
    }
    return VNR_OK;
}

const char* Device::missing_ability(const FormatInfo& format, const ImageUse& use) const {
    const VkFormatFeatureFlags features = format_features_[static_cast<size_t>(&format - kFormats.data())];
    if (use.sampled && (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) == 0) {
        return "sample";
    }
    if (use.filtered && (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) == 0) {
        return "filter";
    }
    if (use.drawn && (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) == 0) {
        return "draw to";
    }
    if (use.stored && (features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) == 0) {
        return "store to";
    }
    return nullptr;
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
