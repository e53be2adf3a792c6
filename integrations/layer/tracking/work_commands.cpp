// Draws, dispatches and copies.
#include "layer/tracking/recording.hpp"

namespace vernier::layer {

struct WorkHooks {
    static void settle_scissor(CommandBuffer& commands) {
        const Pipeline& pipeline = *commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS);
        const std::optional<VkRect2D>& given =
            pipeline.fixed_scissor ? pipeline.fixed_scissor : commands.dynamic_scissor_;
        if (!given || pipeline.scissor == Pipeline::Viewport::kNotSet) return;
        const VkRect2D scissor = commands.scale_.is_whole() ? *given : commands.scale_.of(*given);
        const auto numbers = [](const VkRect2D& of) { return std::bit_cast<std::array<uint32_t, 4>>(of); };
        if (commands.driver_scissor_ && numbers(scissor) == numbers(*commands.driver_scissor_)) return;
        commands.driver_scissor_ = scissor;
        if (pipeline.scissor == Pipeline::Viewport::kDynamicWithCount) {
            commands.vk->vkCmdSetScissorWithCount(commands.handle, 1, &scissor);
        } else {
            commands.vk->vkCmdSetScissor(commands.handle, 0, 1, &scissor);
        }
    }

    // Gives the driver the viewport that the game means, scaled and shifted, and its scissor.
    static void settle_viewport(CommandBuffer& commands) {
        commands.viewport_stale_ = false;
        settle_scissor(commands);
        const Pipeline::Viewport command = commands.pipeline(VK_PIPELINE_BIND_POINT_GRAPHICS)->viewport;
        std::optional<VkViewport> viewport = commands.viewport();
        if (!viewport || command == Pipeline::Viewport::kNotSet) return;
        viewport = commands.scale_.of(*viewport);
        viewport->x += commands.shift_[0];
        viewport->y += commands.shift_[1];
        const auto numbers = [](const VkViewport& of) { return std::bit_cast<std::array<float, 6>>(of); };
        if (commands.driver_viewport_ && numbers(*viewport) == numbers(*commands.driver_viewport_)) return;
        commands.driver_viewport_ = viewport;
        if (command == Pipeline::Viewport::kDynamicWithCount) {
            commands.vk->vkCmdSetViewportWithCount(commands.handle, 1, &*viewport);
        } else {
            commands.vk->vkCmdSetViewport(commands.handle, 0, 1, &*viewport);
        }
    }

    static uint64_t kind_of(const CommandBuffer& commands, Draw draw) {
        return 2 * commands.state_number_ + (draw.is_quad() ? 1 : 0);
    }

    [[gnu::noinline]] static bool announce_draw(CommandBuffer& commands, Draw draw) {
        commands.skip_votes_ = commands.skipped_kind_ = commands.wrapped_kind_ = 0;
        commands.wrapper_ = nullptr;
        if (!Recording::ask_all(commands, [&](Listener& listener) { return listener.before_draw(commands, draw); }))
            return false;
        if (commands.viewport_stale_) settle_viewport(commands);
        if (commands.skip_votes_ == commands.hearing_.size())
            (commands.wrapper_ != nullptr ? commands.wrapped_kind_ : commands.skipped_kind_) = kind_of(commands, draw);
        return true;
    }

    static bool is_skipped(const CommandBuffer& commands, Draw draw) {
        return commands.skipped_kind_ == kind_of(commands, draw);
    }

    static void run_draw(CommandBuffer& commands, Draw draw, auto next, auto... arguments) {
        if (is_skipped(commands, draw)) return next(commands.handle, arguments...);
        if (commands.wrapped_kind_ != kind_of(commands, draw) && !announce_draw(commands, draw)) return;
        bool is_open = false;
        if (commands.wrapper_ != nullptr)
            attempt("follow a draw", [&] { is_open = commands.wrapper_->open(commands, draw); });
        next(commands.handle, arguments...);
        if (is_open) commands.wrapper_->close(commands);
    }

    // Apart, and without `next`, so that a skipped draw saves no registers.
    template <auto kNext, typename... Arguments>
    [[gnu::noinline]] static void draw_heard(CommandBuffer& commands, uint32_t vertices, uint32_t instances,
                                             Arguments... arguments) {
        run_draw(commands, {vertices, instances}, commands.vk->*kNext, vertices, instances, arguments...);
    }

    template <auto kNext>
    static constexpr auto kDraw = [](CommandBuffer& commands, auto next, uint32_t vertices, uint32_t instances,
                                     auto... arguments) {
        is_skipped(commands, {vertices, instances}) ? next(commands.handle, vertices, instances, arguments...)
                                                    : draw_heard<kNext>(commands, vertices, instances, arguments...);
    };

    static constexpr auto kDrawUncounted = [](CommandBuffer& commands, auto next, auto... arguments) {
        run_draw(commands, {}, next, arguments...);
    };

    static void run_list(CommandBuffer& commands, const DrawList& list, Draw draw, auto next, auto... arguments) {
        commands.draw_list_ = &list;
        run_draw(commands, draw, next, arguments...);
        commands.draw_list_ = nullptr;
    }

    static void draw_indirect(CommandBuffer& commands, PFN_vkCmdDrawIndirect next, VkBuffer buffer, VkDeviceSize offset,
                              uint32_t count, uint32_t stride) {
        run_list(commands, {count, stride, buffer, offset}, {}, next, buffer, offset, count, stride);
    }

    // VK_EXT_multi_draw's list counts as one draw.
    static uint32_t vertices_of(const VkMultiDrawInfoEXT& draw) { return draw.vertexCount; }
    static uint32_t vertices_of(const VkMultiDrawIndexedInfoEXT& draw) { return draw.indexCount; }
    static constexpr auto kDrawSeveral = [](CommandBuffer& commands, auto next, uint32_t count, const auto* draws,
                                            uint32_t instances, auto... arguments) {
        run_list(commands, {.count = count, .stride = std::get<1>(std::tuple(arguments...)), .parts = draws},
                 {count == 1 ? vertices_of(*draws) : 0, instances}, next, count, draws, instances, arguments...);
    };

    template <typename Record>
    static void run_dispatch(CommandBuffer& commands, const Dispatch& groups, const Record& record) {
        const auto ask = [&](Listener& listener) { return listener.before_dispatch(commands, groups); };
        commands.work_scales_ = {};
        if (!Recording::ask_all(commands, ask)) return;
        record(commands.work_scales_[0]);
        Recording::tell_all(commands, [&](Listener& listener) { listener.after_dispatch(commands); });
    }

    static void dispatch(CommandBuffer& commands, PFN_vkCmdDispatch next, uint32_t x, uint32_t y, uint32_t z) {
        run_dispatch(commands, {x, y, z}, [&](Scale scale) {
            const VkExtent2D groups = scale.of(VkExtent2D{x, y});
            next(commands.handle, groups.width, groups.height, z);
        });
    }

    static void dispatch_base(CommandBuffer& commands, PFN_vkCmdDispatchBase next, uint32_t base_x, uint32_t base_y,
                              uint32_t base_z, uint32_t x, uint32_t y, uint32_t z) {
        run_dispatch(commands, {x, y, z}, [&](Scale scale) {
            const auto [base, groups] =
                scale.of(VkRect2D{{static_cast<int32_t>(base_x), static_cast<int32_t>(base_y)}, {x, y}});
            next(commands.handle, base.x, base.y, base_z, groups.width, groups.height, z);
        });
    }

    static void dispatch_indirect(CommandBuffer& commands, PFN_vkCmdDispatchIndirect next, VkBuffer buffer,
                                  VkDeviceSize offset) {
        run_dispatch(commands, {}, [&](Scale /*scale*/) { next(commands.handle, buffer, offset); });
    }

    static constexpr auto kTraceRays = [](CommandBuffer& commands, auto next, auto... arguments) {
        Recording::tell_all(commands, [&](Listener& listener) { listener.before_rays(commands); });
        next(commands.handle, arguments...);
    };

    static VkRect2D area_between(const VkOffset3D (&corners)[2]) {
        const auto [left, right] = std::minmax(corners[0].x, corners[1].x);
        const auto [top, bottom] = std::minmax(corners[0].y, corners[1].y);
        return {{left, top}, {static_cast<uint32_t>(right - left), static_cast<uint32_t>(bottom - top)}};
    }

    template <typename Region>
    static Transfer describe(const CommandBuffer& commands, VkImage source, VkImageLayout source_layout,
                             VkImage destination, VkImageLayout destination_layout, const Region& region) {
        const auto end_of = [&](VkImage handle, const VkImageSubresourceLayers& part) {
            const auto image = commands.device->records->images.find(handle);
            return ImageView{VK_NULL_HANDLE, image, image ? image->format : VK_FORMAT_UNDEFINED, part.mipLevel,
                             part.baseArrayLayer};
        };
        Transfer transfer{"blit", end_of(source, region.srcSubresource), end_of(destination, region.dstSubresource),
                          source_layout, destination_layout};
        if constexpr (requires { region.extent; }) {
            const bool resolves = std::is_same_v<Region, VkImageResolve> || std::is_same_v<Region, VkImageResolve2>;
            const VkExtent2D size{region.extent.width, region.extent.height};
            transfer.kind = resolves ? "resolve" : "copy";
            transfer.source_area = {{region.srcOffset.x, region.srcOffset.y}, size};
            transfer.destination_area = {{region.dstOffset.x, region.dstOffset.y}, size};
        } else {
            transfer.source_area = area_between(region.srcOffsets);
            transfer.destination_area = area_between(region.dstOffsets);
            const auto backwards = [](const VkOffset3D(&corners)[2]) {
                return std::pair(corners[0].x > corners[1].x, corners[0].y > corners[1].y);
            };
            transfer.mirrors = backwards(region.srcOffsets) != backwards(region.dstOffsets);
        }
        return transfer;
    }

    static void scale_corners(Scale scale, VkOffset3D (&corners)[2]) {
        const auto [start, size] = scale.of(area_between(corners));
        const auto place = [](int32_t& a, int32_t& b, int32_t first, uint32_t length) {
            int32_t& least = a <= b ? a : b;
            (&least == &a ? b : a) = first + static_cast<int32_t>(length);
            least = first;
        };
        place(corners[0].x, corners[1].x, start.x, size.width);
        place(corners[0].y, corners[1].y, start.y, size.height);
    }

    template <typename Region>
    static std::vector<Region> scaled_regions(const CommandBuffer& commands, uint32_t count, const Region* given) {
        const auto [from, to] = commands.work_scales_;
        std::vector regions(given, given + count);
        for (Region& region : regions) {
            if constexpr (requires { region.extent; }) {
                const VkExtent2D size{region.extent.width, region.extent.height};
                const VkRect2D source = from.of(VkRect2D{{region.srcOffset.x, region.srcOffset.y}, size});
                const VkRect2D destination = from.of(VkRect2D{{region.dstOffset.x, region.dstOffset.y}, size});
                region.srcOffset = {source.offset.x, source.offset.y, region.srcOffset.z};
                region.dstOffset = {destination.offset.x, destination.offset.y, region.dstOffset.z};
                region.extent = {std::min(source.extent.width, destination.extent.width),
                                 std::min(source.extent.height, destination.extent.height), region.extent.depth};
            } else {
                scale_corners(from, region.srcOffsets);
                scale_corners(to, region.dstOffsets);
            }
        }
        return regions;
    }

    static void run_transfer(CommandBuffer& commands, const Transfer& transfer, const std::function<void()>& record) {
        commands.work_scales_ = {};
        if (!transfer.source.image || !transfer.destination.image) return record();
        commands.note_layout(transfer.source, transfer.source_layout);
        commands.note_layout(transfer.destination, transfer.destination_layout);
        const auto ask = [&](Listener& listener) { return listener.before_transfer(commands, transfer); };
        if (!Recording::ask_all(commands, ask)) return;
        record();
        Recording::tell_all(commands, [&](Listener& listener) { listener.after_transfer(commands, transfer); });
    }

    static constexpr auto kTransfer =
        [](CommandBuffer& commands, auto next, VkImage source, VkImageLayout source_layout, VkImage destination,
           VkImageLayout destination_layout, uint32_t count, const auto* regions, auto... filter) {
            run_transfer(commands, describe(commands, source, source_layout, destination, destination_layout, *regions),
                         [&] {
                             next(commands.handle, source, source_layout, destination, destination_layout, count,
                                  scaled_regions(commands, count, regions).data(), filter...);
                         });
        };

    static constexpr auto kTransfer2 = [](CommandBuffer& commands, auto next, const auto* info) {
        run_transfer(commands,
                     describe(commands, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout,
                              *info->pRegions),
                     [&] {
                         const auto regions = scaled_regions(commands, info->regionCount, info->pRegions);
                         auto scaled = *info;
                         scaled.pRegions = regions.data();
                         next(commands.handle, &scaled);
                     });
    };

    static void announce_upload(CommandBuffer& commands, VkBuffer destination, VkBuffer source, Upload upload) {
        constexpr VkBufferUsageFlags kConstants = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
        upload.destination = commands.device->records->buffers.find(destination);
        if (!upload.destination || (upload.destination->usage & kConstants) == 0) return;
        upload.source = commands.device->records->buffers.find(source);
        Recording::tell_all(commands, [&](Listener& listener) { listener.before_upload(commands, upload); });
    }

    template <typename Region>
    static void announce_copy(CommandBuffer& commands, VkBuffer source, VkBuffer destination, uint32_t count,
                              const Region* regions) {
        for (const Region& region : std::span(regions, count)) {
            announce_upload(commands, destination, source,
                            {.offset = region.dstOffset, .size = region.size, .source_offset = region.srcOffset});
        }
    }

    static void copy_buffer(CommandBuffer& commands, PFN_vkCmdCopyBuffer next, VkBuffer source, VkBuffer destination,
                            uint32_t count, const VkBufferCopy* regions) {
        announce_copy(commands, source, destination, count, regions);
        next(commands.handle, source, destination, count, regions);
    }

    static void copy_buffer2(CommandBuffer& commands, PFN_vkCmdCopyBuffer2 next, const VkCopyBufferInfo2* info) {
        announce_copy(commands, info->srcBuffer, info->dstBuffer, info->regionCount, info->pRegions);
        next(commands.handle, info);
    }

    static void update_buffer(CommandBuffer& commands, PFN_vkCmdUpdateBuffer next, VkBuffer destination,
                              VkDeviceSize offset, VkDeviceSize size, const void* data) {
        const std::span bytes(static_cast<const std::byte*>(data), static_cast<size_t>(size));
        announce_upload(commands, destination, VK_NULL_HANDLE, {.offset = offset, .size = size, .bytes = bytes});
        next(commands.handle, destination, offset, size, data);
    }
};

void Recording::settle_viewport(CommandBuffer& commands) { WorkHooks::settle_viewport(commands); }

Hooks work_command_hooks() {
    return {
        VNR_ROUTE(vkCmdDraw, WorkHooks::kDraw<&DeviceFunctions::vkCmdDraw>),
        VNR_ROUTE(vkCmdDrawIndexed, WorkHooks::kDraw<&DeviceFunctions::vkCmdDrawIndexed>),
        VNR_ROUTE(vkCmdDrawMultiEXT, WorkHooks::kDrawSeveral),
        VNR_ROUTE(vkCmdDrawMultiIndexedEXT, WorkHooks::kDrawSeveral),
        VNR_ROUTE(vkCmdDrawIndirect, WorkHooks::draw_indirect),
        VNR_ROUTE(vkCmdDrawIndexedIndirect, WorkHooks::draw_indirect),
        VNR_ROUTE(vkCmdDrawIndirectCount, WorkHooks::kDrawUncounted),
        VNR_ROUTE(vkCmdDrawIndexedIndirectCount, WorkHooks::kDrawUncounted),
        VNR_ROUTE(vkCmdDrawIndirectByteCountEXT, WorkHooks::kDrawUncounted),
        VNR_ROUTE(vkCmdDrawMeshTasksEXT, WorkHooks::kDrawUncounted),
        VNR_ROUTE(vkCmdDrawMeshTasksIndirectEXT, WorkHooks::kDrawUncounted),
        VNR_ROUTE(vkCmdDrawMeshTasksIndirectCountEXT, WorkHooks::kDrawUncounted),
        VNR_ROUTE(vkCmdDispatch, WorkHooks::dispatch),
        VNR_ROUTE(vkCmdDispatchBase, WorkHooks::dispatch_base),
        VNR_ROUTE(vkCmdDispatchIndirect, WorkHooks::dispatch_indirect),
        VNR_ROUTE(vkCmdTraceRaysKHR, WorkHooks::kTraceRays),
        VNR_ROUTE(vkCmdTraceRaysIndirectKHR, WorkHooks::kTraceRays),
        VNR_ROUTE(vkCmdTraceRaysIndirect2KHR, WorkHooks::kTraceRays),
        VNR_ROUTE(vkCmdTraceRaysNV, WorkHooks::kTraceRays),
        VNR_ROUTE(vkCmdCopyImage, WorkHooks::kTransfer),
        VNR_ROUTE(vkCmdBlitImage, WorkHooks::kTransfer),
        VNR_ROUTE(vkCmdResolveImage, WorkHooks::kTransfer),
        VNR_ROUTE(vkCmdCopyImage2, WorkHooks::kTransfer2),
        VNR_ROUTE(vkCmdBlitImage2, WorkHooks::kTransfer2),
        VNR_ROUTE(vkCmdResolveImage2, WorkHooks::kTransfer2),
        VNR_ROUTE(vkCmdCopyBuffer, WorkHooks::copy_buffer),
        VNR_ROUTE(vkCmdCopyBuffer2, WorkHooks::copy_buffer2),
        VNR_ROUTE(vkCmdUpdateBuffer, WorkHooks::update_buffer),
    };
}

}  // namespace vernier::layer
