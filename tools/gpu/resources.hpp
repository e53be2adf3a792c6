// Images and buffers, each with memory of its own. They must not outlive their device.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "gpu/device.hpp"

namespace vernier::tools::gpu {

// A buffer in coherent host memory, mapped for its whole life.
class Buffer {
public:
    Buffer(const Device& device, size_t size, VkBufferUsageFlags usage);
    Buffer(const Device& device, std::span<const std::byte> contents, VkBufferUsageFlags usage);
    ~Buffer();
    Buffer(Buffer&&) noexcept;
    Buffer& operator=(Buffer&&) noexcept;

    [[nodiscard]] VkBuffer handle() const;
    [[nodiscard]] std::span<std::byte> bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct ImageDesc {
    VkFormat format = VK_FORMAT_UNDEFINED;
    uint32_t width = 0;
    uint32_t height = 0;
    // Transfer source and destination are always added.
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    uint32_t mip_levels = 1;
};

// A 2D image that both of the device's queues may use. It does not track its layout: each call is told.
// Transfers move tightly packed rows of level 0, top row first; of a depth-stencil image, the depth alone.
class Image {
public:
    Image(const Device& device, const ImageDesc& desc);
    ~Image();
    Image(Image&&) noexcept;
    Image& operator=(Image&&) noexcept;

    [[nodiscard]] VkImage handle() const;
    // All levels; of a depth-stencil image, the depth aspect.
    [[nodiscard]] VkImageView view() const;
    [[nodiscard]] const ImageDesc& desc() const;
    // The size of a transfer.
    [[nodiscard]] size_t byte_size() const;

    // These record, with barriers against all earlier and later commands.
    void transition(VkCommandBuffer commands, VkImageLayout before, VkImageLayout after) const;
    // Replaces the contents. Further mip levels are filtered down from level 0, which needs the graphics queue.
    void copy_from(VkCommandBuffer commands, const Buffer& source, VkImageLayout after) const;
    // Leaves the image in `layout`, as it found it.
    void copy_to(VkCommandBuffer commands, const Buffer& destination, VkImageLayout layout) const;

    // These submit and wait.
    void upload(std::span<const std::byte> texels, VkImageLayout after) const;
    [[nodiscard]] Buffer read_back(VkImageLayout layout) const;
    template <typename T>
    [[nodiscard]] std::vector<T> read_back_as(VkImageLayout layout) const {
        std::vector<T> values(byte_size() / sizeof(T));
        std::memcpy(values.data(), read_back(layout).bytes().data(), values.size() * sizeof(T));
        return values;
    }

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vernier::tools::gpu
