#include "layer/tracking/descriptors.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "layer/tracking/hooks.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

enum class Payload : uint8_t { kNone, kImage, kBuffer, kTexels };

Payload payload_of(VkDescriptorType type) {
    switch (type) {
        case VK_DESCRIPTOR_TYPE_SAMPLER:
        case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
        case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
            return Payload::kImage;
        case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
        case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
        case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
            return Payload::kBuffer;
        case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
        case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
            return Payload::kTexels;
        default:
            return Payload::kNone;
    }
}

size_t size_of(Payload payload) {
    if (payload == Payload::kImage) return sizeof(VkDescriptorImageInfo);
    return payload == Payload::kBuffer ? sizeof(VkDescriptorBufferInfo) : sizeof(uint64_t);
}

bool is_dynamic(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

void keep_definition(const VkDescriptorSetLayoutCreateInfo& info, SetLayout& layout) {
    const auto* flags = find_in_chain<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
        info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    if (info.pNext != flags || (flags != nullptr && flags->pNext != nullptr)) return;
    if ((info.flags & ~VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR) != 0) return;
    SetLayout::Definition definition{info.flags, {info.pBindings, info.pBindings + info.bindingCount}};
    if (flags != nullptr)
        definition.binding_flags.assign(flags->pBindingFlags, flags->pBindingFlags + flags->bindingCount);
    for (const VkDescriptorBindingFlags one : definition.binding_flags) {
        if ((one & ~VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT) != 0) return;
    }
    for (VkDescriptorSetLayoutBinding& binding : definition.bindings) {
        if (payload_of(binding.descriptorType) == Payload::kNone || binding.descriptorCount > SetLayout::kKeptElements)
            return;
        const VkSampler* given = std::exchange(binding.pImmutableSamplers, nullptr);
        if (binding.descriptorType <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && given != nullptr)
            binding.pImmutableSamplers =
                definition.samplers.emplace_back(given, given + binding.descriptorCount).data();
    }
    layout.definition = std::move(definition);
}

std::shared_ptr<SetLayout> describe_set_layout(const Device& device, const VkDescriptorSetLayoutCreateInfo& info) {
    std::vector<VkDescriptorSetLayoutBinding> given(info.pBindings, info.pBindings + info.bindingCount);
    std::ranges::sort(given, {}, &VkDescriptorSetLayoutBinding::binding);
    auto layout = std::make_shared<SetLayout>();
    for (const VkDescriptorSetLayoutBinding& binding : given) {
        layout->bindings.push_back(
            {binding.binding, binding.descriptorCount, layout->kept_count, layout->dynamic_count});
        layout->kept_count += std::min(binding.descriptorCount, SetLayout::kKeptElements);
        if (is_dynamic(binding.descriptorType)) layout->dynamic_count += binding.descriptorCount;
    }
    if (device.has_profile) keep_definition(info, *layout);
    return layout;
}

VKAPI_ATTR VkResult VKAPI_CALL create_set_layout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo* info,
                                                 const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreateDescriptorSetLayout(handle, info, allocator, made);
    if (result == VK_SUCCESS) device.records->set_layouts.add(*made, describe_set_layout(device, *info));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_layout(VkDevice handle, const VkPipelineLayoutCreateInfo* info,
                                                      const VkAllocationCallbacks* allocator, VkPipelineLayout* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreatePipelineLayout(handle, info, allocator, made);
    if (result != VK_SUCCESS) return result;
    auto layout = std::make_shared<PipelineLayout>();
    for (VkDescriptorSetLayout set : std::span(info->pSetLayouts, info->setLayoutCount))
        layout->sets.push_back(device.records->set_layouts.find(set));
    device.records->pipeline_layouts.add(*made, std::move(layout));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_template(VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo* info,
                                               const VkAllocationCallbacks* allocator,
                                               VkDescriptorUpdateTemplate* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreateDescriptorUpdateTemplate(handle, info, allocator, made);
    if (result != VK_SUCCESS) return result;
    auto update = std::make_shared<UpdateTemplate>();
    update->entries.assign(info->pDescriptorUpdateEntries,
                           info->pDescriptorUpdateEntries + info->descriptorUpdateEntryCount);
    if (info->templateType == VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR)
        update->point = info->pipelineBindPoint;
    device.records->templates.add(*made, std::move(update));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL allocate_sets(VkDevice handle, const VkDescriptorSetAllocateInfo* info,
                                             VkDescriptorSet* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkAllocateDescriptorSets(handle, info, made);
    if (result != VK_SUCCESS) return result;
    Records& records = *device.records;
    std::shared_ptr<DescriptorPool> pool = records.descriptor_pools.find(info->descriptorPool);
    if (!pool) records.descriptor_pools.add(info->descriptorPool, pool = std::make_shared<DescriptorPool>());
    for (uint32_t index = 0; index < info->descriptorSetCount; ++index) {
        if (auto layout = records.set_layouts.find(info->pSetLayouts[index])) {
            records.sets.add(made[index], std::make_shared<DescriptorSet>(std::move(layout)));
            pool->sets.insert(made[index]);
        }
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL free_sets(VkDevice handle, VkDescriptorPool pool_handle, uint32_t count,
                                         const VkDescriptorSet* sets) {
    const Device& device = device_of(handle);
    const auto pool = device.records->descriptor_pools.find(pool_handle);
    for (VkDescriptorSet set : std::span(sets, count)) {
        if (pool && pool->sets.erase(set) != 0) device.records->sets.remove(set);
    }
    return device.vk.vkFreeDescriptorSets(handle, pool_handle, count, sets);
}

void forget_sets(const Device& device, VkDescriptorPool handle) {
    if (const auto pool = device.records->descriptor_pools.remove(handle)) {
        for (VkDescriptorSet set : pool->sets) device.records->sets.remove(set);
    }
}

VKAPI_ATTR VkResult VKAPI_CALL reset_descriptor_pool(VkDevice handle, VkDescriptorPool pool,
                                                     VkDescriptorPoolResetFlags flags) {
    const Device& device = device_of(handle);
    forget_sets(device, pool);
    return device.vk.vkResetDescriptorPool(handle, pool, flags);
}

VKAPI_ATTR void VKAPI_CALL destroy_descriptor_pool(VkDevice handle, VkDescriptorPool pool,
                                                   const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    forget_sets(device, pool);
    device.vk.vkDestroyDescriptorPool(handle, pool, allocator);
}

VKAPI_ATTR void VKAPI_CALL update_sets(VkDevice handle, uint32_t write_count, const VkWriteDescriptorSet* writes,
                                       uint32_t copy_count, const VkCopyDescriptorSet* copies) {
    const Device& device = device_of(handle);
    for (const VkWriteDescriptorSet& write : std::span(writes, write_count)) {
        if (const auto set = device.records->sets.find(write.dstSet)) set->write(write);
    }
    for (const VkCopyDescriptorSet& copy : std::span(copies, copy_count)) {
        const auto source = device.records->sets.find(copy.srcSet);
        const auto destination = device.records->sets.find(copy.dstSet);
        if (source && destination) destination->copy(copy, *source);
    }
    device.vk.vkUpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

VKAPI_ATTR void VKAPI_CALL update_set_by_template(VkDevice handle, VkDescriptorSet set_handle,
                                                  VkDescriptorUpdateTemplate template_handle, const void* data) {
    const Device& device = device_of(handle);
    const auto set = device.records->sets.find(set_handle);
    const auto update = device.records->templates.find(template_handle);
    if (set && update) set->write(*update, data);
    device.vk.vkUpdateDescriptorSetWithTemplate(handle, set_handle, template_handle, data);
}

}  // namespace

template <typename Visit>
void DescriptorSet::for_each_kept(uint32_t binding, uint32_t element, uint32_t count, const Visit& visit) const {
    auto at = std::ranges::lower_bound(layout_->bindings, binding, {}, &SetLayout::Binding::number);
    for (uint32_t done = 0; done < count && at != layout_->bindings.end(); ++at) {
        if (element >= at->count) {
            element -= at->count;
            continue;
        }
        const uint32_t here = std::min(count - done, at->count - element);
        for (uint32_t index = element; index < std::min(element + here, SetLayout::kKeptElements); ++index)
            visit(at->first + index, done + index - element);
        done += here;
        element = 0;
    }
}

bool DescriptorSet::write(const VkDescriptorUpdateTemplateEntry& entry, const void* data) {
    const Payload payload = payload_of(entry.descriptorType);
    if (payload == Payload::kNone) return false;
    const std::byte* first = static_cast<const std::byte*>(data) + entry.offset;
    for_each_kept(entry.dstBinding, entry.dstArrayElement, entry.descriptorCount, [&](uint32_t kept, uint32_t index) {
        descriptors_[kept].type = entry.descriptorType;
        std::memcpy(&descriptors_[kept].image, first + index * entry.stride, size_of(payload));
    });
    return true;
}

bool DescriptorSet::write(const VkWriteDescriptorSet& write) {
    const Payload payload = payload_of(write.descriptorType);
    const void* data = write.pTexelBufferView;
    if (payload == Payload::kImage) data = write.pImageInfo;
    if (payload == Payload::kBuffer) data = write.pBufferInfo;
    const std::scoped_lock lock(mutex_);
    return this->write(
        {write.dstBinding, write.dstArrayElement, write.descriptorCount, write.descriptorType, 0, size_of(payload)},
        data);
}

bool DescriptorSet::write(const UpdateTemplate& update, const void* data) {
    const std::scoped_lock lock(mutex_);
    bool all_kept = true;
    for (const VkDescriptorUpdateTemplateEntry& entry : update.entries) all_kept &= write(entry, data);
    return all_kept;
}

void DescriptorSet::copy(const VkCopyDescriptorSet& copy, const DescriptorSet& source) {
    std::vector<std::pair<uint32_t, Descriptor>> copied;
    {
        const std::scoped_lock lock(source.mutex_);
        source.for_each_kept(
            copy.srcBinding, copy.srcArrayElement, copy.descriptorCount,
            [&](uint32_t kept, uint32_t index) { copied.emplace_back(index, source.descriptors_[kept]); });
    }
    const std::scoped_lock lock(mutex_);
    for_each_kept(copy.dstBinding, copy.dstArrayElement, copy.descriptorCount, [&](uint32_t kept, uint32_t index) {
        const auto found = std::ranges::find(copied, index, &std::pair<uint32_t, Descriptor>::first);
        descriptors_[kept] = found == copied.end() ? Descriptor{} : found->second;
    });
}

void DescriptorSet::collect(const Device& device, Slot slot, std::span<const uint32_t> dynamic_offsets,
                            std::vector<Resource>& resources) const {
    const auto binding = std::ranges::find(layout_->bindings, slot.binding, &SetLayout::Binding::number);
    if (binding == layout_->bindings.end()) return;
    const std::scoped_lock lock(mutex_);
    for (uint32_t element = 0; element < std::min(binding->count, SetLayout::kKeptElements); ++element) {
        const Descriptor& descriptor = descriptors_[binding->first + element];
        Resource resource{.slot = slot, .element = element, .type = descriptor.type};
        const Payload payload = payload_of(descriptor.type);
        if (payload == Payload::kImage && descriptor.type != VK_DESCRIPTOR_TYPE_SAMPLER) {
            resource.view = device.records->views.find(descriptor.image.imageView);
            resource.layout = descriptor.image.imageLayout;
        } else if (payload == Payload::kBuffer) {
            resource.buffer = device.records->buffers.find(descriptor.buffer.buffer);
            resource.offset = descriptor.buffer.offset;
            const uint32_t dynamic = binding->first_dynamic + element;
            if (is_dynamic(descriptor.type) && dynamic < dynamic_offsets.size())
                resource.offset += dynamic_offsets[dynamic];
            if (!resource.buffer || resource.offset >= resource.buffer->size) continue;
            resource.size = std::min(descriptor.buffer.range, resource.buffer->size - resource.offset);
        }
        if (resource.view || resource.buffer) resources.push_back(std::move(resource));
    }
}

VkWriteDescriptorSet write_of(VkDescriptorSet set, uint32_t binding, uint32_t element,
                              const DescriptorSet::Descriptor& descriptor) {
    return {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            nullptr,
            set,
            binding,
            element,
            1,
            descriptor.type,
            &descriptor.image,
            &descriptor.buffer,
            &descriptor.texels};
}

void push_descriptors(const CommandBuffer& commands, VkPipelineBindPoint point, VkPipelineLayout pipeline_layout,
                      uint32_t set, const SetLayout& layout, std::span<const DescriptorSet::Descriptor> descriptors) {
    std::vector<VkWriteDescriptorSet> writes;
    for_each_written(layout, descriptors, [&](uint32_t binding, uint32_t element, uint32_t index) {
        writes.push_back(write_of(VK_NULL_HANDLE, binding, element, descriptors[index]));
    });
    if (writes.empty()) return;
    commands.vk->vkCmdPushDescriptorSet(commands.handle, point, pipeline_layout, set,
                                        static_cast<uint32_t>(writes.size()), writes.data());
}

Hooks descriptor_hooks() {
    return {
        VNR_HOOK(vkCreateDescriptorSetLayout, create_set_layout),
        VNR_FORGETTING_HOOK(vkDestroyDescriptorSetLayout, set_layouts),
        VNR_HOOK(vkCreatePipelineLayout, create_pipeline_layout),
        VNR_FORGETTING_HOOK(vkDestroyPipelineLayout, pipeline_layouts),
        VNR_HOOK(vkCreateDescriptorUpdateTemplate, create_template),
        VNR_FORGETTING_HOOK(vkDestroyDescriptorUpdateTemplate, templates),
        VNR_HOOK(vkAllocateDescriptorSets, allocate_sets),
        VNR_HOOK(vkFreeDescriptorSets, free_sets),
        VNR_HOOK(vkResetDescriptorPool, reset_descriptor_pool),
        VNR_HOOK(vkDestroyDescriptorPool, destroy_descriptor_pool),
        VNR_HOOK(vkUpdateDescriptorSets, update_sets),
        VNR_HOOK(vkUpdateDescriptorSetWithTemplate, update_set_by_template),
    };
}

}  // namespace vernier::layer
