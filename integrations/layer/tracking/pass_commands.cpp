// Commands that begin and end passes or change layouts, and interrupting a pass.
#include <algorithm>

#include "layer/tracking/owned.hpp"
#include "layer/tracking/recording.hpp"

namespace vernier::layer {

struct PassHooks {
    static void note_final_layouts(CommandBuffer& commands) {
        for (const Target& target : commands.pass_.targets) {
            if (target.view) commands.note_layout(*target.view, target.final_layout);
        }
    }

    // Colour targets come first, in the shaders' order.
    static void choose_subpass(CommandBuffer& commands, uint32_t subpass) {
        const std::vector<Target>& attachments = commands.resumption_.targets;
        const std::vector<RenderPass::Use>& uses = commands.resumption_.render_pass->subpasses[subpass];
        Pass& pass = commands.pass_;
        pass.subpass = subpass;
        pass.targets.clear();
        for (const RenderPass::Use& use : uses) pass.targets.emplace_back(attachments[use.attachment]).role = use.role;
        for (uint32_t index = 0; index < attachments.size(); ++index) {
            if (std::ranges::find(uses, index, &RenderPass::Use::attachment) == uses.end())
                pass.targets.push_back(attachments[index]);
        }
    }

    static void use_render_pass(CommandBuffer& commands, VkRenderPass handle, VkFramebuffer framebuffer,
                                std::span<const VkImageView> imageless_views) {
        const Records& records = *commands.device->records;
        auto& resumption =
            commands.resumption_ = {.render_pass = records.render_passes.find(handle), .framebuffer = framebuffer};
        resumption.imageless_views.assign(imageless_views.begin(), imageless_views.end());
        resumption.targets = resumption.render_pass->attachments;
        const auto record = records.framebuffers.find(framebuffer);
        const auto views = record && imageless_views.empty() ? std::span(record->views) : imageless_views;
        for (size_t index = 0; index < std::min(views.size(), resumption.targets.size()); ++index)
            resumption.targets[index].view = records.views.find(views[index]);
        commands.pass_ = {.subpass_count = static_cast<uint32_t>(resumption.render_pass->subpasses.size())};
    }

    static void announce_pass(CommandBuffer& commands) {
        commands.has_pass_ = true;
        ++commands.state_number_;
        Recording::tell_all(commands, [&](Listener& listener) { listener.before_pass(commands); });
        commands.inside_pass_ = true;
    }

    static void announce_end(CommandBuffer& commands) {
        commands.shift_viewport(0, 0);
        Recording::tell_all(commands, [&](Listener& listener) { listener.after_pass(commands); });
        commands.has_pass_ = false;
    }

    static VkSubpassContents contents_of(VkSubpassContents contents) { return contents; }
    static VkSubpassContents contents_of(const VkSubpassBeginInfo* info, const VkSubpassEndInfo* /*end*/ = nullptr) {
        return info->contents;
    }

    static void begin_render_pass(CommandBuffer& commands, VkRenderPassBeginInfo& info, VkSubpassContents contents) {
        const auto* imageless = find_in_chain<VkRenderPassAttachmentBeginInfo>(
            info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
        use_render_pass(commands, info.renderPass, info.framebuffer,
                        imageless != nullptr ? std::span(imageless->pAttachments, imageless->attachmentCount)
                                             : std::span<const VkImageView>{});
        auto& resumption = commands.resumption_;
        const bool stores = commands.keeps_attachments_ && resumption.render_pass->storing != VK_NULL_HANDLE;
        if (stores) info.renderPass = resumption.render_pass->storing;
        for (uint32_t index = 0; index < resumption.targets.size(); ++index) {
            Target& target = resumption.targets[index];
            target.stored |= stores;
            if (target.load == VK_ATTACHMENT_LOAD_OP_CLEAR && index < info.clearValueCount)
                target.clear = info.pClearValues[index];
        }
        if (resumption.render_pass->resuming == VK_NULL_HANDLE || info.pNext != imageless ||
            (imageless != nullptr && imageless->pNext != nullptr)) {
            resumption.obstacle = "its render pass has several subpasses, or uses an extension";
        }
        choose_subpass(commands, 0);
        commands.pass_.area = info.renderArea;
        commands.pass_.runs_secondaries = contents != VK_SUBPASS_CONTENTS_INLINE;
        announce_pass(commands);
    }

    static constexpr auto kBeginRenderPass = [](CommandBuffer& commands, auto next, const VkRenderPassBeginInfo* given,
                                                auto contents) {
        VkRenderPassBeginInfo info = *given;
        begin_render_pass(commands, info, contents_of(contents));
        info.renderArea = commands.scale_.of(info.renderArea);
        next(commands.handle, &info, contents);
    };

    static void next_subpass(CommandBuffer& commands, VkSubpassContents contents) {
        announce_end(commands);
        choose_subpass(commands, commands.pass_.subpass + 1);
        commands.pass_.runs_secondaries = contents != VK_SUBPASS_CONTENTS_INLINE;
        announce_pass(commands);
    }

    static constexpr auto kNextSubpass = [](CommandBuffer& commands, auto next, auto... arguments) {
        next_subpass(commands, contents_of(arguments...));
        next(commands.handle, arguments...);
    };

    static void end_pass(CommandBuffer& commands) {
        commands.inside_pass_ = false;
        commands.suspended_ = (commands.resumption_.rendering.flags & VK_RENDERING_SUSPENDING_BIT) != 0;
        note_final_layouts(commands);
        announce_end(commands);
        commands.scale_pass({});
    }

    static constexpr auto kEndPass = [](CommandBuffer& commands, auto next, auto... arguments) {
        next(commands.handle, arguments...);
        end_pass(commands);
    };

    static void add_targets(CommandBuffer& commands, const VkRenderingAttachmentInfo& attachment, Target::Role role) {
        const Records& records = *commands.device->records;
        if (const auto view = records.views.find(attachment.imageView)) {
            commands.pass_.targets.push_back({role, view, view->format, attachment.imageLayout, attachment.loadOp,
                                              attachment.storeOp != VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                              attachment.clearValue});
        }
        if (attachment.imageView == VK_NULL_HANDLE || attachment.resolveMode == VK_RESOLVE_MODE_NONE) return;
        if (const auto view = records.views.find(attachment.resolveImageView)) {
            commands.pass_.targets.push_back({Target::Role::kResolve, view, view->format, attachment.resolveImageLayout,
                                              VK_ATTACHMENT_LOAD_OP_DONT_CARE});
        }
    }

    static void begin_rendering(CommandBuffer& commands, PFN_vkCmdBeginRendering next, const VkRenderingInfo* given) {
        auto& resumption = commands.resumption_ = {.rendering = *given};
        auto& attachments = resumption.attachments;
        attachments.assign(given->pColorAttachments, given->pColorAttachments + given->colorAttachmentCount);
        attachments.reserve(attachments.size() + 2);
        VkRenderingInfo& info = resumption.rendering;
        info.pColorAttachments = attachments.data();
        if (info.pDepthAttachment != nullptr) info.pDepthAttachment = &attachments.emplace_back(*info.pDepthAttachment);
        if (info.pStencilAttachment != nullptr)
            info.pStencilAttachment = &attachments.emplace_back(*info.pStencilAttachment);

        // The parts of a suspended pass must be described alike, and another part may not be followed.
        const bool is_part = (info.flags & (VK_RENDERING_SUSPENDING_BIT | VK_RENDERING_RESUMING_BIT)) != 0;
        bool is_plain = info.pNext == nullptr && info.viewMask == 0;
        for (VkRenderingAttachmentInfo& attachment : attachments) {
            if (commands.keeps_attachments_ && !is_part && attachment.storeOp == VK_ATTACHMENT_STORE_OP_DONT_CARE)
                attachment.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
            is_plain &= attachment.pNext == nullptr;
        }
        if (is_part || !is_plain) resumption.obstacle = "its rendering is suspended and resumed, or uses an extension";

        commands.pass_ = {.area = info.renderArea,
                          .runs_secondaries = (info.flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) != 0};
        for (const auto& color : std::span(info.pColorAttachments, info.colorAttachmentCount))
            add_targets(commands, color, Target::Role::kColor);
        if (info.pDepthAttachment != nullptr) add_targets(commands, *info.pDepthAttachment, Target::Role::kDepth);
        commands.suspended_ = (info.flags & VK_RENDERING_RESUMING_BIT) != 0;
        note_final_layouts(commands);
        announce_pass(commands);
        info.renderArea = commands.scale_.of(info.renderArea);
        next(commands.handle, &info);
    }

    static void clear_attachments(CommandBuffer& commands, PFN_vkCmdClearAttachments next, uint32_t count,
                                  const VkClearAttachment* attachments, uint32_t area_count, const VkClearRect* given) {
        std::vector areas(given, given + area_count);
        for (VkClearRect& area : areas) area.rect = commands.scale_.of(area.rect);
        next(commands.handle, count, attachments, area_count, areas.data());
    }

    static void resume(CommandBuffer& commands) {
        auto& resumption = commands.resumption_;
        const VkRect2D area = commands.scale_.of(commands.pass_.area);
        if (!resumption.render_pass) {
            resumption.rendering.renderArea = area;
            for (VkRenderingAttachmentInfo& attachment : resumption.attachments)
                attachment.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
            return commands.vk->vkCmdBeginRendering(commands.handle, &resumption.rendering);
        }
        const VkRenderPassAttachmentBeginInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, nullptr,
                                                    static_cast<uint32_t>(resumption.imageless_views.size()),
                                                    resumption.imageless_views.data()};
        const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         views.attachmentCount > 0 ? &views : nullptr, resumption.render_pass->resuming,
                                         resumption.framebuffer, area};
        commands.vk->vkCmdBeginRenderPass(commands.handle, &info, VK_SUBPASS_CONTENTS_INLINE);
    }

    template <typename Barrier>
    static void note_barriers(CommandBuffer& commands, uint32_t count, const Barrier* barriers) {
        for (const Barrier& barrier : std::span(barriers, count)) {
            if (barrier.subresourceRange.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT) continue;
            Recording::tell_all(commands, [&](Listener& listener) {
                listener.before_layout_change(commands, barrier.image, barrier.oldLayout, barrier.newLayout);
            });
            // An image that changes queues may no longer be ours to touch.
            const bool released = barrier.srcQueueFamilyIndex != barrier.dstQueueFamilyIndex &&
                                  barrier.srcQueueFamilyIndex == commands.queue_family;
            commands.layouts_.push_back(
                {barrier.image, barrier.subresourceRange, released ? VK_IMAGE_LAYOUT_UNDEFINED : barrier.newLayout});
        }
    }

    // Both end with the image barriers.
    static constexpr auto kBarrier = [](CommandBuffer& commands, auto next, auto... arguments) {
        const std::tuple all(arguments...);
        note_barriers(commands, std::get<sizeof...(arguments) - 2>(all), std::get<sizeof...(arguments) - 1>(all));
        next(commands.handle, arguments...);
    };

    static void barrier2(CommandBuffer& commands, PFN_vkCmdPipelineBarrier2 next, const VkDependencyInfo* info) {
        note_barriers(commands, info->imageMemoryBarrierCount, info->pImageMemoryBarriers);
        next(commands.handle, info);
    }

    static void wait_events2(CommandBuffer& commands, PFN_vkCmdWaitEvents2 next, uint32_t count, const VkEvent* events,
                             const VkDependencyInfo* infos) {
        for (const VkDependencyInfo& info : std::span(infos, count))
            note_barriers(commands, info.imageMemoryBarrierCount, info.pImageMemoryBarriers);
        next(commands.handle, count, events, infos);
    }

    static constexpr auto kRemap = [](CommandBuffer& commands, auto next, const void* info) {
        commands.resumption_.obstacle = "its pass has remapped its attachments";
        next(commands.handle, info);
    };

    static constexpr auto kOpenScope = [](CommandBuffer& commands, auto next, auto... arguments) {
        ++commands.open_scopes_;
        next(commands.handle, arguments...);
    };

    static constexpr auto kCloseScope = [](CommandBuffer& commands, auto next, auto... arguments) {
        --commands.open_scopes_;
        next(commands.handle, arguments...);
    };
};

void Recording::inherit_pass(CommandBuffer& commands, const VkCommandBufferInheritanceInfo& info) {
    commands.pass_ = {};
    if (info.renderPass != VK_NULL_HANDLE) {
        PassHooks::use_render_pass(commands, info.renderPass, info.framebuffer, {});
        PassHooks::choose_subpass(commands, info.subpass);
    } else if (const auto* formats = find_in_chain<VkCommandBufferInheritanceRenderingInfo>(
                   info.pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO)) {
        for (const VkFormat format : std::span(formats->pColorAttachmentFormats, formats->colorAttachmentCount))
            commands.pass_.targets.push_back({.role = Target::Role::kColor, .format = format});
        if (formats->depthAttachmentFormat != VK_FORMAT_UNDEFINED)
            commands.pass_.targets.push_back({.role = Target::Role::kDepth, .format = formats->depthAttachmentFormat});
    }
    commands.resumption_.obstacle = "it is in a secondary command buffer";
    commands.pass_.inherited = commands.inside_pass_ = true;
    PassHooks::announce_pass(commands);
}

const Target* Pass::find(Target::Role role) const {
    const auto found = std::ranges::find(targets, role, &Target::role);
    return found == targets.end() ? nullptr : &*found;
}

void CommandBuffer::note_layout(const ImageView& view, VkImageLayout layout) {
    layouts_.push_back({view.image->handle, {aspects_of(view.format), view.level, 1, view.layer, 1}, layout});
}

VkImageLayout CommandBuffer::layout_of(const ImageView& view) const {
    const auto found = std::find_if(layouts_.rbegin(), layouts_.rend(), [&](const LayoutChange& change) {
        const VkImageSubresourceRange& range = change.range;
        return change.image == view.image->handle && view.level >= range.baseMipLevel &&
               view.level - range.baseMipLevel < range.levelCount && view.layer >= range.baseArrayLayer &&
               view.layer - range.baseArrayLayer < range.layerCount;
    });
    return found == layouts_.rend() ? VK_IMAGE_LAYOUT_UNDEFINED : found->layout;
}

const char* CommandBuffer::obstacle_to_interrupting() const {
    if (!inside_pass_) return "no pass has begun";
    if (resumption_.obstacle != nullptr) return resumption_.obstacle;
    if (!keeps_attachments_) return "its attachments are not stored";
    if (open_scopes_ != 0) return "a query, transform feedback or conditional rendering is active";
    return pass_.runs_secondaries ? "its draws are in secondary command buffers" : nullptr;
}

const char* CommandBuffer::interrupt_pass(const std::function<void()>& add_work) {
    if (const char* obstacle = obstacle_to_interrupting()) return obstacle;
    resumption_.render_pass ? vk->vkCmdEndRenderPass(handle) : vk->vkCmdEndRendering(handle);
    inside_pass_ = false;
    PassHooks::note_final_layouts(*this);
    full_barrier(*device, handle);
    attempt("add work to a pass", add_work);
    full_barrier(*device, handle);
    PassHooks::resume(*this);
    inside_pass_ = true;
    return nullptr;
}

Hooks pass_command_hooks() {
    return {
        VNR_ROUTE(vkCmdBeginRenderPass, PassHooks::kBeginRenderPass),
        VNR_ROUTE(vkCmdBeginRenderPass2, PassHooks::kBeginRenderPass),
        VNR_ROUTE(vkCmdNextSubpass, PassHooks::kNextSubpass),
        VNR_ROUTE(vkCmdNextSubpass2, PassHooks::kNextSubpass),
        VNR_ROUTE(vkCmdEndRenderPass, PassHooks::kEndPass),
        VNR_ROUTE(vkCmdEndRenderPass2, PassHooks::kEndPass),
        VNR_ROUTE(vkCmdBeginRendering, PassHooks::begin_rendering),
        VNR_ROUTE(vkCmdEndRendering, PassHooks::kEndPass),
        VNR_ROUTE(vkCmdSetRenderingAttachmentLocations, PassHooks::kRemap),
        VNR_ROUTE(vkCmdSetRenderingInputAttachmentIndices, PassHooks::kRemap),
        VNR_ROUTE(vkCmdClearAttachments, PassHooks::clear_attachments),
        VNR_ROUTE(vkCmdPipelineBarrier, PassHooks::kBarrier),
        VNR_ROUTE(vkCmdWaitEvents, PassHooks::kBarrier),
        VNR_ROUTE(vkCmdPipelineBarrier2, PassHooks::barrier2),
        VNR_ROUTE(vkCmdWaitEvents2, PassHooks::wait_events2),
        VNR_ROUTE(vkCmdBeginQuery, PassHooks::kOpenScope),
        VNR_ROUTE(vkCmdEndQuery, PassHooks::kCloseScope),
        VNR_ROUTE(vkCmdBeginQueryIndexedEXT, PassHooks::kOpenScope),
        VNR_ROUTE(vkCmdEndQueryIndexedEXT, PassHooks::kCloseScope),
        VNR_ROUTE(vkCmdBeginTransformFeedbackEXT, PassHooks::kOpenScope),
        VNR_ROUTE(vkCmdEndTransformFeedbackEXT, PassHooks::kCloseScope),
        VNR_ROUTE(vkCmdBeginConditionalRenderingEXT, PassHooks::kOpenScope),
        VNR_ROUTE(vkCmdEndConditionalRenderingEXT, PassHooks::kCloseScope),
    };
}

}  // namespace vernier::layer
