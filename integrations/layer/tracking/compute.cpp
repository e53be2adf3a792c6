#include "layer/tracking/compute.hpp"

namespace vernier::layer {

ComputeLayout::ComputeLayout(const Device& device, std::span<const VkDescriptorType> types)
    : device_(device), types_(types), set_layout_(device), pipeline_layout_(device) {
    const auto count = static_cast<uint32_t>(types.size());
    std::vector<VkDescriptorSetLayoutBinding> bindings(count);
    for (uint32_t binding = 0; binding < count; ++binding)
        bindings[binding] = {binding, types[binding], 1, VK_SHADER_STAGE_COMPUTE_BIT};
    set_layout_.create(device.vk.vkCreateDescriptorSetLayout,
                       VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                       count, bindings.data()},
                       "create a descriptor set layout");
    pipeline_layout_.create(
        device.vk.vkCreatePipelineLayout,
        VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_.handle},
        "create a pipeline layout");
}

void ComputeLayout::build(OwnedPipeline& pipeline, std::span<const uint32_t> words,
                          const VkSpecializationInfo* constants) const {
    const OwnedShader shader(device_, words);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, shader.handle, "main", constants},
                                           .layout = pipeline_layout_.handle};
    check(device_.vk.vkCreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline.handle),
          "create a pipeline");
}

ComputeSet::ComputeSet(const ComputeLayout& layout) : layout_(layout), pool_(layout.device_) {
    const Device& device = layout.device_;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorType type : layout.types_) sizes.push_back({type, 1});
    pool_.create(device.vk.vkCreateDescriptorPool,
                 VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1,
                                            static_cast<uint32_t>(sizes.size()), sizes.data()},
                 "create a descriptor pool");
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_.handle, 1,
                                           &layout.set_layout_.handle};
    check(device.vk.vkAllocateDescriptorSets(device.handle, &info, &set_), "allocate a descriptor set");
}

void ComputeSet::write(std::span<const VkDescriptorBufferInfo> buffers,
                       std::span<const VkDescriptorImageInfo> images) const {
    const auto count = static_cast<uint32_t>(layout_.types_.size());
    std::vector<VkWriteDescriptorSet> writes(count);
    for (uint32_t binding = 0; binding < count; ++binding) {
        writes[binding] = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, binding, 0, 1, layout_.types_[binding]};
        if (binding < buffers.size()) {
            writes[binding].pBufferInfo = &buffers[binding];
        } else {
            writes[binding].pImageInfo = &images[binding - buffers.size()];
        }
    }
    layout_.device_.vk.vkUpdateDescriptorSets(layout_.device_.handle, count, writes.data(), 0, nullptr);
}

void ComputeSet::bind(VkCommandBuffer commands) const {
    layout_.device_.vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                               layout_.pipeline_layout_.handle, 0, 1, &set_, 0, nullptr);
}

}  // namespace vernier::layer
