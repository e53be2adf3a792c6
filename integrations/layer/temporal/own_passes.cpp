#include "layer/temporal/own_passes.hpp"

#include <cstring>

#include "temporal_AlphaFloat.inc"
#include "temporal_AlphaHalf.inc"
#include "temporal_Inputs.inc"

namespace vernier::layer {
namespace {

constexpr uint32_t kSampledImages = 3;
constexpr VkExtent2D kPassGroup{16, 8};  // A large GPU cannot launch smaller ones fast enough.
constexpr std::array kPassBindingTypes{
    VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,         VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,          VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,          VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};

}  // namespace

OwnPasses::Bindings::Bindings(const OwnPasses& passes)
    : passes_(passes),
      parameters_(passes.device_, sizeof(PassParameters), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT),
      set_(passes.layout_) {}

void OwnPasses::Bindings::set(const Views& views) const {
    const VkDescriptorBufferInfo block{parameters_.handle(), 0, VK_WHOLE_SIZE};
    std::array<VkDescriptorImageInfo, std::tuple_size_v<Views>> images{};
    for (size_t index = 0; index < images.size(); ++index) {
        images[index] = {(index == 0 ? passes_.linear_ : passes_.nearest_).handle, views[index],
                         index < kSampledImages ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL};
    }
    set_.write({&block, 1}, images);
}

void OwnPasses::Bindings::write(const PassParameters& parameters) const {
    std::memcpy(parameters_.bytes().data(), &parameters, sizeof parameters);
}

OwnPasses::OwnPasses(const Device& device, VkFormat output_format)
    : device_(device),
      nearest_(device),
      linear_(device),
      layout_(device, kPassBindingTypes),
      inputs_(device),
      alpha_(device) {
    VkSamplerCreateInfo sampler{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    nearest_.create(device.vk.vkCreateSampler, sampler, "create a sampler");
    sampler.magFilter = sampler.minFilter = VK_FILTER_LINEAR;
    linear_.create(device.vk.vkCreateSampler, sampler, "create a sampler");

    using Words = std::span<const uint32_t>;
    layout_.build(inputs_, kTemporalInputs);
    layout_.build(alpha_, output_format == VK_FORMAT_R16G16B16A16_SFLOAT ? Words(kTemporalAlphaHalf)
                                                                         : Words(kTemporalAlphaFloat));
}

void OwnPasses::dispatch(const CommandBuffer& commands, const OwnedPipeline& pipeline, const Bindings& bindings,
                         VkExtent2D size) const {
    const auto groups = [](uint32_t side, uint32_t group) { return (side + group - 1) / group; };
    full_barrier(device_, commands.handle);
    device_.vk.vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
    bindings.set_.bind(commands.handle);
    device_.vk.vkCmdDispatch(commands.handle, groups(size.width, kPassGroup.width),
                             groups(size.height, kPassGroup.height), 1);
    full_barrier(device_, commands.handle);
}

}  // namespace vernier::layer
