// What descriptor sets hold. Handles are kept as written, and looked up only when a listener asks.
#pragma once

#include <algorithm>
#include <span>
#include <unordered_set>

#include "layer/tracking/objects.hpp"

namespace vernier::layer {

class CommandBuffer;
class Device;

struct SetLayout {
    // Only the first of an array are kept, which spares the layer a copy of bindless tables.
    static constexpr uint32_t kKeptElements = 32;

    struct Binding {
        uint32_t number = 0, count = 0;
        uint32_t first = 0;          // among the set's kept descriptors
        uint32_t first_dynamic = 0;  // among its dynamic offsets
        bool operator==(const Binding&) const = default;
    };
    std::vector<Binding> bindings;  // by number
    uint32_t kept_count = 0, dynamic_count = 0;

    // What makes a layout that is defined alike, beside `bindings`. Kept with a profile, unless a copy of a set would
    // not do: it is bindless, may change after it is bound, or has descriptors of an extension.
    struct Definition {
        VkDescriptorSetLayoutCreateFlags flags = 0;
        std::vector<VkDescriptorSetLayoutBinding> bindings;
        std::vector<VkDescriptorBindingFlags> binding_flags;  // or empty
        std::vector<std::vector<VkSampler>> samplers;         // to which the bindings point
    };
    std::optional<Definition> definition;
};

struct PipelineLayout {
    std::vector<std::shared_ptr<const SetLayout>> sets;  // some may be null
};

struct UpdateTemplate {
    std::vector<VkDescriptorUpdateTemplateEntry> entries;
    VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_GRAPHICS;  // if it pushes
};

struct DescriptorPool {
    std::unordered_set<VkDescriptorSet> sets;
};

class DescriptorSet {
public:
    struct Descriptor {
        VkDescriptorType type = VK_DESCRIPTOR_TYPE_MAX_ENUM;  // if never written
        union {
            VkDescriptorImageInfo image{};
            VkDescriptorBufferInfo buffer;
            VkBufferView texels;
        };
    };

    explicit DescriptorSet(std::shared_ptr<const SetLayout> layout) : layout_(std::move(layout)) {}

    [[nodiscard]] const std::shared_ptr<const SetLayout>& layout() const { return layout_; }
    // In the order of SetLayout::Binding::first.
    [[nodiscard]] std::vector<Descriptor> descriptors() const {
        const std::scoped_lock lock(mutex_);
        return descriptors_;
    }

    // False for a type that is not kept, such as an acceleration structure.
    bool write(const VkWriteDescriptorSet& write);
    bool write(const UpdateTemplate& update, const void* data);
    void copy(const VkCopyDescriptorSet& copy, const DescriptorSet& source);

    void collect(const Device& device, Slot slot, std::span<const uint32_t> dynamic_offsets,
                 std::vector<Resource>& resources) const;

private:
    bool write(const VkDescriptorUpdateTemplateEntry& entry, const void* data);
    // Calls visit(place among the kept, place in the run) for a run, which may spill into further bindings.
    template <typename Visit>
    void for_each_kept(uint32_t binding, uint32_t element, uint32_t count, const Visit& visit) const;

    std::shared_ptr<const SetLayout> layout_;
    mutable std::mutex mutex_;  // a set may be updated while another thread records with it
    std::vector<Descriptor> descriptors_{layout_->kept_count};
};

// Calls visit(binding, element, place among the descriptors) for each that the game has written.
template <typename Visit>
void for_each_written(const SetLayout& layout, std::span<const DescriptorSet::Descriptor> descriptors,
                      const Visit& visit) {
    for (const SetLayout::Binding& binding : layout.bindings) {
        for (uint32_t element = 0; element < std::min(binding.count, SetLayout::kKeptElements); ++element) {
            if (descriptors[binding.first + element].type != VK_DESCRIPTOR_TYPE_MAX_ENUM)
                visit(binding.number, element, binding.first + element);
        }
    }
}

VkWriteDescriptorSet write_of(VkDescriptorSet set, uint32_t binding, uint32_t element,
                              const DescriptorSet::Descriptor& descriptor);

// Unseen by the hooks.
void push_descriptors(const CommandBuffer& commands, VkPipelineBindPoint point, VkPipelineLayout pipeline_layout,
                      uint32_t set, const SetLayout& layout, std::span<const DescriptorSet::Descriptor> descriptors);

}  // namespace vernier::layer
