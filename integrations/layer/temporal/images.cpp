#include "layer/temporal/images.hpp"

#include <stdexcept>

namespace vernier::layer {
namespace {

struct CopyEnd {
    VkImage image;
    VkFormat format;
    VkImageLayout layout;
    uint32_t level = 0, layer = 0;
};

CopyEnd end_at(const ImageInUse& image, VkImageLayout layout) {
    return {image.view.image->handle, image.view.image->format, layout, image.view.level, image.view.layer};
}

// Only a blit converts between formats, but it is a draw, and a copy can be far cheaper.
void copy_or_blit(const CommandBuffer& commands, const CopyEnd& from, VkOffset2D start, const CopyEnd& to,
                  VkRect2D area) {
    const VkImageSubresourceLayers source{VK_IMAGE_ASPECT_COLOR_BIT, from.level, from.layer, 1};
    const VkImageSubresourceLayers destination{VK_IMAGE_ASPECT_COLOR_BIT, to.level, to.layer, 1};
    if (from.format == to.format) {
        const VkImageCopy region{source,
                                 {start.x, start.y, 0},
                                 destination,
                                 {area.offset.x, area.offset.y, 0},
                                 {area.extent.width, area.extent.height, 1}};
        return commands.vk->vkCmdCopyImage(commands.handle, from.image, from.layout, to.image, to.layout, 1, &region);
    }
    const auto far_corner = [&](VkOffset2D corner) {
        return VkOffset3D{corner.x + static_cast<int32_t>(area.extent.width),
                          corner.y + static_cast<int32_t>(area.extent.height), 1};
    };
    const VkImageBlit region{source,
                             {{start.x, start.y, 0}, far_corner(start)},
                             destination,
                             {{area.offset.x, area.offset.y, 0}, far_corner(area.offset)}};
    commands.vk->vkCmdBlitImage(commands.handle, from.image, from.layout, to.image, to.layout, 1, &region,
                                VK_FILTER_NEAREST);
}

VkFormat without_srgb(VkFormat format) {
    if (format == VK_FORMAT_R8G8B8A8_SRGB) return VK_FORMAT_R8G8B8A8_UNORM;
    if (format == VK_FORMAT_B8G8R8A8_SRGB) return VK_FORMAT_B8G8R8A8_UNORM;
    return format == VK_FORMAT_A8B8G8R8_SRGB_PACK32 ? VK_FORMAT_A8B8G8R8_UNORM_PACK32 : format;
}

constexpr VkImageLayout kSourceLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kDestinationLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

}  // namespace

void require_use(const Device& device, const ImageInUse& image, VkImageUsageFlags usage, const char* key) {
    const auto require = [&](bool holds, const char* otherwise) {
        if (!holds) throw std::runtime_error(std::string(key) + otherwise);
    };
    const Image* record = image.view.image.get();
    require(record != nullptr && !record->destroyed, " matches no image");
    require(record->samples == VK_SAMPLE_COUNT_1_BIT, " is multisampled: turn the game's MSAA off");
    // Blits know only the image's own format.
    require(without_srgb(image.view.format) == without_srgb(record->format),
            " is viewed in another format than its image has");
    require(image.layout != VK_IMAGE_LAYOUT_UNDEFINED, " is in a layout that is not known");
    const VkFormatFeatureFlags features =
        ((usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0 ? VK_FORMAT_FEATURE_BLIT_SRC_BIT : 0) |
        ((usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT) != 0 ? VK_FORMAT_FEATURE_BLIT_DST_BIT : 0);
    require(record->type == VK_IMAGE_TYPE_2D && (record->usage & usage) == usage &&
                (device.format_features(record->format) & features) == features,
            " is an image that cannot be sampled and copied, such as a transient one");
}

BorrowedImage::BorrowedImage(const CommandBuffer& commands, const ImageInUse& image, VkImageLayout layout)
    : commands_(commands), image_(image), layout_(layout) {
    change_layout(*commands.device, commands.handle, image.view.image->handle, barrier_range(image.view, image.layout),
                  image.layout, layout);
}

BorrowedImage::~BorrowedImage() {
    change_layout(*commands_.device, commands_.handle, image_.view.image->handle,
                  barrier_range(image_.view, image_.layout), layout_, image_.layout);
}

StageImage::StageImage(const Device& device, VkFormat format, VkExtent2D size, VkImageUsageFlags usage)
    : image_(device, format, size,
             usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
      view_(device, image_.handle(), format, usage | VK_IMAGE_USAGE_SAMPLED_BIT),
      described_{.image = image_.handle(),
                 .view = view_.handle,
                 .format = format,
                 .size = {size.width, size.height},
                 .before = {VK_IMAGE_LAYOUT_GENERAL}} {}

void StageImage::discard(const CommandBuffer& commands) const {
    change_layout(*commands.device, commands.handle, image_.handle(), kFirstColorLevel, VK_IMAGE_LAYOUT_UNDEFINED,
                  VK_IMAGE_LAYOUT_GENERAL);
}

void StageImage::copy_from(const CommandBuffer& commands, const ImageInUse& source, Scale scale) const {
    const BorrowedImage borrowed(commands, source, kSourceLayout);
    discard(commands);
    copy_or_blit(commands, end_at(source, kSourceLayout), {},
                 {image_.handle(), described_.format, VK_IMAGE_LAYOUT_GENERAL},
                 scale.of(within({{}, {described_.size.width, described_.size.height}}, source.view.size())));
    full_barrier(*commands.device, commands.handle);
}

void StageImage::copy_to(const CommandBuffer& commands, const ImageInUse& destination, VkRect2D area) const {
    full_barrier(*commands.device, commands.handle);
    const BorrowedImage borrowed(commands, destination, kDestinationLayout);
    copy_or_blit(commands, {image_.handle(), described_.format, VK_IMAGE_LAYOUT_GENERAL}, {},
                 end_at(destination, kDestinationLayout), area);
}

void copy_area(const CommandBuffer& commands, const ImageInUse& source, const ImageInUse& destination, VkRect2D area) {
    const BorrowedImage from(commands, source, kSourceLayout);
    const BorrowedImage to(commands, destination, kDestinationLayout);
    copy_or_blit(commands, end_at(source, kSourceLayout), area.offset, end_at(destination, kDestinationLayout), area);
}

}  // namespace vernier::layer
