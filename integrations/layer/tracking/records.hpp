// Records by handle.
#pragma once

#include <shared_mutex>
#include <unordered_map>

#include "layer/tracking/command_buffer.hpp"
#include "layer/tracking/descriptors.hpp"
#include "layer/tracking/device.hpp"

namespace vernier::layer {

// Remove a record before the driver destroys its object: from then on another thread may be given the same handle.
template <typename Handle, typename Record>
class Registry {
public:
    void add(Handle handle, std::shared_ptr<Record> record) {
        const std::scoped_lock lock(mutex_);
        records_.insert_or_assign(handle, std::move(record));
    }

    [[nodiscard]] std::shared_ptr<Record> find(Handle handle) const {
        const std::shared_lock lock(mutex_);
        const auto found = records_.find(handle);
        return found == records_.end() ? nullptr : found->second;
    }

    std::shared_ptr<Record> remove(Handle handle) {
        const std::scoped_lock lock(mutex_);
        auto node = records_.extract(handle);
        return node ? std::move(node.mapped()) : nullptr;
    }

    [[nodiscard]] std::vector<std::shared_ptr<Record>> all() const {
        const std::shared_lock lock(mutex_);
        std::vector<std::shared_ptr<Record>> records;
        records.reserve(records_.size());
        for (const auto& entry : records_) records.push_back(entry.second);
        return records;
    }

private:
    mutable std::shared_mutex mutex_;
    std::unordered_map<Handle, std::shared_ptr<Record>> records_;
};

struct Records {
    std::atomic<uint32_t> image_count = 0, buffer_count = 0;
    Registry<VkDeviceMemory, Memory> memories;
    Registry<VkBuffer, Buffer> buffers;
    Registry<VkImage, Image> images;
    Registry<uint32_t, const std::string> image_names;
    Registry<VkImageView, const ImageView> views;
    Registry<VkSampler, const VkSamplerCreateInfo> samplers;  // only with a profile, and only those without a chain
    Registry<VkRenderPass, const RenderPass> render_passes;
    Registry<VkFramebuffer, const Framebuffer> framebuffers;
    Registry<VkShaderModule, const Shader> shaders;
    Registry<VkPipeline, const Pipeline> pipelines;
    Registry<VkPipelineLayout, const PipelineLayout> pipeline_layouts;
    Registry<VkDescriptorSetLayout, const SetLayout> set_layouts;
    Registry<VkDescriptorPool, DescriptorPool> descriptor_pools;
    Registry<VkDescriptorSet, DescriptorSet> sets;
    Registry<VkDescriptorUpdateTemplate, const UpdateTemplate> templates;
    Registry<VkCommandPool, CommandPool> command_pools;
};

// The loader's table, which an instance shares with its physical devices, and a device with its queues.
inline const void* dispatch_key(const void* handle) { return *static_cast<const void* const*>(handle); }

Registry<const void*, Instance>& instances();
Registry<const void*, Device>& devices();

inline Instance& instance_of(const void* handle) { return *instances().find(dispatch_key(handle)); }
inline Device& device_of(const void* handle) { return *devices().find(dispatch_key(handle)); }

// The hook of a vkDestroy function that has only a record to remove.
template <auto kDestroy, auto kRegistry, typename Handle>
VKAPI_ATTR void VKAPI_CALL forget_and_destroy(VkDevice handle, Handle object, const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    ((*device.records).*kRegistry).remove(object);
    (device.vk.*kDestroy)(handle, object, allocator);
}
#define VNR_FORGETTING_HOOK(name, registry) \
    VNR_HOOK(name, (forget_and_destroy<&DeviceFunctions::name, &Records::registry>))

// Gives an image its record. `game_usage` is what the game asked for.
void add_image(const Device& device, VkImage handle, const VkImageCreateInfo& info, VkImageUsageFlags game_usage,
               bool presentable);
void remove_image(const Device& device, VkImage handle);

// What the layer would like of an image that the game can draw or store to.
VkImageUsageFlags wanted_usage(const Device& device);

}  // namespace vernier::layer
