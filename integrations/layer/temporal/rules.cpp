#include "layer/temporal/rules.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace vernier::layer {

bool is_padded(VkExtent2D size, VkExtent2D wanted, double scale) {
    const auto fits = [&](uint32_t side, uint32_t wanted_side) {
        return side >= std::floor(wanted_side * scale) && side <= std::ceil(wanted_side * scale) + kMaxPadding;
    };
    return wanted.width != 0 && fits(size.width, wanted.width) && fits(size.height, wanted.height);
}

VkRect2D area_of(const VkViewport& viewport) {
    const auto whole = [](float value) { return static_cast<int32_t>(std::lround(value)); };
    return {{whole(viewport.x), whole(std::min(viewport.y, viewport.y + viewport.height))},
            {static_cast<uint32_t>(whole(viewport.width)), static_cast<uint32_t>(whole(std::abs(viewport.height)))}};
}

VkRect2D within(VkRect2D area, VkExtent2D size) {
    const auto crop = [](int32_t& start, uint32_t& length, uint32_t side) {
        const int64_t end = std::clamp<int64_t>(int64_t{start} + length, 0, side);
        start = static_cast<int32_t>(std::clamp<int64_t>(start, 0, end));
        length = static_cast<uint32_t>(end - start);
    };
    crop(area.offset.x, area.extent.width, size.width);
    crop(area.offset.y, area.extent.height, size.height);
    return area;
}

bool lies_beside(const VkViewport& viewport, const VkViewport& scene) {
    const auto is_outside = [](float start, float length, float scene_start, float scene_length) {
        return std::abs(2 * (start - scene_start) + length - scene_length) >= std::abs(scene_length);
    };
    return is_outside(viewport.x, viewport.width, scene.x, scene.width) ||
           is_outside(viewport.y, viewport.height, scene.y, scene.height);
}

bool matches(const Device& device, const TargetRule& rule, const ImageView& view) {
    return (rule.format == VK_FORMAT_UNDEFINED || rule.format == view.format || rule.format == view.image->format) &&
           (!rule.size || is_padded(view.size(), {(*rule.size)[0], (*rule.size)[1]})) &&
           (!rule.scale || is_padded(view.size(), device.swapchain_size, *rule.scale)) &&
           (rule.name.empty() || rule.name == device.name_of(*view.image));
}

bool is_scene_depth(const Device& device, const TargetRule& rule, const ImageView& view) {
    // A format alone would match shadow maps too.
    const bool is_placed =
        rule.size || rule.scale || !rule.name.empty() || is_padded(view.size(), device.swapchain_size);
    return is_placed && aspects_of(view.format) != VK_IMAGE_ASPECT_COLOR_BIT && matches(device, rule, view);
}

bool Command::has_state_of(const Anchor& anchor) const {
    if (kind == Kind::kPass || kind == Kind::kTransfer) return anchor.is_pass();
    const Pipeline& pipeline = *commands.pipeline(point());
    if (kind == Kind::kDispatch) {
        return anchor.shader == pipeline.compute_hash && !anchor.depth_test && !anchor.depth_write && !anchor.blend;
    }
    const DepthState depth = commands.depth_state();
    const bool writes = depth.test && depth.write;
    return (!anchor.shader || anchor.shader == pipeline.vertex_hash || anchor.shader == pipeline.fragment_hash) &&
           anchor.depth_test.value_or(depth.test) == depth.test && anchor.depth_write.value_or(writes) == writes &&
           anchor.blend.value_or(commands.blends()) == commands.blends();
}

bool Command::is(const Anchor& anchor) const {
    return has_state_of(anchor) && (!anchor.target || target(*anchor.target).view.image);
}

ImageInUse Command::bound(const TargetRule& rule, bool storage_only) const {
    if (kind == Kind::kPass || kind == Kind::kTransfer) return {};
    for (const Resource& resource : commands.resources(point())) {
        if (resource.view && (!storage_only || resource.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) &&
            rule.set.value_or(resource.slot.set) == resource.slot.set &&
            rule.binding.value_or(resource.slot.binding) == resource.slot.binding &&
            matches(*commands.device, rule, *resource.view)) {
            return {*resource.view, resource.layout};
        }
    }
    return {};
}

ImageInUse Command::target(const TargetRule& rule) const {
    if (kind == Kind::kTransfer) {
        return matches(*commands.device, rule, transfer->destination)
                   ? ImageInUse{transfer->destination, transfer->destination_layout}
                   : ImageInUse{};
    }
    if (kind == Kind::kDispatch || rule.binding) return bound(rule, true);
    if (commands.pass() == nullptr) return {};
    for (const Target& attachment : commands.pass()->targets) {
        if (attachment.view && attachment.role != Target::Role::kOther &&
            matches(*commands.device, rule, *attachment.view)) {
            return {*attachment.view, attachment.final_layout};
        }
    }
    return {};
}

VkImageLayout Command::layout_of(const ImageView& view) const {
    if (kind == Kind::kDraw && commands.pass() != nullptr) {
        for (const Target& attachment : commands.pass()->targets) {
            if (attachment.view && is_same(*attachment.view, view)) return attachment.final_layout;
        }
    }
    return commands.layout_of(view);
}

VkRect2D Command::area_in(const ImageView& view) const {
    if (kind == Kind::kTransfer) return transfer->destination_area;
    if (const std::optional<VkViewport> viewport = commands.viewport(); viewport && kind == Kind::kDraw) {
        return within(area_of(*viewport), view.size());
    }
    const VkExtent2D window = commands.device->swapchain_size;
    return {{}, is_padded(view.size(), window) ? window : view.size()};
}

void Command::require_room() const {
    constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    if ((commands.device->families[commands.queue_family].queueFlags & kNeeded) != kNeeded) {
        throw std::runtime_error("its queue cannot both draw and compute");
    }
    if (kind == Kind::kDraw) {
        if (const char* obstacle = commands.obstacle_to_interrupting()) throw std::runtime_error(obstacle);
    } else if (!commands.can_add_work()) {
        throw std::runtime_error("it lies inside a render pass, a query or conditional rendering");
    }
}

void Command::put_before(const std::function<void()>& add_work) const {
    require_room();
    std::exception_ptr failure;
    const auto add_and_restore = [&] {
        try {
            add_work();
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
        commands.restore_bindings();
    };
    if (kind == Kind::kDraw) {
        commands.interrupt_pass(add_and_restore);
    } else {
        add_and_restore();
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace vernier::layer
