#include "backends/vulkan/host_images.hpp"

#include "core/error.hpp"

namespace vernier::vulkan {
namespace {

vnr_vk_state with_default(const vnr_vk_state& state) { return state.stages == 0 ? any_work(state.layout) : state; }

vnr_result check_layouts(const char* name, const vnr_vk_image& given, HostImage role) {
    if (given.before.layout == VK_IMAGE_LAYOUT_UNDEFINED && role != kOutputImage) {
        return fail(VNR_ERROR_LAYOUT, "%s.before.layout is UNDEFINED, which would discard the image.", name);
    }
    const VkImageLayout after =
        given.after.layout == VK_IMAGE_LAYOUT_UNDEFINED ? given.before.layout : given.after.layout;
    if (after == VK_IMAGE_LAYOUT_UNDEFINED || after == VK_IMAGE_LAYOUT_PREINITIALIZED) {
        return fail(VNR_ERROR_LAYOUT, "%s.after.layout must name a layout that the image can be left in.", name);
    }
    return VNR_OK;
}

// A host with separateDepthStencilLayouts may name a layout of depth alone, which a barrier must not apply to stencil.
VkImageAspectFlags aspects_to_move(const vnr_vk_image& given, const FormatInfo& format) {
    const auto is_depth_only = [](VkImageLayout layout) {
        return layout == VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL || layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL;
    };
    const bool separate = is_depth_only(given.before.layout) || is_depth_only(given.after.layout);
    return separate ? format.aspects & ~VkImageAspectFlags{VK_IMAGE_ASPECT_STENCIL_BIT} : format.aspects;
}

}  // namespace

vnr_result HostImages::init(const Device& device, const Setup& setup, VkFormat output_format,
                            const vnr_vk_frame& frame) {
    const std::array<const vnr_vk_image*, kHostImageCount> images{
        &frame.color,        &frame.depth,  &frame.motion,         &frame.reactive, &frame.exposure,
        &frame.opaque_color, &frame.output, &frame.previous_color, &frame.ui,       &frame.previous_ui};
    for (const Image* spec : kHostImages) {
        const HostImage role = spec->host;
        const vnr_vk_image& given = *images[role];
        if (given.image == VK_NULL_HANDLE && given.view == VK_NULL_HANDLE) {
            continue;
        }
        if (given.image == VK_NULL_HANDLE || given.view == VK_NULL_HANDLE) {
            return fail(VNR_ERROR_NULL, "%s.image and %s.view must be given together.", spec->name, spec->name);
        }
        const FormatInfo* format = find_format(given.format);
        if (role != kOutputImage) {
            if (format == nullptr) {
                return fail(VNR_ERROR_FORMAT, "%s.format is VkFormat %d, which Vernier does not take.", spec->name,
                            given.format);
            }
            VNR_TRY(check_input_format(setup, role, device.support(*format)));
        } else if (given.format != output_format) {
            return fail(VNR_ERROR_FORMAT, "output.format is not the context's output_format, %s.",
                        find_format(output_format)->name);
        }
        VNR_TRY(check_layouts(spec->name, given, role));
        VNR_TRY(add(role, given, aspects_to_move(given, *format)));
    }
    return VNR_OK;
}

vnr_result HostImages::add(HostImage role, const vnr_vk_image& given, VkImageAspectFlags aspects) {
    Placement& placement = placements_[role].emplace(Placement{given.size, given.offset});
    Entry& entry = entries_[role];
    entry = {.view = given.view,
             .first_alias = role,
             .tracked = {given.image, {aspects, given.mip_level, 1, given.array_layer, 1}, with_default(given.before)},
             .after = with_default(given.after)};
    if (entry.after.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
        entry.after.layout = given.before.layout;
    }

    for (Entry& earlier : std::span(entries_).first(role)) {
        const TrackedImage& other = earlier.tracked;
        if (other.image != given.image || other.range.baseMipLevel != given.mip_level ||
            other.range.baseArrayLayer != given.array_layer) {
            continue;
        }
        VNR_TRY(check_alias(earlier.first_alias, role));
        if (other.state.layout != given.before.layout || earlier.after.layout != entry.after.layout) {
            return fail(VNR_ERROR_LAYOUT, "%s and %s are one image, but their layouts differ.",
                        kHostImages[earlier.first_alias]->name, kHostImages[role]->name);
        }
        entry.first_alias = earlier.first_alias;
        placement.is_color_image = earlier.first_alias == kColorImage;
        earlier.tracked.state.stages |= entry.tracked.state.stages;
        earlier.tracked.state.access |= entry.tracked.state.access;
        earlier.after.stages |= entry.after.stages;
        earlier.after.access |= entry.after.access;
        break;
    }
    return VNR_OK;
}

BoundImage HostImages::find(HostImage image) {
    const Entry& entry = entries_[image];
    return entry.view == VK_NULL_HANDLE ? BoundImage{} : BoundImage{&entries_[entry.first_alias].tracked, entry.view};
}

void HostImages::hand_back(Barriers& barriers) {
    for (const Image* spec : kHostImages) {
        Entry& entry = entries_[spec->host];
        if (entry.view != VK_NULL_HANDLE && entry.first_alias == spec->host) {
            barriers.add(entry.tracked, entry.after);
        }
    }
}

}  // namespace vernier::vulkan
