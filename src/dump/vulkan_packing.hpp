// The compute shader that packs a dump's images, and the mapped buffers that it fills.
#pragma once

#include <future>
#include <mutex>

#include "backends/vulkan/memory.hpp"
#include "backends/vulkan/owned.hpp"
#include "dump/capture.hpp"
#include "dump/failure.hpp"

namespace vernier::dump::packing {

using namespace vulkan;

inline constexpr uint32_t kPackShader[] = {
#include "pack.comp.inc"
};
inline constexpr uint32_t kGroupWidth = 64;

// As in pack.comp.
struct PackConstants {
    uint32_t width, values_per_pixel, halves, chunks_across;
    vnr_offset origin;
};
inline constexpr std::array kBindingTypes = {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                             VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};

// clang-format off
#define VNR_VK_DUMP_FUNCTIONS(X) \
    X(vkCreateEvent) X(vkDestroyEvent) X(vkResetEvent) X(vkGetEventStatus) X(vkCmdSetEvent) \
    X(vkInvalidateMappedMemoryRanges)
// clang-format on

// Those of Vulkan 1.0 that the core has no use for.
struct DumpFunctions {
    explicit DumpFunctions(const Device& device) {
#define VNR_LOAD(name) name = reinterpret_cast<PFN_##name>(device.vk().vkGetDeviceProcAddr(device.handle(), #name));
        VNR_VK_DUMP_FUNCTIONS(VNR_LOAD)
#undef VNR_LOAD
    }

#define VNR_DECLARE(name) PFN_##name name = nullptr;
    VNR_VK_DUMP_FUNCTIONS(VNR_DECLARE)
#undef VNR_DECLARE
};

class Buffer {
public:
    Buffer(const Device& device, const DumpFunctions& more, VkDescriptorSetLayout set_layout, size_t bytes)
        : device_(device), more_(more), bytes_(bytes) {
        create_buffer();
        create_sets(set_layout);
        const VkEventCreateInfo info{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
        must(check_call(more.vkCreateEvent(device.handle(), &info, device.allocator(), &filled_), "create an event"));
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { more_.vkDestroyEvent(device_.handle(), filled_, device_.allocator()); }

    [[nodiscard]] size_t bytes() const { return bytes_; }

    void begin_filling() const { must(check_call(more_.vkResetEvent(device_.handle(), filled_), "reset an event")); }

    void end_filling(VkCommandBuffer commands) const {
        const VkMemoryBarrier written{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
        device_.vk().vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                                          1, &written, 0, nullptr, 0, nullptr);
        more_.vkCmdSetEvent(commands, filled_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    }

    [[nodiscard]] bool is_filled() const { return more_.vkGetEventStatus(device_.handle(), filled_) == VK_EVENT_SET; }

    [[nodiscard]] const void* read() const {
        if (!is_filled()) {
            throw Failure(
                VNR_ERROR_GRAPHICS_API,
                "A frame was said to be complete, but its command buffer was never submitted or has not run.");
        }
        // Cached memory need not be coherent.
        const VkMappedMemoryRange all{
            .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = memory_.get(), .size = VK_WHOLE_SIZE};
        must(check_call(more_.vkInvalidateMappedMemoryRanges(device_.handle(), 1, &all), "invalidate mapped memory"));
        return mapped_;
    }

    VkDescriptorSet set_for(const Plane& plane, const VkDescriptorImageInfo& source) const {
        const std::array<VkDescriptorBufferInfo, kBindingTypes.size()> ranges = {
            {{}, {buffer_.get(), plane.first_byte, plane.end_byte() - plane.first_byte}}};
        std::array<VkWriteDescriptorSet, kBindingTypes.size()> writes{};
        for (uint32_t binding = 0; binding < writes.size(); ++binding) {
            writes[binding] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = sets_[plane.image],
                               .dstBinding = binding,
                               .descriptorCount = 1,
                               .descriptorType = kBindingTypes[binding],
                               .pImageInfo = &source,
                               .pBufferInfo = &ranges[binding]};
        }
        device_.vk().vkUpdateDescriptorSets(device_.handle(), writes.size(), writes.data(), 0, nullptr);
        return sets_[plane.image];
    }

private:
    void create_buffer() {
        const Functions& vk = device_.vk();
        must(buffer_.create(device_,
                            VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                               .size = bytes(),
                                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
                            "create a dump's buffer"));
        VkMemoryRequirements needs{};
        vk.vkGetBufferMemoryRequirements(device_.handle(), buffer_.get(), &needs);
        // The CPU reads uncached memory many times more slowly.
        constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
        if (allocate_memory(device_, needs, kVisible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, memory_) != VNR_OK) {
            must(allocate_memory(device_, needs, kVisible, memory_));
        }
        must(check_call(vk.vkBindBufferMemory(device_.handle(), buffer_.get(), memory_.get(), 0), "bind memory"));
        must(check_call(vk.vkMapMemory(device_.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped_), "map memory"));
    }

    void create_sets(VkDescriptorSetLayout set_layout) {
        constexpr uint32_t kSets = tools::kDumpedImageCount;
        constexpr std::array<VkDescriptorPoolSize, 2> kSizes = {
            {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kSets}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, kSets}}};
        must(pool_.create(device_,
                          VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                     .maxSets = kSets,
                                                     .poolSizeCount = kSizes.size(),
                                                     .pPoolSizes = kSizes.data()},
                          "create a descriptor pool"));
        std::array<VkDescriptorSetLayout, kSets> layouts{};
        layouts.fill(set_layout);
        const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pool_.get(),
                                               .descriptorSetCount = kSets,
                                               .pSetLayouts = layouts.data()};
        must(check_call(device_.vk().vkAllocateDescriptorSets(device_.handle(), &info, sets_.data()),
                        "allocate descriptor sets"));
    }

    const Device& device_;
    const DumpFunctions& more_;
    size_t bytes_;
    OwnedMemory memory_;
    OwnedBuffer buffer_;
    void* mapped_ = nullptr;
    OwnedDescriptorPool pool_;
    std::array<VkDescriptorSet, tools::kDumpedImageCount> sets_{};
    VkEvent filled_ = VK_NULL_HANDLE;
};

// Those that hold no frame. Any thread may return one.
class IdleBuffers {
public:
    // Null if none is large enough.
    std::unique_ptr<Buffer> take(size_t bytes) {
        const std::scoped_lock lock(mutex_);
        std::erase_if(buffers_, [bytes](const auto& buffer) { return buffer->bytes() < bytes; });
        if (buffers_.empty()) {
            return nullptr;
        }
        std::unique_ptr<Buffer> buffer = std::move(buffers_.back());
        buffers_.pop_back();
        return buffer;
    }

    void add(std::unique_ptr<Buffer> buffer) {
        const std::scoped_lock lock(mutex_);
        buffers_.push_back(std::move(buffer));
    }

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<Buffer>> buffers_;
};

// Borrows a buffer, and empties it on a thread of its own.
class BufferReadback final : public Readback {
public:
    using Readback::Readback;

    Buffer& borrow(std::unique_ptr<Buffer> buffer, std::shared_ptr<IdleBuffers> lender, size_t used_bytes) {
        buffer_ = std::move(buffer);
        lender_ = std::move(lender);
        used_bytes_ = used_bytes;
        return *buffer_;
    }

    [[nodiscard]] bool is_filled() const override { return buffer_ && buffer_->is_filled(); }

    bool collect(bool /*finishing*/) override {
        const void* mapped = buffer_->read();
        emptying_ = std::async(std::launch::async, [this, mapped, buffer = std::move(buffer_)]() mutable {
            copy_from(mapped, used_bytes_);
            lender_->add(std::move(buffer));
        });
        return true;
    }

    std::byte* contents() override {
        emptying_.get();
        return Readback::contents();
    }

private:
    std::shared_ptr<IdleBuffers> lender_;  // So that the writer, which frees the last readback, frees these too.
    std::unique_ptr<Buffer> buffer_;
    size_t used_bytes_ = 0;
    std::future<void> emptying_;  // last, so that its thread ends first
};

struct Packer {
    explicit Packer(const Device& device) {
        must(sampler.create(device, VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO},
                            "create a sampler"));
        create_layouts(device);
        OwnedShaderModule shader;
        must(shader.create(device,
                           VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                    .codeSize = sizeof(kPackShader),
                                                    .pCode = kPackShader},
                           "create a shader module"));
        const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                               .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                         .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                         .module = shader.get(),
                                                         .pName = "main"},
                                               .layout = layout.get()};
        VkPipeline made = VK_NULL_HANDLE;
        const VkResult result = device.vk().vkCreateComputePipelines(device.handle(), device.pipeline_cache(), 1, &info,
                                                                     device.allocator(), &made);
        must(pipeline.adopt(device, result, made, "create a dump's pipeline"));
    }

    void create_layouts(const Device& device) {
        std::array<VkDescriptorSetLayoutBinding, kBindingTypes.size()> bindings{};
        for (uint32_t binding = 0; binding < bindings.size(); ++binding) {
            bindings[binding] = {binding, kBindingTypes[binding], 1, VK_SHADER_STAGE_COMPUTE_BIT};
        }
        must(set_layout.create(
            device,
            VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = bindings.size(),
                                            .pBindings = bindings.data()},
            "create a descriptor set layout"));
        const VkDescriptorSetLayout only_set = set_layout.get();
        const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(PackConstants)};
        must(layout.create(device,
                           VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                      .setLayoutCount = 1,
                                                      .pSetLayouts = &only_set,
                                                      .pushConstantRangeCount = 1,
                                                      .pPushConstantRanges = &constants},
                           "create a pipeline layout"));
    }

    OwnedSampler sampler;
    OwnedDescriptorSetLayout set_layout;
    OwnedPipelineLayout layout;
    OwnedPipeline pipeline;
};

}  // namespace vernier::dump::packing
