// Render pass objects and framebuffers.
#include "layer/tracking/hooks.hpp"
#include "layer/tracking/records.hpp"

namespace vernier::layer {
namespace {

template <typename Subpass>
std::vector<RenderPass::Use> uses_of(const Subpass& subpass) {
    std::vector<RenderPass::Use> uses;
    const auto add = [&](const auto* references, uint32_t count, Target::Role role) {
        for (uint32_t index = 0; references != nullptr && index < count; ++index) {
            if (references[index].attachment != VK_ATTACHMENT_UNUSED)
                uses.push_back({references[index].attachment, role});
        }
    };
    add(subpass.pColorAttachments, subpass.colorAttachmentCount, Target::Role::kColor);
    add(subpass.pDepthStencilAttachment, 1, Target::Role::kDepth);
    add(subpass.pResolveAttachments, subpass.colorAttachmentCount, Target::Role::kResolve);
    return uses;
}

bool has_chain(const VkAttachmentDescription& /*attachment*/) { return false; }
bool has_chain(const VkAttachmentDescription2& attachment) { return attachment.pNext != nullptr; }

bool is_plain(const VkRenderPassCreateInfo& info) { return info.pNext == nullptr; }
bool is_plain(const VkRenderPassCreateInfo2& info) { return info.pNext == nullptr && info.pSubpasses->viewMask == 0; }

bool has_views(const VkRenderPassCreateInfo& info) {
    return find_in_chain<void>(info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO) != nullptr;
}
bool has_views(const VkRenderPassCreateInfo2& info) { return info.pSubpasses->viewMask != 0; }

// Only loads, stores and initial layouts differ, so the game's framebuffers and pipelines fit the twins.
template <typename Info, typename Create>
void create_twins(const Device& device, Info info, const Create& create, RenderPass& pass) {
    std::vector attachments(info.pAttachments, info.pAttachments + info.attachmentCount);
    info.pAttachments = attachments.data();
    bool discards = false;
    bool can_resume = device.has_profile && info.subpassCount == 1 && is_plain(info);
    for (auto& attachment : attachments) {
        const auto store = [&](VkAttachmentStoreOp& operation) {
            if (operation != VK_ATTACHMENT_STORE_OP_DONT_CARE) return;
            operation = VK_ATTACHMENT_STORE_OP_STORE;
            discards = true;
        };
        store(attachment.storeOp);
        if ((aspects_of(attachment.format) & VK_IMAGE_ASPECT_STENCIL_BIT) != 0) store(attachment.stencilStoreOp);
        can_resume &= !has_chain(attachment);
    }
    if (discards && create(device.handle, &info, nullptr, &pass.storing) != VK_SUCCESS) {
        pass.storing = VK_NULL_HANDLE;
        return;
    }
    for (auto& attachment : attachments) {
        attachment.loadOp = attachment.stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        attachment.initialLayout = attachment.finalLayout;
    }
    if (can_resume && create(device.handle, &info, nullptr, &pass.resuming) != VK_SUCCESS)
        pass.resuming = VK_NULL_HANDLE;
}

template <auto kCreate, typename Info>
VKAPI_ATTR VkResult VKAPI_CALL create_render_pass(VkDevice handle, const Info* info,
                                                  const VkAllocationCallbacks* allocator, VkRenderPass* made) {
    const Device& device = device_of(handle);
    const VkResult result = (device.vk.*kCreate)(handle, info, allocator, made);
    if (result != VK_SUCCESS) return result;
    auto pass = std::make_shared<RenderPass>();
    for (const auto& attachment : std::span(info->pAttachments, info->attachmentCount)) {
        pass->attachments.push_back({.format = attachment.format,
                                     .final_layout = attachment.finalLayout,
                                     .load = attachment.loadOp,
                                     .stored = attachment.storeOp != VK_ATTACHMENT_STORE_OP_DONT_CARE});
    }
    for (const auto& subpass : std::span(info->pSubpasses, info->subpassCount))
        pass->subpasses.push_back(uses_of(subpass));
    pass->has_views = has_views(*info);
    create_twins(device, *info, device.vk.*kCreate, *pass);
    device.records->render_passes.add(*made, std::move(pass));
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_render_pass(VkDevice handle, VkRenderPass destroyed,
                                               const VkAllocationCallbacks* allocator) {
    const Device& device = device_of(handle);
    if (const auto pass = device.records->render_passes.remove(destroyed)) {
        device.vk.vkDestroyRenderPass(handle, pass->storing, nullptr);
        device.vk.vkDestroyRenderPass(handle, pass->resuming, nullptr);
    }
    device.vk.vkDestroyRenderPass(handle, destroyed, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL create_framebuffer(VkDevice handle, const VkFramebufferCreateInfo* info,
                                                  const VkAllocationCallbacks* allocator, VkFramebuffer* made) {
    const Device& device = device_of(handle);
    const VkResult result = device.vk.vkCreateFramebuffer(handle, info, allocator, made);
    if (result != VK_SUCCESS) return result;
    auto framebuffer = std::make_shared<Framebuffer>();
    if ((info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) == 0)
        framebuffer->views.assign(info->pAttachments, info->pAttachments + info->attachmentCount);
    device.records->framebuffers.add(*made, std::move(framebuffer));
    return result;
}

}  // namespace

Hooks render_pass_hooks() {
    return {
        VNR_HOOK(vkCreateRenderPass, create_render_pass<&DeviceFunctions::vkCreateRenderPass>),
        VNR_HOOK(vkCreateRenderPass2, create_render_pass<&DeviceFunctions::vkCreateRenderPass2>),
        VNR_HOOK(vkDestroyRenderPass, destroy_render_pass),
        VNR_HOOK(vkCreateFramebuffer, create_framebuffer),
        VNR_FORGETTING_HOOK(vkDestroyFramebuffer, framebuffers),
    };
}

}  // namespace vernier::layer
