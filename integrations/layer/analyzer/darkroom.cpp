#include "layer/analyzer/darkroom.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "metrics/metrics.hpp"

namespace vernier::layer {
namespace {

constexpr uint32_t kThumbnailSide = 256;
constexpr VkImageLayout kCopiedFrom = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

constexpr size_t kBufferBytes = 1 << 20;

// A loading screen's frame may have thousands of command buffers, and the game needs its memory and allocations.
constexpr size_t kMostForPictures = 256 << 20, kMostForConstants = 320 << 20;
std::atomic<size_t> bytes_in_all_darkrooms = 0;

VkExtent2D thumbnail_size(VkExtent2D size) {
    const uint32_t longest = std::max({size.width, size.height, kThumbnailSide});
    return {std::max(size.width * kThumbnailSide / longest, 1U), std::max(size.height * kThumbnailSide / longest, 1U)};
}

bool name_has(VkFormat format, const char* part) { return format_name(format).find(part) != std::string::npos; }

size_t depth_bytes(VkFormat format) { return name_has(format, "D16") ? 2 : 4; }

// A copy of depth must start at a multiple of 4 bytes.
size_t row_bytes(const Negative& negative) {
    if (negative.depth_row == 0) return negative.size.width * sizeof(std::array<tools::Half, 4>);
    return (negative.depth_row * depth_bytes(negative.format) + 3) / 4 * 4;
}

// Depth crowds at one end of its range, so each grey stands for an equal share of the values that occur.
Thumbnail develop_depth(const Negative& negative) {
    const auto [width, height] = negative.size;
    const size_t bytes = depth_bytes(negative.format);
    const size_t pitch = row_bytes(negative);
    const uint32_t mask = name_has(negative.format, "D24") ? 0xFFFFFFU : ~0U;
    std::vector<uint32_t> depths(size_t{width} * height);  // positive floats sort as their bits do
    for (size_t index = 0; index < depths.size(); ++index) {
        const size_t column = index % width * negative.depth_row / width;
        std::memcpy(&depths[index], &negative.bytes[index / width * pitch + column * bytes], bytes);
        depths[index] &= mask;
    }
    std::vector<uint32_t> ranks = depths;
    std::sort(ranks.begin(), ranks.end());
    ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
    Thumbnail thumbnail({width, height});
    for (size_t index = 0; index < depths.size(); ++index) {
        const auto rank = std::lower_bound(ranks.begin(), ranks.end(), depths[index]) - ranks.begin();
        std::fill_n(&thumbnail.values()[3 * index], 3, static_cast<float>(rank) / static_cast<float>(ranks.size()));
    }
    return thumbnail;
}

Thumbnail develop_color(const Negative& negative) {
    tools::ColorImage color({negative.size.width, negative.size.height});
    std::ranges::copy(negative.bytes, color.bytes().begin());
    for (tools::Half& value : color.values()) value = value.isFinite() ? value : tools::Half(0);
    if (name_has(negative.format, "FLOAT")) return tools::to_display(color, 1);

    constexpr float kGamma = 2.2F;  // the blit has decoded sRGB
    const float exponent = name_has(negative.format, "SRGB") ? 1 / kGamma : 1;
    Thumbnail thumbnail(color.size());
    for (size_t index = 0; index < thumbnail.values().size(); ++index)
        thumbnail.values()[index] =
            std::pow(std::clamp<float>(color.values()[index / 3 * 4 + index % 3], 0, 1), exponent);
    return thumbnail;
}

}  // namespace

Thumbnail Negative::develop() const {
    if (bytes.empty()) return {};
    return depth_row != 0 ? develop_depth(*this) : develop_color(*this);
}

Darkroom::~Darkroom() {
    for (const OwnedBuffer& buffer : buffers_) bytes_in_all_darkrooms -= buffer.bytes().size();
}

Darkroom::Space Darkroom::reserve(size_t size) {
    constexpr size_t kAlignment = 16;
    if (buffers_.empty() || used_ + size > buffers_.back().bytes().size()) {
        const auto bytes =
            buffers_.emplace_back(device_, std::max(size, kBufferBytes), VK_BUFFER_USAGE_TRANSFER_DST_BIT).bytes();
        std::memset(bytes.data(), 0, bytes.size());  // in case a copy never runs
        bytes_in_all_darkrooms += bytes.size();
        used_ = 0;
    }
    const Space space{buffers_.back().handle(), used_, buffers_.back().bytes().subspan(used_, size)};
    used_ += (size + kAlignment - 1) / kAlignment * kAlignment;
    return space;
}

Negative Darkroom::take(VkCommandBuffer commands, const ImageView& view, VkImageLayout layout) {
    if (bytes_in_all_darkrooms > kMostForPictures) return {};
    const Image& image = *view.image;
    const bool is_depth = (aspects_of(image.format) & VK_IMAGE_ASPECT_DEPTH_BIT) != 0;
    const bool can_blit =
        (device_.format_features(image.format) & VK_FORMAT_FEATURE_BLIT_SRC_BIT) != 0 && !name_has(image.format, "INT");
    const bool is_plain_layout = layout != VK_IMAGE_LAYOUT_UNDEFINED && layout != VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR;
    if (image.destroyed || image.type != VK_IMAGE_TYPE_2D || image.samples != VK_SAMPLE_COUNT_1_BIT ||
        (image.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) == 0 || !is_plain_layout || !(is_depth || can_blit)) {
        return {};
    }

    // All that can fail comes before the first command.
    Negative negative{.format = image.format, .size = thumbnail_size(view.size())};
    negative.depth_row = is_depth ? view.size().width : 0;
    const Space space = reserve(row_bytes(negative) * negative.size.height);
    if (!is_depth && !scratch_) {
        scratch_.emplace(device_, VK_FORMAT_R16G16B16A16_SFLOAT, VkExtent2D{kThumbnailSide, kThumbnailSide},
                         VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    }
    negative.bytes = space.bytes;

    const VkImageSubresourceRange range = barrier_range(view, layout);
    change_layout(device_, commands, image.handle, range, layout, kCopiedFrom);
    is_depth ? copy_depth(commands, view, negative, space) : copy_color(commands, view, negative.size, space);
    change_layout(device_, commands, image.handle, range, kCopiedFrom, layout);
    return negative;
}

void Darkroom::copy_color(VkCommandBuffer commands, const ImageView& view, VkExtent2D size, const Space& space) const {
    constexpr VkImageLayout kWritten = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    constexpr VkImageSubresourceLayers kFirst{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    change_layout(device_, commands, scratch_->handle(), kFirstColorLevel, VK_IMAGE_LAYOUT_UNDEFINED, kWritten);
    const VkImageBlit blit{{VK_IMAGE_ASPECT_COLOR_BIT, view.level, view.layer, 1},
                           {{}, blit_corner(view.size())},
                           kFirst,
                           {{}, blit_corner(size)}};
    device_.vk.vkCmdBlitImage(commands, view.image->handle, kCopiedFrom, scratch_->handle(), kWritten, 1, &blit,
                              VK_FILTER_NEAREST);
    change_layout(device_, commands, scratch_->handle(), kFirstColorLevel, kWritten, kCopiedFrom);
    const VkBufferImageCopy all{space.offset, 0, 0, kFirst, {}, {size.width, size.height, 1}};
    device_.vk.vkCmdCopyImageToBuffer(commands, scratch_->handle(), kCopiedFrom, space.buffer, 1, &all);
}

// Few devices can blit depth, so whole rows are copied, one for each of the thumbnail's.
void Darkroom::copy_depth(VkCommandBuffer commands, const ImageView& view, const Negative& negative,
                          const Space& space) const {
    const auto [width, height] = view.size();
    std::vector<VkBufferImageCopy> rows(negative.size.height);
    for (uint32_t row = 0; row < rows.size(); ++row) {
        rows[row] = {.bufferOffset = space.offset + row * row_bytes(negative),
                     .imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, view.level, view.layer, 1},
                     .imageOffset = {0, static_cast<int32_t>(row * height / negative.size.height), 0},
                     .imageExtent = {width, 1, 1}};
    }
    device_.vk.vkCmdCopyImageToBuffer(commands, view.image->handle, kCopiedFrom, space.buffer, negative.size.height,
                                      rows.data());
}

std::span<const std::byte> Darkroom::take(VkCommandBuffer commands, const Buffer& buffer, VkDeviceSize offset,
                                          size_t size) {
    if (buffer.destroyed || (buffer.usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) == 0 || !buffer.memory || size == 0)
        return {};
    if (bytes_in_all_darkrooms > kMostForConstants) return {};
    const Space space = reserve(size);
    const VkBufferCopy region{offset, space.offset, size};
    device_.vk.vkCmdCopyBuffer(commands, buffer.handle, space.buffer, 1, &region);
    return space.bytes;
}

}  // namespace vernier::layer
