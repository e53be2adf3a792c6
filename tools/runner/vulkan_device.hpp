#pragma once

#include <vector>

#include "gpu/commands.hpp"
#include "runner/device.hpp"
#include "vernier/vulkan.h"

namespace vernier::tools {

class VulkanDevice final : public Device {
public:
    // When `watched`, the library calls Vulkan through gpu::PipelineWatch, and the device gives statistics if it can.
    explicit VulkanDevice(const DeviceOptions& options, bool watched = false);
    ~VulkanDevice() override;

    [[nodiscard]] const gpu::Device& gpu() const { return gpu_; }
    // The batch's command buffer, which is recording.
    VkCommandBuffer commands();
    // Batches count from 1. This is the one being gathered.
    [[nodiscard]] uint64_t batch() const { return submitted_ + 1; }
    [[nodiscard]] bool has_finished(uint64_t batch) const { return batch <= completed_; }
    // finish() for destructors. It fails only on a lost device, which runs nothing any more.
    void finish_quietly() noexcept;

    // With memory of the caller's. The queue family is filled in.
    std::unique_ptr<Context> create_context(const vnr_context_desc& desc, vnr_vk_context_desc vk_desc);

    [[nodiscard]] bool has(Format format) const override;
    std::unique_ptr<Texture> create_texture(const TextureDesc& desc) override;
    std::unique_ptr<Context> create_context(const vnr_context_desc& desc, Format output) override;
    std::unique_ptr<Chooser> create_chooser(const AutoQuestion& question, Format output) override;
    void start_shader_cache() override;
    void barrier() override;
    void submit() override;
    [[nodiscard]] bool oldest_has_finished() const override;
    void wait_for_oldest() override;
    void finish() override;

private:
    void create_handle();

    gpu::Device gpu_;
    gpu::Queue queue_;
    PFN_vkGetInstanceProcAddr loader_;
    VkPipelineCache cache_ = VK_NULL_HANDLE;
    std::vector<gpu::Commands> slots_;
    VkCommandBuffer recording_ = VK_NULL_HANDLE;
    uint64_t submitted_ = 0;
    uint64_t completed_ = 0;
};

}  // namespace vernier::tools
