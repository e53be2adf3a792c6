// Commands that bind pipelines, descriptors and constants or set state, and CommandBuffer's view of what they bound.
#include <algorithm>
#include <cstring>

#include "layer/tracking/recording.hpp"

namespace vernier::layer {

struct BindingHooks {
    static constexpr size_t kVec4 = 16;  // bytes

    static void bind_pipeline(CommandBuffer& commands, PFN_vkCmdBindPipeline next, VkPipelineBindPoint point,
                              VkPipeline handle) {
        if (point <= VK_PIPELINE_BIND_POINT_COMPUTE) {
            auto& known = commands.known_pipelines_[slot_of<std::tuple_size_v<decltype(commands.known_pipelines_)>>(
                std::bit_cast<uint64_t>(handle))];
            if (known.handle != handle) known = {handle, look_up(commands, handle)};
            commands.points_[point].handle = handle;
            commands.points_[point].pipeline = known.pipeline;
            if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
                if (known.pipeline->viewport == Pipeline::Viewport::kNotSet) commands.driver_viewport_.reset();
                if (known.pipeline->scissor == Pipeline::Viewport::kNotSet) commands.driver_scissor_.reset();
                commands.viewport_stale_ = true;
                ++commands.state_number_;
            }
        }
        next(commands.handle, point, handle);
        // The layer has made these dynamic, and may not know the extension whose draw comes next.
        const Pipeline& drawing = *commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
        if (point == VK_PIPELINE_BIND_POINT_GRAPHICS && (drawing.fixed_viewport || drawing.fixed_scissor))
            Recording::settle_viewport(commands);
    }

    static const Pipeline* look_up(CommandBuffer& commands, VkPipeline handle) {
        auto pipeline = commands.device->records->pipelines.find(handle);
        return commands.pipelines_.emplace_back(pipeline ? std::move(pipeline) : std::make_shared<Pipeline>()).get();
    }

    static void bind_sets(CommandBuffer& commands, PFN_vkCmdBindDescriptorSets next, VkPipelineBindPoint point,
                          VkPipelineLayout layout, uint32_t first, uint32_t count, const VkDescriptorSet* sets,
                          uint32_t offset_count, const uint32_t* offsets) {
        if (first + count > CommandBuffer::kMaxSets || offset_count > CommandBuffer::kMaxDynamicOffsets) [[unlikely]] {
            Recording::lose_track(commands, "over 32 descriptor sets or dynamic offsets");
        } else if (point <= VK_PIPELINE_BIND_POINT_COMPUTE) {
            commands.state_number_ += commands.bindings_heard_;
            // Which offsets are whose is worked out when someone asks.
            for (uint32_t index = 0; index < count; ++index) {
                CommandBuffer::BoundSet& bound = commands.points_[point].sets[first + index];
                bound.order = ++commands.bind_count_;
                bound.layout = layout;
                bound.handle = sets[index];
                bound.first_of_call = first;
                if (sets[index] == VK_NULL_HANDLE) bound.order = 0;
                for (uint32_t offset = 0; offset < offset_count; ++offset) bound.offsets[offset] = offsets[offset];
            }
        }
        next(commands.handle, point, layout, first, count, sets, offset_count, offsets);
    }

    static std::span<const uint32_t> dynamic_offsets(const Device& device, const CommandBuffer::BoundSet& bound,
                                                     uint32_t set) {
        const auto layout = device.records->pipeline_layouts.find(bound.layout);
        const auto count_of = [&](uint32_t index) {
            return layout && layout->sets[index] ? layout->sets[index]->dynamic_count : 0;
        };
        uint32_t first = 0;
        for (uint32_t index = bound.first_of_call; index < set; ++index) first += count_of(index);
        if (first + count_of(set) > bound.offsets.size()) return {};
        return std::span(bound.offsets).subspan(first, count_of(set));
    }

    // Pushes add to those before them, for as long as the set's layout stays.
    template <typename Write>
    static void push(CommandBuffer& commands, VkPipelineBindPoint point, VkPipelineLayout layout_handle, uint32_t set,
                     const Write& write) {
        if (point > VK_PIPELINE_BIND_POINT_COMPUTE) return;
        if (set >= CommandBuffer::kMaxSets) return Recording::lose_track(commands, "over 32 descriptor sets");
        CommandBuffer::BoundSet& bound = commands.points_[point].sets[set];
        const bool was_pushed = bound.order != 0 && bound.handle == VK_NULL_HANDLE && bound.pushed;
        if (!was_pushed || bound.layout != layout_handle) {
            const auto layout = commands.device->records->pipeline_layouts.find(layout_handle);
            if (!layout || !layout->sets[set]) return;
            if (!was_pushed || bound.pushed->layout()->bindings != layout->sets[set]->bindings)
                bound.pushed = std::make_shared<DescriptorSet>(layout->sets[set]);
        }
        bound.order = ++commands.bind_count_;
        bound.layout = layout_handle;
        bound.handle = VK_NULL_HANDLE;
        bound.first_of_call = set;
        commands.state_number_ += commands.bindings_heard_;
        if (!write(*bound.pushed) && point == VK_PIPELINE_BIND_POINT_COMPUTE)
            Recording::lose_track(commands, "pushed descriptors of an extension's type");
    }

    static void push_set(CommandBuffer& commands, PFN_vkCmdPushDescriptorSetKHR next, VkPipelineBindPoint point,
                         VkPipelineLayout layout, uint32_t set, uint32_t count, const VkWriteDescriptorSet* writes) {
        push(commands, point, layout, set, [&](DescriptorSet& pushed) {
            return std::all_of(writes, writes + count, [&](const auto& write) { return pushed.write(write); });
        });
        next(commands.handle, point, layout, set, count, writes);
    }

    static void push_set_by_template(CommandBuffer& commands, PFN_vkCmdPushDescriptorSetWithTemplateKHR next,
                                     VkDescriptorUpdateTemplate handle, VkPipelineLayout layout, uint32_t set,
                                     const void* data) {
        if (const auto update = commands.device->records->templates.find(handle)) {
            push(commands, update->point, layout, set,
                 [&](DescriptorSet& pushed) { return pushed.write(*update, data); });
        }
        next(commands.handle, handle, layout, set, data);
    }

    static void push_constants(CommandBuffer& commands, PFN_vkCmdPushConstants next, VkPipelineLayout layout,
                               VkShaderStageFlags stages, uint32_t offset, uint32_t size, const void* bytes) {
        // Games push for each draw, so the usual case calls nothing but the driver.
        if (commands.repeated_push_ != CommandBuffer::PushRange{layout, stages, offset, size}) [[unlikely]]
            return push_other_range(commands, layout, stages, offset, size, bytes);
        std::byte* kept = &commands.push_bytes_[offset];
        const auto copy = [&](size_t at) { std::memcpy(kept + at, static_cast<const std::byte*>(bytes) + at, kVec4); };
        for (size_t at = size; at > kVec4; at -= kVec4) copy(at - kVec4);
        copy(0);
        next(commands.handle, layout, stages, offset, size, bytes);
    }

    [[gnu::noinline]] static void push_other_range(CommandBuffer& commands, VkPipelineLayout layout,
                                                   VkShaderStageFlags stages, uint32_t offset, uint32_t size,
                                                   const void* bytes) {
        commands.vk->vkCmdPushConstants(commands.handle, layout, stages, offset, size, bytes);
        const CommandBuffer::PushRange range{layout, stages, offset, size};
        if (range.offset + range.size > CommandBuffer::kMaxPushBytes)
            return Recording::lose_track(commands, "over 256 bytes of push constants");
        std::erase_if(commands.push_ranges_, [&](const CommandBuffer::PushRange& earlier) {
            return earlier.stages == range.stages && earlier.offset == range.offset && earlier.size == range.size;
        });
        commands.push_ranges_.push_back(range);
        commands.repeated_push_ = size >= kVec4 ? range : CommandBuffer::PushRange{};
        std::memcpy(&commands.push_bytes_[offset], bytes, size);
        commands.push_size_ = std::max(commands.push_size_, range.offset + range.size);
    }

    static void note_viewport(CommandBuffer& commands, std::optional<VkViewport> viewport) {
        commands.dynamic_viewport_ = commands.driver_viewport_ = viewport;
        commands.viewport_stale_ = true;
        ++commands.state_number_;
    }

    static void set_viewport(CommandBuffer& commands, PFN_vkCmdSetViewport next, uint32_t first, uint32_t count,
                             const VkViewport* viewports) {
        if (first == 0) note_viewport(commands, *viewports);
        next(commands.handle, first, count, viewports);
    }

    static void set_viewport_with_count(CommandBuffer& commands, PFN_vkCmdSetViewportWithCount next, uint32_t count,
                                        const VkViewport* viewports) {
        note_viewport(commands, count == 1 ? std::optional(*viewports) : std::nullopt);
        next(commands.handle, count, viewports);
    }

    static const VkRect2D* note_scissor(CommandBuffer& commands, const VkRect2D& scissor) {
        commands.dynamic_scissor_ = scissor;
        return &commands.driver_scissor_.emplace(commands.scale_.is_whole() ? scissor : commands.scale_.of(scissor));
    }

    static void set_scissor(CommandBuffer& commands, PFN_vkCmdSetScissor next, uint32_t first, uint32_t count,
                            const VkRect2D* scissors) {
        if (first != 0 || count != 1) next(commands.handle, first, count, scissors);
        if (first == 0) next(commands.handle, 0, 1, note_scissor(commands, *scissors));
    }

    static void set_scissor_with_count(CommandBuffer& commands, PFN_vkCmdSetScissorWithCount next, uint32_t count,
                                       const VkRect2D* scissors) {
        commands.dynamic_scissor_ = commands.driver_scissor_ = std::nullopt;
        next(commands.handle, count, count == 1 ? note_scissor(commands, *scissors) : scissors);
    }

    static void set_depth_test(CommandBuffer& commands, PFN_vkCmdSetDepthTestEnable next, VkBool32 on) {
        commands.dynamic_depth_.test = on != 0;
        ++commands.state_number_;
        next(commands.handle, on);
    }

    static void set_depth_write(CommandBuffer& commands, PFN_vkCmdSetDepthWriteEnable next, VkBool32 on) {
        commands.dynamic_depth_.write = on != 0;
        ++commands.state_number_;
        next(commands.handle, on);
    }

    static void set_depth_compare(CommandBuffer& commands, PFN_vkCmdSetDepthCompareOp next, VkCompareOp compare) {
        commands.dynamic_depth_.compare = compare;
        ++commands.state_number_;
        next(commands.handle, compare);
    }

    static void set_blending(CommandBuffer& commands, PFN_vkCmdSetColorBlendEnableEXT next, uint32_t first,
                             uint32_t count, const VkBool32* on) {
        if (first == 0) commands.dynamic_blends_ = count > 0 && *on != 0;
        ++commands.state_number_;
        next(commands.handle, first, count, on);
    }

    static void set_topology(CommandBuffer& commands, PFN_vkCmdSetPrimitiveTopology next,
                             VkPrimitiveTopology topology) {
        commands.dynamic_topology_ = topology;
        next(commands.handle, topology);
    }

    static void set_signed_depth(CommandBuffer& commands, PFN_vkCmdSetDepthClipNegativeOneToOneEXT next, VkBool32 on) {
        commands.dynamic_signed_depth_ = on != 0;
        next(commands.handle, on);
    }

    static constexpr auto kBindFeedbackBuffers = [](CommandBuffer& commands, auto next, auto... arguments) {
        commands.binds_feedback_buffers_ = true;
        next(commands.handle, arguments...);
    };

    static void begin_label(CommandBuffer& commands, PFN_vkCmdBeginDebugUtilsLabelEXT next,
                            const VkDebugUtilsLabelEXT* label) {
        commands.labels_.emplace_back(label->pLabelName != nullptr ? label->pLabelName : "");
        next(commands.handle, label);
    }

    static void end_label(CommandBuffer& commands, PFN_vkCmdEndDebugUtilsLabelEXT next) {
        if (!commands.labels_.empty()) commands.labels_.pop_back();  // it may have begun in another command buffer
        next(commands.handle);
    }
};

DepthState CommandBuffer::depth_state() const {
    const Pipeline& bound = *pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    const bool test = bound.dynamic_depth_test ? dynamic_depth_.test : bound.depth.test;
    return {test, test && (bound.dynamic_depth_write ? dynamic_depth_.write : bound.depth.write),
            bound.dynamic_depth_compare ? dynamic_depth_.compare : bound.depth.compare};
}

bool CommandBuffer::blends() const {
    const Pipeline& bound = *pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    return bound.dynamic_blending ? dynamic_blends_ : bound.blends;
}

VkPrimitiveTopology CommandBuffer::topology() const {
    const Pipeline& bound = *pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    return bound.dynamic_topology ? dynamic_topology_ : bound.topology;
}

bool CommandBuffer::has_signed_depth() const {
    const Pipeline& bound = *pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    return bound.dynamic_signed_depth ? dynamic_signed_depth_ : bound.signed_depth;
}

std::optional<VkViewport> CommandBuffer::viewport() const {
    const Pipeline& bound = *pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
    return bound.fixed_viewport || bound.viewport == Pipeline::Viewport::kNotSet ? bound.fixed_viewport
                                                                                 : dynamic_viewport_;
}

SetBinding CommandBuffer::bound_set(VkPipelineBindPoint point, uint32_t set) const {
    if (binding_number(point, set) == 0) return {};
    const BoundSet& bound = points_[point].sets[set];
    return {bound.layout, bound.handle,
            bound.handle == VK_NULL_HANDLE ? bound.pushed : device->records->sets.find(bound.handle),
            BindingHooks::dynamic_offsets(*device, bound, set)};
}

std::vector<Resource> CommandBuffer::resources(VkPipelineBindPoint point) const {
    std::vector<Resource> found;
    for (const Slot slot : pipeline(point)->slots) {
        const SetBinding bound = bound_set(point, slot.set);
        if (bound.set) bound.set->collect(*device, slot, bound.dynamic_offsets, found);
    }
    return found;
}

void CommandBuffer::restore_bindings() {
    const BindPoint& compute = points_[VK_PIPELINE_BIND_POINT_COMPUTE];
    if (compute.handle != VK_NULL_HANDLE) vk->vkCmdBindPipeline(handle, VK_PIPELINE_BIND_POINT_COMPUTE, compute.handle);

    // In the game's order, so that the same sets disturb the same others.
    std::vector<std::pair<uint64_t, uint32_t>> order;
    for (uint32_t set = 0; set < kMaxSets; ++set) {
        if (compute.sets[set].order != 0) order.emplace_back(compute.sets[set].order, set);
    }
    std::sort(order.begin(), order.end());
    for (const auto& [when, set] : order) {
        const BoundSet& bound = compute.sets[set];
        if (bound.handle != VK_NULL_HANDLE) {
            const auto offsets = BindingHooks::dynamic_offsets(*device, bound, set);
            vk->vkCmdBindDescriptorSets(handle, VK_PIPELINE_BIND_POINT_COMPUTE, bound.layout, set, 1, &bound.handle,
                                        static_cast<uint32_t>(offsets.size()), offsets.data());
        } else if (bound.pushed) {
            push_descriptors(*this, VK_PIPELINE_BIND_POINT_COMPUTE, bound.layout, set, *bound.pushed->layout(),
                             bound.pushed->descriptors());
        }
    }
    push_instead(push_constants());
}

void CommandBuffer::push_instead(std::span<const std::byte> bytes) const {
    for (const PushRange& range : push_ranges_)
        vk->vkCmdPushConstants(handle, range.layout, range.stages, range.offset, range.size, &bytes[range.offset]);
}

constexpr auto kUnfollowed = [](CommandBuffer& commands, auto next, auto... arguments) {
    Recording::lose_track(commands, "shader objects, descriptor buffers or the commands of VK_KHR_maintenance6");
    next(commands.handle, arguments...);
};

Hooks binding_command_hooks() {
#define VNR_UNFOLLOWED(name, ...) VNR_ROUTE(name, kUnfollowed),
    return {VNR_ROUTE(vkCmdBindPipeline, BindingHooks::bind_pipeline),
            VNR_ROUTE(vkCmdBindDescriptorSets, BindingHooks::bind_sets),
            VNR_ROUTE(vkCmdPushDescriptorSet, BindingHooks::push_set),
            VNR_ROUTE(vkCmdPushDescriptorSetWithTemplate, BindingHooks::push_set_by_template),
            VNR_ROUTE(vkCmdPushConstants, BindingHooks::push_constants),
            VNR_ROUTE(vkCmdSetViewport, BindingHooks::set_viewport),
            VNR_ROUTE(vkCmdSetViewportWithCount, BindingHooks::set_viewport_with_count),
            VNR_ROUTE(vkCmdSetScissor, BindingHooks::set_scissor),
            VNR_ROUTE(vkCmdSetScissorWithCount, BindingHooks::set_scissor_with_count),
            VNR_ROUTE(vkCmdSetDepthTestEnable, BindingHooks::set_depth_test),
            VNR_ROUTE(vkCmdSetDepthWriteEnable, BindingHooks::set_depth_write),
            VNR_ROUTE(vkCmdSetDepthCompareOp, BindingHooks::set_depth_compare),
            VNR_ROUTE(vkCmdSetColorBlendEnableEXT, BindingHooks::set_blending),
            VNR_ROUTE(vkCmdSetPrimitiveTopology, BindingHooks::set_topology),
            VNR_ROUTE(vkCmdSetDepthClipNegativeOneToOneEXT, BindingHooks::set_signed_depth),
            VNR_ROUTE(vkCmdBindTransformFeedbackBuffersEXT, BindingHooks::kBindFeedbackBuffers),
            VNR_ROUTE(vkCmdBeginDebugUtilsLabelEXT, BindingHooks::begin_label),
            VNR_ROUTE(vkCmdEndDebugUtilsLabelEXT, BindingHooks::end_label),
            VNR_LAYER_UNFOLLOWED_COMMANDS(VNR_UNFOLLOWED)};
#undef VNR_UNFOLLOWED
}

}  // namespace vernier::layer
