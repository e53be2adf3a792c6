// One view's pipelines, images and frames in flight. context.cpp builds it; recording.cpp records its frames.
#pragma once

#include <array>

#include "backends/vulkan/context_setup.hpp"
#include "backends/vulkan/foreign.hpp"
#include "backends/vulkan/frame_slots.hpp"
#include "backends/vulkan/host_images.hpp"
#include "backends/vulkan/own_images.hpp"
#include "backends/vulkan/timers.hpp"
#include "core/backend_context.hpp"
#include "core/weights.hpp"

namespace vernier::vulkan {

class Context final : public BackendContext {
public:
    static constexpr Backend kBackend = Backend::kVulkan;

    Context(const Device& device, const ContextSetup& setup)
        : BackendContext(device, setup.core), device_(device), setup_(setup) {}
    vnr_result init();

    vnr_result resize(const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc);
    // All that record() refuses a frame for, unless the driver fails.
    vnr_result check(const vnr_frame& frame, const vnr_vk_frame& vk_frame, HostImages& host_images,
                     CheckedFrame& checked, FrameRing::Turn& turn) const;
    vnr_result record(const vnr_frame& frame, const vnr_vk_frame& vk_frame);

    [[nodiscard]] VkRenderPass ui_render_pass(uint32_t index) const { return render_passes_.with_ui(index); }
    vnr_result read_timings(uint64_t frame_number, vnr_timings& timings) const override;
    [[nodiscard]] vnr_memory memory() const override;
    [[nodiscard]] const Setup& core_setup() const override { return setup_.core; }
    [[nodiscard]] const ContextSetup& setup() const { return setup_; }
    [[nodiscard]] const PackedWeights& weights() const { return weights_; }
    [[nodiscard]] const Device& device() const { return device_; }

private:
    class Recording;

    vnr_result add_ui_render_passes();
    vnr_result add_pipelines(const ContextSetup& setup);
    vnr_result replace_images(const ContextSetup& setup);
    vnr_result create_sampler(VkFilter filter, OwnedSampler& sampler) const;

    const Device& device_;
    ContextSetup setup_;
    PackedWeights weights_;
    OwnedSampler nearest_sampler_;
    OwnedSampler linear_sampler_;
    RenderPasses render_passes_;
    std::array<PassPipelines, kMaxPasses> passes_;
    OwnImages images_;
    FrameSlots slots_;
    Timers timers_;
    std::unique_ptr<ForeignContext> foreign_;
};

}  // namespace vernier::vulkan
