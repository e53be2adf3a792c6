// The layer's own compute passes, each of which has one descriptor set.
#pragma once

#include "layer/tracking/owned.hpp"

namespace vernier::layer {

// Binding N has the Nth type, and buffers come before images. `types` must outlive it.
class ComputeLayout {
public:
    ComputeLayout(const Device& device, std::span<const VkDescriptorType> types);

    void build(OwnedPipeline& pipeline, std::span<const uint32_t> words,
               const VkSpecializationInfo* constants = nullptr) const;

private:
    friend class ComputeSet;

    const Device& device_;
    std::span<const VkDescriptorType> types_;
    Owned<VkDescriptorSetLayout, &DeviceFunctions::vkDestroyDescriptorSetLayout> set_layout_;
    Owned<VkPipelineLayout, &DeviceFunctions::vkDestroyPipelineLayout> pipeline_layout_;
};

// In a pool of its own.
class ComputeSet {
public:
    explicit ComputeSet(const ComputeLayout& layout);

    // Every binding, in order.
    void write(std::span<const VkDescriptorBufferInfo> buffers, std::span<const VkDescriptorImageInfo> images) const;
    void bind(VkCommandBuffer commands) const;

private:
    const ComputeLayout& layout_;
    Owned<VkDescriptorPool, &DeviceFunctions::vkDestroyDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace vernier::layer
