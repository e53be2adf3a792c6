#include "layer/scaling/stand_ins.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <utility>

#include "layer/scaling/block_filler.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

constexpr uint32_t kSetsInPool = 128, kDescriptorsInPool = 1024;  // of each type
constexpr VkDeviceSize kPageBytes = 256 << 10, kMostCopiedBytes = 32 << 20;

bool is_uniform(VkDescriptorType type) {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

bool has_fixed_samplers(const SetLayout& layout, uint32_t binding) {
    return std::ranges::find(layout.definition->bindings, binding, &VkDescriptorSetLayoutBinding::binding)
               ->pImmutableSamplers != nullptr;
}

}  // namespace

StandInStock::SetPool::SetPool(const Device& owner) : Owned(owner) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (int type = 0; type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; ++type)
        sizes.push_back({static_cast<VkDescriptorType>(type), kDescriptorsInPool});
    create(owner.vk.vkCreateDescriptorPool,
           VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, kSetsInPool,
                                      static_cast<uint32_t>(sizes.size()), sizes.data()},
           "create a descriptor pool");
}

VkDescriptorSetLayout StandInStock::layout_like(const std::shared_ptr<const SetLayout>& layout) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = layouts_.find(layout); known != layouts_.end()) return known->second->handle;
    const SetLayout::Definition& definition = *layout->definition;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr,
        static_cast<uint32_t>(definition.binding_flags.size()), definition.binding_flags.data()};
    auto made = std::make_unique<OwnedLayout>(device_);
    made->create(device_.vk.vkCreateDescriptorSetLayout,
                 VkDescriptorSetLayoutCreateInfo{
                     VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, flags.bindingCount > 0 ? &flags : nullptr,
                     definition.flags, static_cast<uint32_t>(definition.bindings.size()), definition.bindings.data()},
                 "create a descriptor set layout");
    return (layouts_[layout] = std::move(made))->handle;
}

VkSampler StandInStock::biased(VkSampler sampler, float bias) {
    constexpr size_t kMostSamplers = 512;  // a device may allow only 4000, the game's included
    const auto given = device_.records->samplers.find(sampler);
    if (!given || given->maxLod < 1 || given->minFilter == VK_FILTER_NEAREST || given->compareEnable == VK_TRUE)
        return sampler;
    VkSamplerCreateInfo info = *given;
    info.mipLodBias = std::clamp(info.mipLodBias + bias, -device_.properties.limits.maxSamplerLodBias,
                                 device_.properties.limits.maxSamplerLodBias);
    SamplerFields fields{};
    static_assert(offsetof(VkSamplerCreateInfo, flags) + sizeof fields == sizeof info);
    std::memcpy(&fields, reinterpret_cast<const std::byte*>(&info) + offsetof(VkSamplerCreateInfo, flags),
                sizeof fields);

    const std::scoped_lock lock(mutex_);
    if (const auto known = samplers_.find(fields); known != samplers_.end()) return known->second->handle;
    if (samplers_.size() == kMostSamplers) return sampler;
    auto made = std::make_unique<OwnedSampler>(device_);
    made->create(device_.vk.vkCreateSampler, info, "create a sampler");
    return (samplers_[fields] = std::move(made))->handle;
}

void StandIns::start_afresh() {
    blocks_.clear();
    twins_.clear();
    for (std::vector<Bound>& sets : bound_) {
        for (Bound& set : sets) set.number = 0;
    }
}

// Those of one set, or of the push constants.
SizeRules StandIns::rules_for(const Pipeline& pipeline, std::optional<uint32_t> set) const {
    SizeRules found = 0;
    for (size_t index = 0; index < rules_.size(); ++index) {
        const SizeRule& rule = rules_[index];
        const bool is_read =
            rule.binding ? rule.set == set && std::ranges::binary_search(pipeline.slots, Slot{rule.set, *rule.binding})
                         : !set && pipeline.has_push_constants;
        const bool has_shader = !rule.shader || rule.shader == pipeline.vertex_hash ||
                                rule.shader == pipeline.fragment_hash || rule.shader == pipeline.compute_hash;
        if (is_read && has_shader) found |= SizeRules{1} << index;
    }
    return found;
}

bool StandIns::push_sizes(const Pipeline& pipeline, const Wish& wish, ScalingNotes& notes) {
    const SizeRules rules = wish.scales_sizes ? rules_for(pipeline, std::nullopt) : 0;
    if (rules == 0 && !has_replaced_pushes_) return false;
    std::vector bytes(commands_.push_constants().begin(), commands_.push_constants().end());
    notes.pushed_sizes |= scale_sizes(rules_, rules, bytes, wish.scene, wish.scale);
    commands_.push_instead(bytes);
    has_replaced_pushes_ = rules != 0;
    return has_replaced_pushes_;
}

bool StandIns::bind(VkPipelineBindPoint point, const Wish& wish, ScalingNotes& notes) {
    const Pipeline& pipeline = *commands_.pipeline(point);
    const bool has_pushed = push_sizes(pipeline, wish, notes);
    if (!wish.scales_sizes && !has_replaced_sets_) return has_pushed;
    std::optional<uint32_t> last_set;
    for (const Slot slot : pipeline.slots) {
        const uint64_t number = commands_.binding_number(point, slot.set);
        if (std::exchange(last_set, slot.set) == slot.set || number == 0) continue;
        if (slot.set >= bound_[point].size()) bound_[point].resize(slot.set + 1);
        Bound& bound = bound_[point][slot.set];
        const SizeRules rules = wish.scales_sizes ? rules_for(pipeline, slot.set) : 0;
        Bound wanted{number, rules, wish.mip_bias, rules != 0 ? wish.uploads : 0};
        // The layer's own work puts the game's compute bindings back.
        const bool is_settled = point == VK_PIPELINE_BIND_POINT_GRAPHICS && bound.number == wanted.number &&
                                bound.rules == rules && bound.mip_bias == wanted.mip_bias &&
                                bound.uploads == wanted.uploads;
        if (is_settled) continue;
        wanted.is_replaced = bind_set(point, slot.set, wanted, bound.is_replaced, wish, notes);
        has_replaced_sets_ |= wanted.is_replaced;
        bound = wanted;
    }
    return has_pushed;
}

void StandIns::place_copy(SizeBlock& block) {
    const Device& device = *commands_.device;
    const VkDeviceSize size = block.resource.size;
    const VkDeviceSize alignment = device.properties.limits.minUniformBufferOffsetAlignment;
    page_used_ = (page_used_ + alignment - 1) / alignment * alignment;
    if (page_ == nullptr || page_used_ + size > kPageBytes) {
        const std::shared_ptr<OwnedBuffer> page = stock_.pages_.take(
            device, kPageBytes,
            VkBufferUsageFlags{VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
        loans_.push_back(page);
        page_ = page.get();
        page_used_ = 0;
    }
    block.copy = page_->bytes().subspan(page_used_, size);
    block.place = {page_->handle(), page_used_, size};
    page_used_ += size;
}

// Returns those that have a copy.
std::vector<const SizeBlock*> StandIns::note_blocks(const SetBinding& bound, uint32_t set, SizeRules rules,
                                                    const Wish& wish, ScalingNotes& notes) {
    std::vector<const SizeBlock*> copied;
    while (rules != 0) {
        const int first = std::countr_zero(rules);
        const uint32_t binding = *rules_[first].binding;
        SizeRules here = 0;
        for (size_t index = 0; index < rules_.size(); ++index)
            here |= rules_[index].binding == binding ? rules & SizeRules{1} << index : 0;
        rules &= ~here;

        std::vector<Resource> found;
        bound.set->collect(*commands_.device, {set, binding}, bound.dynamic_offsets, found);
        if (found.empty() || found[0].element != 0 || !is_uniform(found[0].type)) continue;
        const Resource& resource = found[0];
        const auto [entry, is_new] =
            blocks_.try_emplace({resource.buffer->id, resource.offset, resource.size, here, wish.uploads},
                                SizeBlock{resource, wish.uploads, here, wish.scale});
        SizeBlock& block = entry->second;
        copied_bytes_ += is_new ? resource.size : 0;
        if (!bound.set->layout()->definition || resource.size > kPageBytes || copied_bytes_ > kMostCopiedBytes) {
            throw std::runtime_error(fmt::format(
                "scale.sizes[{}] lies in a set that cannot be copied: it is bindless, or its blocks are too large",
                first));
        }
        if ((resource.buffer->usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) == 0)
            throw std::runtime_error(fmt::format("scale.sizes[{}] lies in a buffer that cannot be copied", first));
        if (is_new && !wish.scale.is_whole()) place_copy(block);
        if (is_new) notes.blocks.push_back(block);
        if (!block.copy.empty()) copied.push_back(&block);
    }
    return copied;
}

// Returns which it changed. The levels of a cube map are usually chosen by roughness, and not by distance.
std::vector<bool> StandIns::bias_samplers(const SetLayout& layout, float bias, Descriptors& descriptors) {
    std::vector<bool> changed(descriptors.size());
    if (bias == 0) return changed;
    for_each_written(layout, descriptors, [&](uint32_t binding, uint32_t /*element*/, uint32_t index) {
        const VkDescriptorType type = descriptors[index].type;
        if (type > VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER || has_fixed_samplers(layout, binding)) return;
        VkDescriptorImageInfo& image = descriptors[index].image;
        if (type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
            const auto view = commands_.device->records->views.find(image.imageView);
            if (!view || view->image->levels == 1 || view->image->is_cube) return;
        }
        const VkSampler biased = stock_.biased(image.sampler, bias);
        changed[index] = std::exchange(image.sampler, biased) != biased;
    });
    return changed;
}

VkDescriptorSet StandIns::allocate(const std::shared_ptr<const SetLayout>& layout) {
    const Device& device = *commands_.device;
    if (sets_left_ == 0 || layout->kept_count > descriptors_left_) {
        const std::shared_ptr<StandInStock::SetPool> pool = stock_.pools_.take(device);
        loans_.push_back(pool);
        pool_ = pool->handle;
        device.vk.vkResetDescriptorPool(device.handle, pool_, 0);
        sets_left_ = kSetsInPool;
        descriptors_left_ = kDescriptorsInPool;
    }
    --sets_left_;
    descriptors_left_ -= std::min(layout->kept_count, descriptors_left_);
    const VkDescriptorSetLayout own_layout = stock_.layout_like(layout);
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_, 1,
                                           &own_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(device.vk.vkAllocateDescriptorSets(device.handle, &info, &set), "allocate a descriptor set");
    return set;
}

// What stays is copied, since a descriptor that no shader reads may name something that is gone.
VkDescriptorSet StandIns::make_twin(const SetBinding& bound, const Descriptors& descriptors,
                                    const std::vector<bool>& changed) {
    const SetLayout& layout = *bound.set->layout();
    const VkDescriptorSet twin = allocate(bound.set->layout());
    std::vector<VkWriteDescriptorSet> writes;
    std::vector<VkCopyDescriptorSet> copies;
    for_each_written(layout, descriptors, [&](uint32_t binding, uint32_t element, uint32_t index) {
        if (changed[index]) {
            writes.push_back(write_of(twin, binding, element, descriptors[index]));
        } else if (descriptors[index].type != VK_DESCRIPTOR_TYPE_SAMPLER || !has_fixed_samplers(layout, binding)) {
            copies.push_back({VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, bound.handle, binding, element, twin,
                              binding, element, 1});
        }
    });
    commands_.vk->vkUpdateDescriptorSets(commands_.device->handle, static_cast<uint32_t>(writes.size()), writes.data(),
                                         static_cast<uint32_t>(copies.size()), copies.data());
    return twin;
}

// Returns whether the driver now has something other than the game's.
bool StandIns::bind_set(VkPipelineBindPoint point, uint32_t set, const Bound& wanted, bool was_replaced,
                        const Wish& wish, ScalingNotes& notes) {
    if (wanted.rules == 0 && wanted.mip_bias == 0 && !was_replaced) return false;
    const SetBinding bound = commands_.bound_set(point, set);
    if (!bound.set) return false;
    const std::vector<const SizeBlock*> blocks = note_blocks(bound, set, wanted.rules, wish, notes);
    const SetLayout& layout = *bound.set->layout();
    if (!layout.definition) return false;

    const auto binding_of = [&](const SizeBlock* block) {
        return *std::ranges::find(layout.bindings, block->resource.slot.binding, &SetLayout::Binding::number);
    };
    const auto replace = [&](Descriptors& descriptors) {
        std::vector<bool> changed = bias_samplers(layout, wanted.mip_bias, descriptors);
        for (const SizeBlock* block : blocks) {
            descriptors[binding_of(block).first].buffer = block->place;
            changed[binding_of(block).first] = true;
        }
        return changed;
    };
    const auto has_any = [](const std::vector<bool>& changed) { return std::ranges::count(changed, true) != 0; };

    if (bound.handle == VK_NULL_HANDLE) {
        Descriptors descriptors = bound.set->descriptors();
        const bool differs = has_any(replace(descriptors));
        if (differs || was_replaced) push_descriptors(commands_, point, bound.layout, set, layout, descriptors);
        return differs;
    }

    const auto [entry, is_new] = twins_.try_emplace({bound.handle, wanted.mip_bias, blocks});
    if (is_new) {
        Descriptors descriptors = bound.set->descriptors();
        const std::vector<bool> changed = replace(descriptors);
        if (has_any(changed)) entry->second = make_twin(bound, descriptors, changed);
    }
    const bool differs = entry->second != VK_NULL_HANDLE;
    if (!differs && !was_replaced) return false;
    std::vector offsets(bound.dynamic_offsets.begin(), bound.dynamic_offsets.end());
    for (const SizeBlock* block : blocks) {
        if (differs && block->resource.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC)
            offsets[binding_of(block).first_dynamic] = 0;
    }
    commands_.vk->vkCmdBindDescriptorSets(commands_.handle, point, bound.layout, set, 1,
                                          differs ? &entry->second : &bound.handle,
                                          static_cast<uint32_t>(offsets.size()), offsets.data());
    return differs;
}

}  // namespace vernier::layer
