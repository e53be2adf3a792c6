#include "gpu/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vulkan/vulkan.hpp>
#include <vulkan/vulkan_format_traits.hpp>

#include "gpu/commands.hpp"

namespace vernier::tools::gpu {
namespace {

using Aspect = vk::ImageAspectFlagBits;
using Layout = vk::ImageLayout;

struct FormatTraits {
    vk::ImageAspectFlags all_aspects;
    Aspect used_aspect;
    size_t transfer_texel_size;
};

FormatTraits traits_of(vk::Format format) {
    switch (format) {
        case vk::Format::eD16Unorm:
        case vk::Format::eX8D24UnormPack32:
        case vk::Format::eD32Sfloat:
            return {Aspect::eDepth, Aspect::eDepth, vk::blockSize(format)};
        case vk::Format::eD16UnormS8Uint:
            return {Aspect::eDepth | Aspect::eStencil, Aspect::eDepth, 2};
        case vk::Format::eD24UnormS8Uint:
        case vk::Format::eD32SfloatS8Uint:
            return {Aspect::eDepth | Aspect::eStencil, Aspect::eDepth, 4};
        default:
            return {Aspect::eColor, Aspect::eColor, vk::blockSize(format)};
    }
}

// Each queue family once: with two of them, resources are shared so that no ownership transfer is needed.
std::vector<uint32_t> queue_families(const Device& device) {
    const uint32_t graphics = device.graphics_queue().family;
    const uint32_t compute = device.compute_queue().family;
    return graphics == compute ? std::vector{graphics} : std::vector{graphics, compute};
}

vk::SharingMode sharing_mode(const std::vector<uint32_t>& families) {
    return families.size() > 1 ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive;
}

}  // namespace

struct Buffer::State {
    vk::UniqueDeviceMemory memory;
    vk::UniqueBuffer buffer;
    std::span<std::byte> bytes;
};

Buffer::Buffer(const Device& device, size_t size, VkBufferUsageFlags usage) : state_(std::make_unique<State>()) {
    const vk::Device owner = device.handle();
    const auto families = queue_families(device);
    state_->buffer =
        owner.createBufferUnique({{}, size, vk::BufferUsageFlags(usage), sharing_mode(families), families});

    const auto needs = owner.getBufferMemoryRequirements(*state_->buffer);
    const bool read_by_host = (usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT) != 0;
    const uint32_t type = device.memory_type(needs.memoryTypeBits,
                                             VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                             read_by_host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
    state_->memory = owner.allocateMemoryUnique({needs.size, type});
    owner.bindBufferMemory(*state_->buffer, *state_->memory, 0);
    state_->bytes = {static_cast<std::byte*>(owner.mapMemory(*state_->memory, 0, size)), size};
}

Buffer::Buffer(const Device& device, std::span<const std::byte> contents, VkBufferUsageFlags usage)
    : Buffer(device, contents.size(), usage) {
    std::memcpy(bytes().data(), contents.data(), contents.size());
}

Buffer::~Buffer() = default;
Buffer::Buffer(Buffer&&) noexcept = default;
Buffer& Buffer::operator=(Buffer&&) noexcept = default;
VkBuffer Buffer::handle() const { return *state_->buffer; }
std::span<std::byte> Buffer::bytes() const { return state_->bytes; }

struct Image::State {
    const Device* device = nullptr;
    ImageDesc desc;
    FormatTraits traits{};
    vk::UniqueDeviceMemory memory;
    vk::UniqueImage image;
    vk::UniqueImageView view;

    [[nodiscard]] vk::BufferImageCopy top_level() const {
        return {0, 0, 0, {traits.used_aspect, 0, 0, 1}, {}, {desc.width, desc.height, 1}};
    }

    [[nodiscard]] std::array<vk::Offset3D, 2> bounds(uint32_t level) const {
        const auto reduce = [&](uint32_t size) { return static_cast<int32_t>(std::max(size >> level, 1U)); };
        return {vk::Offset3D(), vk::Offset3D(reduce(desc.width), reduce(desc.height), 1)};
    }

    void transition(vk::CommandBuffer commands, uint32_t first_level, uint32_t levels, Layout before,
                    Layout after) const {
        using Access = vk::AccessFlagBits;
        const vk::ImageMemoryBarrier barrier(Access::eMemoryWrite, Access::eMemoryRead | Access::eMemoryWrite, before,
                                             after, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, *image,
                                             {traits.all_aspects, first_level, levels, 0, 1});
        const auto all = vk::PipelineStageFlagBits::eAllCommands;
        commands.pipelineBarrier(all, all, {}, {}, {}, barrier);
    }

    // Takes every level from being a transfer's destination to `after`.
    void filter_mip_levels(vk::CommandBuffer commands, Layout after) const {
        const uint32_t last = desc.mip_levels - 1;
        for (uint32_t level = 0; level < last; ++level) {
            const vk::ImageBlit blit({Aspect::eColor, level, 0, 1}, bounds(level), {Aspect::eColor, level + 1, 0, 1},
                                     bounds(level + 1));
            transition(commands, level, 1, Layout::eTransferDstOptimal, Layout::eTransferSrcOptimal);
            commands.blitImage(*image, Layout::eTransferSrcOptimal, *image, Layout::eTransferDstOptimal, blit,
                               vk::Filter::eLinear);
            transition(commands, level, 1, Layout::eTransferSrcOptimal, after);
        }
        transition(commands, last, 1, Layout::eTransferDstOptimal, after);
    }

    void require_room(const Buffer& buffer, size_t size) const {
        if (buffer.bytes().size() < size) {
            throw std::runtime_error(fmt::format("a {}x{} image needs {} bytes, and the buffer has {}", desc.width,
                                                 desc.height, size, buffer.bytes().size()));
        }
    }
};

Image::Image(const Device& device, const ImageDesc& desc) : state_(std::make_unique<State>()) {
    const uint32_t limit = device.properties().limits.maxImageDimension2D;
    if (std::min(desc.width, desc.height) == 0 || std::max(desc.width, desc.height) > limit) {
        throw std::runtime_error(fmt::format("an image of {}x{} is outside the device's range of 1 to {} pixels a side",
                                             desc.width, desc.height, limit));
    }
    const vk::Device owner = device.handle();
    const auto format = static_cast<vk::Format>(desc.format);
    const auto families = queue_families(device);
    state_->device = &device;
    state_->desc = desc;
    state_->traits = traits_of(format);
    state_->image = owner.createImageUnique(
        vk::ImageCreateInfo({}, vk::ImageType::e2D, format, {desc.width, desc.height, 1}, desc.mip_levels, 1)
            .setUsage(vk::ImageUsageFlags(desc.usage) | vk::ImageUsageFlagBits::eTransferSrc |
                      vk::ImageUsageFlagBits::eTransferDst)
            .setSharingMode(sharing_mode(families))
            .setQueueFamilyIndices(families));

    const auto needs = owner.getImageMemoryRequirements(*state_->image);
    state_->memory = owner.allocateMemoryUnique(
        {needs.size, device.memory_type(needs.memoryTypeBits, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)});
    owner.bindImageMemory(*state_->image, *state_->memory, 0);

    // Vulkan allows no view of an image that only takes part in transfers.
    if ((desc.usage & ~(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)) != 0) {
        const vk::ImageSubresourceRange range(state_->traits.used_aspect, 0, desc.mip_levels, 0, 1);
        state_->view = owner.createImageViewUnique({{}, *state_->image, vk::ImageViewType::e2D, format, {}, range});
    }
}

Image::~Image() = default;
Image::Image(Image&&) noexcept = default;
Image& Image::operator=(Image&&) noexcept = default;
VkImage Image::handle() const { return *state_->image; }
VkImageView Image::view() const { return *state_->view; }
const ImageDesc& Image::desc() const { return state_->desc; }
size_t Image::byte_size() const { return state_->traits.transfer_texel_size * desc().width * desc().height; }

void Image::transition(VkCommandBuffer commands, VkImageLayout before, VkImageLayout after) const {
    state_->transition(commands, 0, desc().mip_levels, static_cast<Layout>(before), static_cast<Layout>(after));
}

void Image::copy_from(VkCommandBuffer commands, const Buffer& source, VkImageLayout after) const {
    state_->require_room(source, byte_size());
    transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vk::CommandBuffer(commands).copyBufferToImage(source.handle(), handle(), Layout::eTransferDstOptimal,
                                                  state_->top_level());
    state_->filter_mip_levels(commands, static_cast<Layout>(after));
}

void Image::copy_to(VkCommandBuffer commands, const Buffer& destination, VkImageLayout layout) const {
    state_->require_room(destination, byte_size());
    transition(commands, layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vk::CommandBuffer(commands).copyImageToBuffer(handle(), Layout::eTransferSrcOptimal, destination.handle(),
                                                  state_->top_level());
    transition(commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, layout);
    full_barrier(commands);
}

void Image::upload(std::span<const std::byte> texels, VkImageLayout after) const {
    const Buffer staging(*state_->device, texels, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    run_once(*state_->device, [&](VkCommandBuffer commands) { copy_from(commands, staging, after); });
}

Buffer Image::read_back(VkImageLayout layout) const {
    Buffer texels(*state_->device, byte_size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    run_once(*state_->device, [&](VkCommandBuffer commands) { copy_to(commands, texels, layout); });
    return texels;
}

}  // namespace vernier::tools::gpu
