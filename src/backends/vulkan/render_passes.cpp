#include "backends/vulkan/render_passes.hpp"

#include <algorithm>

#include "backends/vulkan/barriers.hpp"

namespace vernier::vulkan {
namespace {

// Layouts change in barriers outside the render pass. Every pixel of the render area is drawn, so our own targets are
// never loaded.
vnr_result create_render_pass(const Device& device, const TargetFormats& targets, VkAttachmentLoadOp output_load,
                              bool has_ui, OwnedRenderPass& render_pass) {
    const vnr_vk_state state = target_state(VNR_STAGE_FRAGMENT);
    std::array<VkAttachmentDescription, kMaxTargets> attachments{};
    uint32_t attachment_count = 0;
    std::array<VkAttachmentReference, kMaxTargets> references{};
    std::array<uint32_t, kMaxTargets> own_attachments{};
    uint32_t own_count = 0;
    for (uint32_t target = 0; target < targets.count; ++target) {
        if (targets.formats[target] == VK_FORMAT_UNDEFINED) {
            references[target] = {VK_ATTACHMENT_UNUSED};
            continue;
        }
        if (target != targets.output) {
            own_attachments[own_count++] = attachment_count;
        }
        references[target] = {attachment_count, state.layout};
        attachments[attachment_count++] = {
            .format = targets.formats[target],
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .loadOp = target == targets.output ? output_load : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .initialLayout = state.layout,
            .finalLayout = state.layout};
    }

    // The UI's subpass holds the output alone, so that its pipelines need neither write masks nor independentBlend.
    const std::array<VkSubpassDescription, 2> subpasses{{
        {.colorAttachmentCount = targets.count, .pColorAttachments = references.data()},
        {.colorAttachmentCount = 1,
         .pColorAttachments = &references[targets.output.value_or(0)],
         .preserveAttachmentCount = own_count,
         .pPreserveAttachments = own_attachments.data()},
    }};
    const VkSubpassDependency before_ui{0,
                                        VNR_VK_UI_SUBPASS,
                                        state.stages,
                                        state.stages,
                                        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                        state.access,
                                        VK_DEPENDENCY_BY_REGION_BIT};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = attachment_count,
                                      .pAttachments = attachments.data(),
                                      .subpassCount = has_ui ? 2U : 1U,
                                      .pSubpasses = subpasses.data(),
                                      .dependencyCount = has_ui ? 1U : 0U,
                                      .pDependencies = &before_ui};
    return render_pass.create(device, info, "create a render pass");
}

}  // namespace

TargetFormats::TargetFormats(const Pass& pass, const Variant& variant, VkFormat output_format) {
    for (const Binding& binding : pass.bindings) {
        if (binding.writes() && binding.applies_in(variant)) {
            const bool is_output = binding.image == &kHostOutput;
            formats[binding.slot] = is_output ? output_format : to_vulkan(binding.image->format);
            count = std::max(count, binding.slot + 1);
            if (is_output) {
                output = binding.slot;
            }
        }
    }
}

vnr_result RenderPasses::add(const Device& device, const TargetFormats& targets, bool ui_subpass,
                             const RenderPass*& found) {
    found = all_.find([&](const RenderPass& known) { return known.targets == targets; });
    if (found != nullptr) {
        return VNR_OK;
    }
    const bool has_ui = ui_subpass && targets.output;
    RenderPass created{.targets = targets, .ui_index = has_ui ? std::optional(ui_count_) : std::nullopt};
    VNR_TRY(create_render_pass(device, targets, VK_ATTACHMENT_LOAD_OP_DONT_CARE, has_ui, created.discarding));
    if (targets.output) {
        VNR_TRY(create_render_pass(device, targets, VK_ATTACHMENT_LOAD_OP_LOAD, has_ui, created.loading_output));
    }
    found = all_.add(device.callbacks, std::move(created));
    if (found == nullptr) {
        return VNR_ERROR_OUT_OF_MEMORY;
    }
    ui_count_ += has_ui ? 1 : 0;
    return VNR_OK;
}

VkRenderPass RenderPasses::with_ui(uint32_t index) const {
    const RenderPass* found = all_.find([&](const RenderPass& known) { return known.ui_index == index; });
    return found == nullptr ? VK_NULL_HANDLE : found->discarding.get();
}

}  // namespace vernier::vulkan
