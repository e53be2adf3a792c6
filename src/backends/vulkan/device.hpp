// The host's device, and what it can do. Nothing here changes after init().
#pragma once

#include <array>

#include "backends/vulkan/formats.hpp"
#include "backends/vulkan/functions.hpp"
#include "core/handles.hpp"
#include "core/image_checks.hpp"

namespace vernier::vulkan {

class Device final : public vnr_device {
public:
    static constexpr Backend kBackend = Backend::kVulkan;

    explicit Device(const vnr_vk_device_desc& desc) : vnr_device(kBackend, desc.callbacks), desc_(desc) {}
    vnr_result init();

    [[nodiscard]] bool supports(const Technique& technique, vnr_stage stage) const override;
    // Whether the technique's own images, buffers and work groups suit the device.
    vnr_result check_support(const Setup& setup) const;
    [[nodiscard]] FormatSupport support(const FormatInfo& format) const;
    [[nodiscard]] vnr_size largest_image(const ImageUse& use) const;
    // Null if there is no such family.
    [[nodiscard]] const VkQueueFamilyProperties* queue_family(uint32_t index) const;

    [[nodiscard]] const Functions& vk() const { return functions_; }
    [[nodiscard]] const vnr_vk_device_desc& desc() const { return desc_; }
    [[nodiscard]] VkDevice handle() const { return desc_.device; }
    [[nodiscard]] const VkAllocationCallbacks* allocator() const { return desc_.vk_allocator; }
    [[nodiscard]] VkPipelineCache pipeline_cache() const { return desc_.pipeline_cache; }
    [[nodiscard]] bool has_debug_utils() const { return desc_.debug_utils; }
    [[nodiscard]] bool has_float16() const { return desc_.shader_float16; }
    // Null unless the host has enabled them.
    [[nodiscard]] const MatrixShapes* matrices() const { return desc_.cooperative_matrix ? &matrices_ : nullptr; }
    [[nodiscard]] DotProducts dot_products() const { return dot_products_; }
    [[nodiscard]] const VkPhysicalDeviceFeatures& enabled_features() const { return enabled_features_; }
    [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
    [[nodiscard]] const VkPhysicalDeviceMemoryProperties& memory_properties() const { return memory_properties_; }

private:
    static constexpr uint32_t kMaxQueueFamilies = 16;

    [[nodiscard]] DotProducts find_dot_products() const;
    vnr_result find_matrix_shapes();
    vnr_result check_limits(const Technique& technique, const Pass& pass, const Variant& variant) const;

    vnr_vk_device_desc desc_;
    Functions functions_;
    MatrixShapes matrices_;
    DotProducts dot_products_ = DotProducts::kNone;
    VkPhysicalDeviceFeatures enabled_features_{};
    VkPhysicalDeviceProperties properties_{};
    VkPhysicalDeviceMemoryProperties memory_properties_{};
    std::array<VkFormatFeatureFlags, kFormatCount> format_features_{};
    std::array<VkQueueFamilyProperties, kMaxQueueFamilies> queue_families_{};
    uint32_t queue_family_count_ = kMaxQueueFamilies;
};

}  // namespace vernier::vulkan
