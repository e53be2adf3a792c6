#include "layer/scaling/expander.hpp"

#include "layer/temporal/images.hpp"

namespace vernier::layer {

std::string describe_scene_image(const Device& device, const Image& image) {
    const TargetRule rule{
        .format = image.format, .size = {{image.extent.width, image.extent.height}}, .name = device.name_of(image)};
    return "the scene's image " + to_string(rule);
}

void Expander::require_fit(const Placement& placement, uint32_t queue_family) const {
    if ((device_.families[queue_family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0)
        throw std::runtime_error("its queue cannot draw");
    require_use(device_, placement.image, VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, "it");
}

std::shared_ptr<const OwnedImage> Expander::scratch(VkFormat format, VkExtent2D size) {
    constexpr size_t kMostScratches = 4;
    const std::scoped_lock lock(mutex_);
    for (const Scratch& held : scratches_) {
        if (held.format == format && held.size.width == size.width && held.size.height == size.height)
            return held.image;
    }
    if (scratches_.size() == kMostScratches) scratches_.erase(scratches_.begin());
    constexpr VkImageUsageFlags kUsage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    scratches_.push_back({format, size, std::make_shared<OwnedImage>(device_, format, size, kUsage)});
    return scratches_.back().image;
}

void Expander::expand(VkCommandBuffer commands, const Placement& placement, Loans& loans) {
    constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout kDestination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const auto& [view, layout] = placement.image;
    const Image& image = *view.image;
    const VkExtent2D corner = placement.scale.of(placement.used);
    const bool filters =
        (placement.is_color || placement.state == Placement::State::kUnfinished) &&
        aspects_of(image.format) == VK_IMAGE_ASPECT_COLOR_BIT &&
        (device_.format_features(image.format) & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0;
    // A filter stops only at an image's edge. Without one, a single image serves every scale.
    const std::shared_ptr<const OwnedImage> held = scratch(image.format, filters ? corner : view.size());
    loans.push_back(held);

    const VkImageSubresourceRange range = barrier_range(view, layout);
    const VkImageSubresourceRange held_range{aspects_of(image.format), 0, 1, 0, 1};
    const VkImageSubresourceLayers part{range.aspectMask, view.level, view.layer, 1};
    const VkImageSubresourceLayers held_part{range.aspectMask, 0, 0, 1};
    change_layout(device_, commands, image.handle, range, layout, kSource);
    change_layout(device_, commands, held->handle(), held_range, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
    const VkImageCopy copy{part, {}, held_part, {}, {corner.width, corner.height, 1}};
    device_.vk.vkCmdCopyImage(commands, image.handle, kSource, held->handle(), kDestination, 1, &copy);

    change_layout(device_, commands, held->handle(), held_range, kDestination, kSource);
    change_layout(device_, commands, image.handle, range, kSource, kDestination);
    const VkImageBlit blit{held_part, {{}, blit_corner(corner)}, part, {{}, blit_corner(placement.used)}};
    device_.vk.vkCmdBlitImage(commands, held->handle(), kSource, image.handle, kDestination, 1, &blit,
                              filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    change_layout(device_, commands, image.handle, range, kDestination, layout);
}

}  // namespace vernier::layer
