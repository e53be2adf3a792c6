#include "backends/vulkan/context.hpp"

#include <utility>

#include "core/error.hpp"

namespace vernier::vulkan {

vnr_result Context::init() {
    VNR_TRY(weights_.create(setup_.core, callbacks));
    VNR_TRY(replace_images(setup_));
    VNR_TRY(create_sampler(VK_FILTER_NEAREST, nearest_sampler_));
    VNR_TRY(create_sampler(VK_FILTER_LINEAR, linear_sampler_));
    const std::span<const Pass> passes = technique().passes;
    for (size_t index = 0; index < passes.size(); ++index) {
        // Also for passes that only a resize would bring into use.
        if (setup_.core.has_stage(passes[index].stage) && passes[index].shader != nullptr) {
            VNR_TRY(passes_[index].create_layouts(device_, passes[index], setup_.output));
        }
    }
    if (setup_.output.ui_subpass) {
        VNR_TRY(add_ui_render_passes());
    }
    VNR_TRY(add_pipelines(setup_));
    VNR_TRY(slots_.create(device_, technique(), std::span(passes_).first(passes.size()), ring().slot_count()));
    if (setup_.core.timers()) {
        const uint32_t valid_bits = device_.queue_family(setup_.vulkan.queue_family_index)->timestampValidBits;
        VNR_TRY(timers_.create(device_, ring().slot_count(), valid_bits));
    }
    return VNR_OK;
}

// Those of every size, so that no resize brings one that the host has no UI pipeline for.
vnr_result Context::add_ui_render_passes() {
    const Setup native = setup_.core.at_native_size();
    for (const Variant& variant : native.variants()) {
        for (const Pass& pass : technique().passes) {
            if (pass.stage == VNR_STAGE_FRAGMENT && pass.runs_in(variant) && pass.writes(kHostOutput, variant)) {
                const RenderPass* added = nullptr;
                VNR_TRY(render_passes_.add(device_, TargetFormats(pass, variant, setup_.output.format->format), true,
                                           added));
            }
        }
    }
    return VNR_OK;
}

vnr_result Context::add_pipelines(const ContextSetup& setup) {
    const std::span<const Pass> passes = technique().passes;
    for (const Variant& variant : setup.core.variants()) {
        for (size_t index = 0; index < passes.size(); ++index) {
            if (passes[index].runs_in(variant) && passes[index].shader != nullptr) {
                VNR_TRY(
                    passes_[index].add(device_, variant, setup.core.inference().shape, setup.output, render_passes_));
            }
        }
    }
    return VNR_OK;
}

vnr_result Context::create_sampler(VkFilter filter, OwnedSampler& sampler) const {
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = filter,
                                   .minFilter = filter,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    return sampler.create(device_, info, "create a sampler");
}

// The old images go only once the new ones exist, so that a failure loses nothing.
vnr_result Context::replace_images(const ContextSetup& setup) {
    OwnImages images;
    VNR_TRY(images.create(device_, setup.core));
    VNR_TRY(images.bind_memory(device_, setup.vulkan));
    if (const Foreign* foreign = foreign_of(technique())) {
        VNR_TRY(foreign->create(device_, setup, foreign_));
    }
    for (PassPipelines& pass : passes_) {
        pass.forget_framebuffers();
    }
    images_ = std::move(images);
    return VNR_OK;
}

vnr_result Context::resize(const vnr_context_desc* desc, const vnr_vk_context_desc* vk_desc) {
    ContextSetup setup;
    VNR_TRY(setup.init(device_, desc, vk_desc, helper()));
    if (!setup.core.differs_only_in_size(setup_.core) || !setup.output.same_as(setup_.output) ||
        setup.vulkan.queue_family_index != setup_.vulkan.queue_family_index) {
        return fail(
            VNR_ERROR_OPTIONS,
            "A resize may change only display_size, max_render_size, max_output_offset, pre_transform and the memory.");
    }
    VNR_TRY(add_pipelines(setup));
    VNR_TRY(replace_images(setup));
    setup_ = setup;
    for (uint32_t slot = 0; slot < ring().slot_count(); ++slot) {
        slots_[slot].framebuffer = {};
    }
    restart();
    return VNR_OK;
}

vnr_result Context::read_timings(uint64_t frame_number, vnr_timings& timings) const {
    vnr_timings read;
    uint32_t slot = 0;
    VNR_TRY(name_timings(frame_number, slot, read));
    VNR_TRY(timers_.read(slot, read));
    timings = read;
    return VNR_OK;
}

vnr_memory Context::memory() const {
    return {.persistent_bytes = images_.persistent_needs().size + (foreign_ ? foreign_->bytes() : 0),
            .scratch_bytes = images_.scratch_needs().size,
            .constant_bytes = slots_.constant_bytes()};
}

}  // namespace vernier::vulkan
