// What a frame in flight holds until it is complete. FrameRing says when a slot may be used again.
#pragma once

#include <array>
#include <span>

#include "backends/vulkan/pass_pipelines.hpp"
#include "core/heap.hpp"

namespace vernier::vulkan {

struct FrameSlot {
    std::byte* constants = nullptr;   // mapped and coherent
    std::byte* ui_verdict = nullptr;  // after the constants, if the technique has one; zero until the GPU writes it
    std::array<VkDescriptorSet, kMaxPasses> descriptor_sets{};  // indexed like the technique's passes
    OwnedFramebuffer framebuffer;                               // of the draw that writes the host's output
};

class FrameSlots {
public:
    vnr_result create(const Device& device, const Technique& technique, std::span<const PassPipelines> passes,
                      uint32_t count);

    FrameSlot& operator[](uint32_t slot) { return slots_[slot]; }
    const FrameSlot& operator[](uint32_t slot) const { return slots_[slot]; }
    // Copies a texel, which must be ready as a source, to the slot's ui_verdict.
    void read_ui_verdict(const Device& device, VkCommandBuffer commands, VkImage verdict, uint32_t slot) const;
    [[nodiscard]] VkDeviceSize constant_bytes() const { return constant_bytes_; }

private:
    vnr_result create_constants(const Device& device, VkDeviceSize stride, uint32_t count);
    vnr_result create_pool(const Device& device, const Technique& technique, uint32_t count);

    OwnedMemory constant_memory_;
    OwnedBuffer constant_buffer_;
    VkDeviceSize constant_bytes_ = 0;
    OwnedDescriptorPool pool_;
    HeapArray<FrameSlot> slots_;
};

}  // namespace vernier::vulkan
