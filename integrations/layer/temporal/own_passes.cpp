#include "layer/temporal/own_passes.hpp"

#include <cstring>

#include "temporal_AlphaFloat.inc"
#include "temporal_AlphaHalf.inc"
#include "temporal_Inputs.inc"

namespace vernier::layer {
namespace {

constexpr uint32_t kPassBindings = 9, kSampledImages = 3;
constexpr VkExtent2D kPassGroup{16, 8};  // A large GPU cannot launch smaller ones fast enough.

VkDescriptorType type_of_binding(uint32_t binding) {
    if (binding == 0) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    return binding <= kSampledImages ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

}  // namespace

OwnPasses::Bindings::Bindings(const OwnPasses& passes)
    : passes_(passes),
      parameters_(passes.device_, sizeof(PassParameters), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT),
      pool_(passes.device_) {
    const Device& device = passes.device_;
    std::array<VkDescriptorPoolSize, kPassBindings> sizes{};
    for (uint32_t binding = 0; binding < kPassBindings; ++binding) sizes[binding] = {type_of_binding(binding), 1};
    pool_.create(device.vk.vkCreateDescriptorPool,
                 VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, kPassBindings,
                                            sizes.data()},
                 "create a descriptor pool");
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_.handle, 1,
                                           &passes.set_layout_.handle};
    check(device.vk.vkAllocateDescriptorSets(device.handle, &info, &set_), "allocate a descriptor set");
}

void OwnPasses::Bindings::set(const Views& views) const {
    const VkDescriptorBufferInfo block{parameters_.handle(), 0, VK_WHOLE_SIZE};
    std::array<VkDescriptorImageInfo, kPassBindings> images{};
    std::array<VkWriteDescriptorSet, kPassBindings> writes{};
    for (uint32_t binding = 0; binding < kPassBindings; ++binding) {
        images[binding] = {
            (binding == 1 ? passes_.linear_ : passes_.nearest_).handle,
            binding == 0 ? VK_NULL_HANDLE : views[binding - 1],
            binding <= kSampledImages ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL};
        writes[binding] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                           nullptr,
                           set_,
                           binding,
                           0,
                           1,
                           type_of_binding(binding),
                           &images[binding],
                           &block};
    }
    passes_.device_.vk.vkUpdateDescriptorSets(passes_.device_.handle, kPassBindings, writes.data(), 0, nullptr);
}

void OwnPasses::Bindings::write(const PassParameters& parameters) const {
    std::memcpy(parameters_.bytes().data(), &parameters, sizeof parameters);
}

OwnPasses::OwnPasses(const Device& device, VkFormat output_format)
    : device_(device),
      nearest_(device),
      linear_(device),
      set_layout_(device),
      layout_(device),
      inputs_(device),
      alpha_(device) {
    VkSamplerCreateInfo sampler{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    nearest_.create(device.vk.vkCreateSampler, sampler, "create a sampler");
    sampler.magFilter = sampler.minFilter = VK_FILTER_LINEAR;
    linear_.create(device.vk.vkCreateSampler, sampler, "create a sampler");

    std::array<VkDescriptorSetLayoutBinding, kPassBindings> bindings{};
    for (uint32_t binding = 0; binding < kPassBindings; ++binding) {
        bindings[binding] = {binding, type_of_binding(binding), 1, VK_SHADER_STAGE_COMPUTE_BIT};
    }
    set_layout_.create(device.vk.vkCreateDescriptorSetLayout,
                       VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                       kPassBindings, bindings.data()},
                       "create a descriptor set layout");
    layout_.create(
        device.vk.vkCreatePipelineLayout,
        VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_.handle},
        "create a pipeline layout");
    using Words = std::span<const uint32_t>;
    build_compute(inputs_, layout_.handle, kTemporalInputs);
    build_compute(
        alpha_, layout_.handle,
        output_format == VK_FORMAT_R16G16B16A16_SFLOAT ? Words(kTemporalAlphaHalf) : Words(kTemporalAlphaFloat));
}

void OwnPasses::dispatch(const CommandBuffer& commands, const OwnedPipeline& pipeline, const Bindings& bindings,
                         VkExtent2D size) const {
    const auto groups = [](uint32_t side, uint32_t group) { return (side + group - 1) / group; };
    full_barrier(device_, commands.handle);
    device_.vk.vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
    device_.vk.vkCmdBindDescriptorSets(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.handle, 0, 1,
                                       &bindings.set_, 0, nullptr);
    device_.vk.vkCmdDispatch(commands.handle, groups(size.width, kPassGroup.width),
                             groups(size.height, kPassGroup.height), 1);
    full_barrier(device_, commands.handle);
}

}  // namespace vernier::layer
