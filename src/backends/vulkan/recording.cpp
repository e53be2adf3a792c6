// Records a planned frame. It runs any technique's table, and knows none.
#include <algorithm>
#include <cstring>

#include "backends/vulkan/context.hpp"
#include "backends/vulkan/host_images.hpp"
#include "backends/vulkan/output_hook.hpp"
#include "core/error.hpp"
#include "core/plan.hpp"

namespace vernier::vulkan {
namespace {

// Names a stretch of commands for debuggers and profilers.
class Label {
public:
    Label(const Device& device, VkCommandBuffer commands, const char* name) : device_(device), commands_(commands) {
        if (device_.has_debug_utils()) {
            const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
            device_.vk().vkCmdBeginDebugUtilsLabelEXT(commands_, &label);
        }
    }
    Label(const Label&) = delete;
    Label& operator=(const Label&) = delete;
    ~Label() {
        if (device_.has_debug_utils()) {
            device_.vk().vkCmdEndDebugUtilsLabelEXT(commands_);
        }
    }

private:
    const Device& device_;
    VkCommandBuffer commands_;
};

// What can be checked only once the frame's variant is known.
vnr_result check_for_variant(const ContextSetup& setup, const Frame& frame, const vnr_vk_frame& vk_frame) {
    const Variant& variant = frame.variant;
    if (vk_frame.draw_ui != nullptr && !(setup.output.ui_subpass && variant.stage == VNR_STAGE_FRAGMENT)) {
        return fail(VNR_ERROR_OPTIONS, "draw_ui needs a context with ui_subpass, and VNR_STAGE_FRAGMENT.");
    }
    if (variant.keep_alpha && vk_frame.output.before.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
        return fail(VNR_ERROR_LAYOUT,
                    "output.before.layout is UNDEFINED, which would discard the alpha that options.alpha keeps.");
    }
    const VkFormat motion = vk_frame.motion.format;
    if (motion == VK_FORMAT_R16G16_SNORM || motion == VK_FORMAT_R16G16B16A16_SNORM) {
        return check_sentinel_fits_snorm(setup.core, frame, find_format(motion)->name);
    }
    return VNR_OK;
}

}  // namespace

class Context::Recording {
public:
    Recording(Context& context, const CheckedFrame& checked, const vnr_vk_frame& vk_frame, HostImages& host_images,
              uint32_t slot)
        : context_(context),
          device_(context.device_),
          checked_(checked),
          frame_(checked.frame),
          vk_frame_(vk_frame),
          commands_(vk_frame.command_buffer),
          host_images_(host_images),
          slot_index_(slot),
          slot_(context.slots_[slot]),
          passes_(context.technique().passes),
          plan_(context.technique(), checked.frame) {}

    // The only step of ours that can fail, so it comes before any command.
    vnr_result create_framebuffers() {
        for (size_t index = 0; index < passes_.size(); ++index) {
            const Pass& pass = passes_[index];
            if (pass.stage == VNR_STAGE_FRAGMENT && pass.runs_in(frame_.variant) &&
                (pass.writes(kHostOutput, frame_.variant) || framebuffer_of(index).get() == VK_NULL_HANDLE)) {
                VNR_TRY(create_framebuffer(index));
            }
        }
        return VNR_OK;
    }

    // Fails only if another maker's library does.
    vnr_result record_commands() {
        vnr_result result = VNR_OK;
        std::memcpy(slot_.constants, plan_.constants().data(), plan_.constants().size());
        context_.images_.begin_frame(frame_.reset && !frame_.variant.same_frames);

        const Label label(device_, commands_, context_.technique().info.id);
        // An earlier reset may never have been submitted.
        if (frame_.reset && !context_.weights_.packed().empty()) {
            upload_weights();
        }
        context_.timers_.begin_frame(commands_, slot_index_);
        for (size_t index = 0; index < passes_.size(); ++index) {
            if (passes_[index].runs_in(frame_.variant)) {
                if (passes_[index].shader != nullptr) {
                    record_pass(index);
                } else {
                    result = record_foreign(passes_[index]);
                }
                context_.timers_.end_pass(commands_);
            }
        }
        if (frame_.variant.ui_found && !frame_.variant.same_frames) {
            exchange_ui_verdict();
        }
        Barriers barriers;
        host_images_.hand_back(barriers);
        barriers.record(device_, commands_);
        return result;
    }

private:
    [[nodiscard]] uint32_t parity() const { return context_.timeline().parity(frame_); }

    BoundImage find(const Binding& binding) {
        if (!has_binding(context_.technique(), frame_.variant, binding)) {
            return {};
        }
        return binding.image->lifetime == Lifetime::kHost ? host_images_.find(binding.image->host)
                                                          : context_.images_.find(binding, parity());
    }

    // They travel within the command buffer, so there is no staging memory to keep.
    void upload_weights() {
        constexpr size_t kMostInCommand = 65536;
        const BoundImage weights = find({.image = &kWeights});
        Barriers barriers;
        barriers.add(*weights.tracked,
                     {VK_IMAGE_LAYOUT_GENERAL, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT});
        barriers.record(device_, commands_);
        const std::span<const std::byte> packed = context_.weights_.packed();
        for (size_t start = 0; start < packed.size(); start += kMostInCommand) {
            device_.vk().vkCmdUpdateBuffer(commands_, weights.buffer, start,
                                           std::min(kMostInCommand, packed.size() - start), &packed[start]);
        }
    }

    // Heeds that of the slot's last frame, which is complete, and asks for this one's.
    void exchange_ui_verdict() {
        if (*slot_.ui_verdict != std::byte{0}) {
            context_.warnings.note_ui_mismatch();
        }
        TrackedImage& verdict = *find({.image = context_.technique().ui_verdict}).tracked;
        Barriers barriers;
        barriers.add(verdict, {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                               VK_ACCESS_TRANSFER_READ_BIT});
        barriers.record(device_, commands_);
        context_.slots_.read_ui_verdict(device_, commands_, verdict.image, slot_index_);
    }

    Pipeline& pipeline_of(size_t pass) { return *context_.passes_[pass].find(frame_.variant); }

    OwnedFramebuffer& framebuffer_of(size_t pass) {
        return passes_[pass].writes(kHostOutput, frame_.variant) ? slot_.framebuffer
                                                                 : pipeline_of(pass).framebuffers[parity()];
    }

    vnr_result create_framebuffer(size_t pass) {
        std::array<VkImageView, kMaxTargets> views{};
        vnr_size size{device_.limits().maxFramebufferWidth, device_.limits().maxFramebufferHeight};
        for (const Binding& binding : passes_[pass].bindings) {
            if (binding.writes() && binding.applies_in(frame_.variant)) {
                views[binding.slot] = find(binding).view;
                const vnr_size image_size = frame_.region(*binding.image).image_size;
                size = {std::min(size.width, image_size.width), std::min(size.height, image_size.height)};
            }
        }
        const auto present = std::remove(views.begin(), views.end(), VkImageView{VK_NULL_HANDLE}) - views.begin();
        const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pipeline_of(pass).render_pass->discarding.get(),
                                           .attachmentCount = static_cast<uint32_t>(present),
                                           .pAttachments = views.data(),
                                           .width = size.width,
                                           .height = size.height,
                                           .layers = 1};
        return framebuffer_of(pass).create(device_, info, "create a framebuffer");
    }

    // Brings one image into the state that a pass needs it in. The result is empty if the variant has no such image.
    VkDescriptorImageInfo prepare(const Pass& pass, const Binding& binding, Barriers& barriers) {
        const BoundImage image = find(binding);
        if (image.tracked == nullptr) {
            return {};
        }
        vnr_vk_state& state = image.tracked->state;
        if (!binding.writes()) {
            barriers.add(*image.tracked, sampled_state(pass.stage, state.layout));
            const OwnedSampler& sampler =
                binding.access == Access::kLinear ? context_.linear_sampler_ : context_.nearest_sampler_;
            return {sampler.get(), image.view, state.layout};
        }
        // Nobody reads what our own targets held. In GENERAL they stay as they are, which spares compute any
        // transition.
        const vnr_vk_state wanted =
            target_state(pass.stage, frame_.variant.keep_alpha && binding.image == &kHostOutput);
        if (binding.image->lifetime != Lifetime::kHost && state.layout != wanted.layout) {
            state.layout = VK_IMAGE_LAYOUT_UNDEFINED;
        }
        barriers.add(*image.tracked, wanted);
        return {VK_NULL_HANDLE, image.view, state.layout};
    }

    VkDescriptorBufferInfo prepare_buffer(const Binding& binding, Barriers& barriers) {
        const BoundImage bound = find(binding);
        barriers.add(*bound.tracked, buffer_state(binding.writes()));
        return {bound.buffer, 0, VK_WHOLE_SIZE};
    }

    void bind_images(const Pass& pass, VkDescriptorSet set) {
        Barriers barriers;
        std::array<VkDescriptorImageInfo, kMaxBindings> images{};
        std::array<VkDescriptorBufferInfo, kMaxBindings> buffers;
        // A specialization constant does not remove a binding from a shader, so an absent input needs a stand-in.
        // So does an absent target, or the set may still name a view that is gone, and lavapipe would follow it.
        VkDescriptorImageInfo stand_in_input{};
        VkDescriptorImageInfo stand_in_target{};
        for (size_t index = 0; index < pass.bindings.size(); ++index) {
            if (pass.bindings[index].image->is_buffer()) {
                buffers[index] = prepare_buffer(pass.bindings[index], barriers);
                continue;
            }
            images[index] = prepare(pass, pass.bindings[index], barriers);
            VkDescriptorImageInfo& stand_in = pass.bindings[index].writes() ? stand_in_target : stand_in_input;
            if (stand_in.imageView == VK_NULL_HANDLE) {
                stand_in = {context_.nearest_sampler_.get(), images[index].imageView, images[index].imageLayout};
            }
        }
        barriers.record(device_, commands_);

        std::array<VkWriteDescriptorSet, kMaxBindings> writes;
        uint32_t count = 0;
        for (size_t index = 0; index < pass.bindings.size(); ++index) {
            const Descriptor descriptor = descriptor_of(pass, pass.bindings[index]);
            const bool absent = images[index].imageView == VK_NULL_HANDLE;
            const VkDescriptorImageInfo& stand_in = pass.bindings[index].writes() ? stand_in_target : stand_in_input;
            if (descriptor.exists()) {
                writes[count++] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = descriptor.binding,
                                   .descriptorCount = 1,
                                   .descriptorType = descriptor.type,
                                   .pImageInfo = absent ? &stand_in : &images[index]};
            }
            if (pass.bindings[index].image->is_buffer()) {
                writes[count - 1].pImageInfo = nullptr;
                writes[count - 1].pBufferInfo = &buffers[index];
            }
        }
        device_.vk().vkUpdateDescriptorSets(device_.handle(), count, writes.data(), 0, nullptr);
    }

    void record_pass(size_t index) {
        const Functions& vk = device_.vk();
        const Pass& pass = passes_[index];
        const PassPipelines& pipelines = context_.passes_[index];
        const Pipeline& pipeline = pipeline_of(index);
        const Label label(device_, commands_, pass.name);
        bind_images(pass, slot_.descriptor_sets[index]);

        const bool draws = pass.stage == VNR_STAGE_FRAGMENT;
        const VkPipelineBindPoint point = draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
        vk.vkCmdBindPipeline(commands_, point, pipeline.handle.get());
        vk.vkCmdBindDescriptorSets(commands_, point, pipelines.layout(), 0, 1, &slot_.descriptor_sets[index], 0,
                                   nullptr);
        if (pass.writes(kHostOutput, frame_.variant)) {
            bind_hook(pass, point, pipelines.layout());
        }
        const Work& work = plan_.work(pass);
        if (draws) {
            draw(pipeline, framebuffer_of(index).get(), work);
        } else {
            vk.vkCmdDispatch(commands_, work.size.width, work.size.height, 1);
        }
    }

    // Nothing is known of how the library uses its images.
    vnr_result record_foreign(const Pass& pass) {
        Barriers barriers;
        std::array<BoundImage, kMaxBindings> images;
        for (size_t index = 0; index < pass.bindings.size(); ++index) {
            images[index] = find(pass.bindings[index]);
            const bool writes = pass.bindings[index].writes();
            if (images[index].tracked != nullptr) {
                barriers.add(*images[index].tracked,
                             any_work(writes ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL));
            }
        }
        barriers.record(device_, commands_);
        return context_.foreign_->record(checked_, vk_frame_, images);
    }

    void bind_hook(const Pass& pass, VkPipelineBindPoint point, VkPipelineLayout layout) const {
        const Functions& vk = device_.vk();
        if (vk_frame_.hook_set != VK_NULL_HANDLE) {
            vk.vkCmdBindDescriptorSets(commands_, point, layout, VNR_VK_HOOK_SET, 1, &vk_frame_.hook_set, 0, nullptr);
        }
        if (vk_frame_.hook_constants != nullptr) {
            vk.vkCmdPushConstants(commands_, layout, shader_stage_of(pass), 0,
                                  context_.setup_.output.hook.constant_bytes, vk_frame_.hook_constants);
        }
    }

    void draw(const Pipeline& pipeline, VkFramebuffer framebuffer, const Work& work) const {
        const Functions& vk = device_.vk();
        const ivec2 corner = to_ivec2(work.offset);
        const VkRect2D area{{corner.x, corner.y}, {work.size.width, work.size.height}};
        const vec4 bounds = join(to_vec2(work.offset), to_vec2(work.size));
        const VkViewport viewport{bounds.x, bounds.y, bounds.z, bounds.w, 0.0F, 1.0F};
        const RenderPass& render_pass = *pipeline.render_pass;
        const OwnedRenderPass& chosen = pipeline.key.keeps_alpha ? render_pass.loading_output : render_pass.discarding;
        const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                          .renderPass = chosen.get(),
                                          .framebuffer = framebuffer,
                                          .renderArea = area};
        vk.vkCmdBeginRenderPass(commands_, &begin, VK_SUBPASS_CONTENTS_INLINE);
        vk.vkCmdSetViewport(commands_, 0, 1, &viewport);
        vk.vkCmdSetScissor(commands_, 0, 1, &area);
        vk.vkCmdDraw(commands_, 3, 1, 0, 0);
        if (render_pass.ui_index) {
            vk.vkCmdNextSubpass(commands_, VK_SUBPASS_CONTENTS_INLINE);
            if (vk_frame_.draw_ui != nullptr) {
                vk_frame_.draw_ui(vk_frame_.draw_ui_user, commands_, *render_pass.ui_index);
            }
        }
        vk.vkCmdEndRenderPass(commands_);
    }

    Context& context_;
    const Device& device_;
    const CheckedFrame& checked_;
    const Frame& frame_;
    const vnr_vk_frame& vk_frame_;
    VkCommandBuffer commands_;
    HostImages& host_images_;
    uint32_t slot_index_;
    FrameSlot& slot_;
    std::span<const Pass> passes_;
    Plan plan_;
};

vnr_result Context::check(const vnr_frame& frame, const vnr_vk_frame& vk_frame, HostImages& host_images,
                          CheckedFrame& checked, FrameRing::Turn& turn) const {
    VNR_TRY(check_reserved(vk_frame, "vnr_vk_frame"));
    VNR_TRY(require(vk_frame.command_buffer, "command_buffer"));
    VNR_TRY(host_images.init(device_, setup_.core, setup_.output.format->format, vk_frame));
    VNR_TRY(check_in_timeline(frame, host_images.placements(), checked));
    checked.frame.weights = weights_.numbers();
    VNR_TRY(check_for_variant(setup_, checked.frame, vk_frame));
    VNR_TRY(check_hook_frame(setup_.output.hook, vk_frame));
    VNR_TRY(foreign_ ? foreign_->check(checked.frame, vk_frame) : VNR_OK);
    return ring().next(frame, turn);
}

vnr_result Context::record(const vnr_frame& frame, const vnr_vk_frame& vk_frame) {
    HostImages host_images;
    CheckedFrame checked;
    FrameRing::Turn turn;
    VNR_TRY(check(frame, vk_frame, host_images, checked, turn));

    Recording recording(*this, checked, vk_frame, host_images, turn.slot);
    VNR_TRY(recording.create_framebuffers());
    const vnr_result result = recording.record_commands();

    advance(turn, checked);
    return result;
}

}  // namespace vernier::vulkan
