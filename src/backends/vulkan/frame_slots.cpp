#include "backends/vulkan/frame_slots.hpp"

#include "backends/vulkan/memory.hpp"
#include "techniques/common/shared.h"

namespace vernier::vulkan {

vnr_result FrameSlots::create(const Device& device, const Technique& technique, std::span<const PassPipelines> passes,
                              uint32_t count) {
    constexpr size_t kVerdictBytes = 4;
    const size_t slot_bytes = technique.constant_bytes + (technique.ui_verdict == nullptr ? 0 : kVerdictBytes);
    const VkDeviceSize stride = round_up(slot_bytes, device.limits().minUniformBufferOffsetAlignment);
    VNR_TRY(slots_.create(device.callbacks, count));
    VNR_TRY(create_constants(device, stride, count));
    VNR_TRY(create_pool(device, technique, count));

    for (uint32_t slot = 0; slot < count; ++slot) {
        if (technique.ui_verdict != nullptr) {
            slots_[slot].ui_verdict = slots_[slot].constants + technique.constant_bytes;
            *slots_[slot].ui_verdict = {};
        }
        const VkDescriptorBufferInfo constants{constant_buffer_.get(), slot * stride, technique.constant_bytes};
        for (size_t pass = 0; pass < passes.size(); ++pass) {
            VkDescriptorSetLayout layout = passes[pass].set_layout();
            if (layout == VK_NULL_HANDLE) {
                continue;  // the context lacks its stage
            }
            VkDescriptorSet& set = slots_[slot].descriptor_sets[pass];
            const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                   .descriptorPool = pool_.get(),
                                                   .descriptorSetCount = 1,
                                                   .pSetLayouts = &layout};
            VNR_TRY(check_call(device.vk().vkAllocateDescriptorSets(device.handle(), &info, &set),
                               "allocate a descriptor set"));
            const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                             .dstSet = set,
                                             .dstBinding = VNR_CONSTANTS_BINDING,
                                             .descriptorCount = 1,
                                             .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                             .pBufferInfo = &constants};
            device.vk().vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
        }
    }
    return VNR_OK;
}

void FrameSlots::read_ui_verdict(const Device& device, VkCommandBuffer commands, VkImage verdict, uint32_t slot) const {
    const VkBufferImageCopy copy{
        .bufferOffset = static_cast<VkDeviceSize>(slots_[slot].ui_verdict - slots_[0].constants),
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {1, 1, 1}};
    device.vk().vkCmdCopyImageToBuffer(commands, verdict, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, constant_buffer_.get(),
                                       1, &copy);
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    device.vk().vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                     &to_host, 0, nullptr, 0, nullptr);
}

vnr_result FrameSlots::create_constants(const Device& device, VkDeviceSize stride, uint32_t count) {
    const Functions& vk = device.vk();
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = stride * count,
                                  .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VNR_TRY(constant_buffer_.create(device, info, "create the constant buffer"));
    VkMemoryRequirements needs{};
    vk.vkGetBufferMemoryRequirements(device.handle(), constant_buffer_.get(), &needs);
    constant_bytes_ = needs.size;
    VNR_TRY(allocate_memory(device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                            constant_memory_));
    VNR_TRY(check_call(vk.vkBindBufferMemory(device.handle(), constant_buffer_.get(), constant_memory_.get(), 0),
                       "bind the constant buffer's memory"));
    void* mapped = nullptr;
    VNR_TRY(check_call(vk.vkMapMemory(device.handle(), constant_memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped),
                       "map the constant buffer"));
    for (uint32_t slot = 0; slot < count; ++slot) {
        slots_[slot].constants = static_cast<std::byte*>(mapped) + slot * stride;
    }
    return VNR_OK;
}

vnr_result FrameSlots::create_pool(const Device& device, const Technique& technique, uint32_t count) {
    const uint32_t sets = static_cast<uint32_t>(technique.passes.size()) * count;
    std::array<VkDescriptorPoolSize, 4> sizes{{{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets},
                                               {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
                                               {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
                                               {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}}};
    for (const Pass& pass : technique.passes) {
        for (const Binding& binding : pass.bindings) {
            for (VkDescriptorPoolSize& size : sizes) {
                size.descriptorCount += size.type == descriptor_of(pass, binding).type ? count : 0;
            }
        }
    }
    const auto unused = std::ranges::remove(sizes, 0U, &VkDescriptorPoolSize::descriptorCount);
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = sets,
                                          .poolSizeCount = static_cast<uint32_t>(sizes.size() - unused.size()),
                                          .pPoolSizes = sizes.data()};
    return pool_.create(device, info, "create a descriptor pool");
}

}  // namespace vernier::vulkan
