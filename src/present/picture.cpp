#include "present/picture.hpp"

namespace vernier::present {
namespace {

constexpr VkImageSubresourceRange kWholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

VkOffset3D far_corner(vnr_size size) {
    return {static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
}

}  // namespace

Formats formats_for(VkFormat swapchain_format) {
    constexpr VkFormat kBytes = VK_FORMAT_R8G8B8A8_UNORM;
    constexpr VkFormat kTenBits = VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    switch (swapchain_format) {
        case VK_FORMAT_R8G8B8A8_UNORM:
        case VK_FORMAT_R8G8B8A8_SRGB:
        case VK_FORMAT_B8G8R8A8_UNORM:
        case VK_FORMAT_B8G8R8A8_SRGB:
        case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
        case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
            return {swapchain_format, kBytes, swapchain_format, kBytes};
        case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
            return {swapchain_format, kTenBits, kBytes, kBytes};
        case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
            return {swapchain_format, kTenBits, VK_FORMAT_B8G8R8A8_UNORM, kBytes};
        case VK_FORMAT_R16G16B16A16_UNORM:
        case VK_FORMAT_R16G16B16A16_SFLOAT:
            return {swapchain_format, swapchain_format, swapchain_format, swapchain_format};
        default:
            throw Failure(VNR_ERROR_FORMAT, "format is VkFormat " + std::to_string(swapchain_format) +
                                                "; the presenter takes RGBA or BGRA of 8 or 10 bits, or RGBA of 16.");
    }
}

// An input is made in the format that blits must convert to, and an output in the one that can be stored to.
Picture::Picture(const Gpu& gpu, vnr_size size, VkFormat shown, VkFormat plain, Use use) : gpu_(gpu), shown_(shown) {
    const bool is_output = use == Use::kOutput;
    const VkImageUsageFlags drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    const VkImageUsageFlags usage =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
        (is_output ? drawn | VK_IMAGE_USAGE_STORAGE_BIT : VkImageUsageFlags{VK_IMAGE_USAGE_SAMPLED_BIT});
    const std::array families{gpu.game_queue.family_index,
                              (is_output ? gpu.present_queue : gpu.game_queue).family_index};
    image_ = {gpu,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
               .flags = shown != plain ? VkImageCreateFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0,
               .imageType = VK_IMAGE_TYPE_2D,
               .format = is_output ? plain : shown,
               .extent = {size.width, size.height, 1},
               .mipLevels = 1,
               .arrayLayers = 1,
               .samples = VK_SAMPLE_COUNT_1_BIT,
               .usage = usage,
               .sharingMode = families[0] != families[1] ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
               .queueFamilyIndexCount = static_cast<uint32_t>(families.size()),
               .pQueueFamilyIndices = families.data()}};
    VkMemoryRequirements needs{};
    gpu.vkGetImageMemoryRequirements(gpu.device, *image_, &needs);
    bytes_ = needs.size;
    memory_ = {gpu,
               {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = needs.size,
                .memoryTypeIndex = gpu.memory_type(needs.memoryTypeBits)}};
    must(gpu.vkBindImageMemory(gpu.device, *image_, *memory_, 0), "bind an image's memory");
    plain_view_ = make_view(plain, usage);
    if (is_output) {
        shown_view_ = make_view(shown, drawn);
    }
    plain_ = {.image = *image_, .view = *plain_view_, .format = plain, .size = size};
}

OwnedImageView Picture::make_view(VkFormat format, VkImageUsageFlags usage) const {
    const VkImageViewUsageCreateInfo uses{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, .usage = usage};
    return {gpu_,
            {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
             .pNext = &uses,
             .image = *image_,
             .viewType = VK_IMAGE_VIEW_TYPE_2D,
             .format = format,
             .subresourceRange = kWholeImage}};
}

void Picture::move_to(VkCommandBuffer commands, VkImageLayout layout) {
    gpu_.transition(commands, plain_, std::exchange(plain_.before.layout, layout), layout);
}

void Picture::discard(VkCommandBuffer commands, VkImageLayout layout) {
    plain_.before.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    move_to(commands, layout);
}

bool Picture::needs_blit(const vnr_vk_image& source) const {
    return source.format != shown_ || source.size.width != plain_.size.width ||
           source.size.height != plain_.size.height;
}

void Picture::take(VkCommandBuffer commands, const vnr_vk_image& source) {
    discard(commands, kWritten);
    if (!needs_blit(source)) {
        gpu_.copy(commands, source, *image_);
        return;
    }
    const VkImageBlit whole{{VK_IMAGE_ASPECT_COLOR_BIT, source.mip_level, source.array_layer, 1},
                            {{}, far_corner(source.size)},
                            {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                            {{}, far_corner(plain_.size)}};
    gpu_.vkCmdBlitImage(commands, source.image, kCopied, *image_, kWritten, 1, &whole, VK_FILTER_NEAREST);
}

void Picture::take(VkCommandBuffer commands, Picture& source) {
    source.move_to(commands, kCopied);
    discard(commands, kWritten);
    gpu_.copy(commands, source.plain(), *image_);
}

void Picture::clear(VkCommandBuffer commands) {
    const VkClearColorValue nothing{};
    discard(commands, kWritten);
    gpu_.vkCmdClearColorImage(commands, *image_, kWritten, &nothing, 1, &kWholeImage);
}

}  // namespace vernier::present
