// One view's pipelines, images and frames in flight. context.cpp builds it; recording.cpp records its frames.
#pragma once

#include <array>

#include "backends/vulkan/context_setup.hpp"
#include "backends/vulkan/frame_slots.hpp"
#include "backends/vulkan/own_images.hpp"
#include "backends/vulkan/timers.hpp"
#include "core/frame_ring.hpp"
#include "core/timeline.hpp"

namespace vernier::vulkan {

class Context final : public vnr_context {
public:
    Context(const Device& device, const ContextSetup& setup)
        : vnr_context(device), device_(device), setup_(setup), ring_(setup.core.frames_in_flight()) {}
    vnr_result init();

    vnr_result resize(const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc);
    vnr_result record(const vnr_frame& frame, const vnr_vk_frame& vk_frame);

    [[nodiscard]] VkRenderPass ui_render_pass() const;
    vnr_result read_timings(uint64_t frame_number, vnr_timings& timings) const override;
    [[nodiscard]] vnr_memory memory() const override;

private:
    class Recording;

    [[nodiscard]] const Technique& technique() const { return setup_.core.technique(); }
    vnr_result replace_images(const ContextSetup& setup);
    vnr_result create_sampler(VkFilter filter, OwnedSampler& sampler) const;

    const Device& device_;
    ContextSetup setup_;
    OwnedSampler nearest_sampler_;
    OwnedSampler linear_sampler_;
    std::array<PassPipelines, kMaxPasses> passes_;
    OwnImages images_;
    // For draws into our own images alone, by pass and parity. Any other framebuffer lives in its frame's slot.
    std::array<std::array<OwnedFramebuffer, 2>, kMaxPasses> own_framebuffers_;
    FrameSlots slots_;
    Timers timers_;
    FrameRing ring_;
    Timeline timeline_;
    uint32_t parity_ = 0;
};

}  // namespace vernier::vulkan
