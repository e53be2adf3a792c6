// Copies pictures and constants out of the game's frame on the GPU, and makes thumbnails of the pictures.
#pragma once

#include <deque>

#include "layer/analyzer/capture.hpp"
#include "layer/tracking/owned.hpp"

namespace vernier::layer {

// A picture's texels in mapped memory, valid once the GPU has run the copy, and while its Darkroom lives.
struct Negative {
    std::span<const std::byte> bytes;
    VkFormat format = VK_FORMAT_UNDEFINED;  // the game's
    VkExtent2D size{};                      // of the thumbnail
    uint32_t depth_row = 0;                 // texels in each row of a depth picture; 0 for colour

    [[nodiscard]] Thumbnail develop() const;
};

// Serves one command buffer.
class Darkroom {
public:
    explicit Darkroom(const Device& device) : device_(device) {}
    ~Darkroom();

    // Leaves the image as it was. Empty for an image that cannot be blitted or copied, and past a limit on memory.
    Negative take(VkCommandBuffer commands, const ImageView& view, VkImageLayout layout);
    // Between two full barriers.
    std::span<const std::byte> take(VkCommandBuffer commands, const Buffer& buffer, VkDeviceSize offset, size_t size);

private:
    struct Space {
        VkBuffer buffer;
        VkDeviceSize offset;
        std::span<const std::byte> bytes;
    };

    Space reserve(size_t size);
    void copy_color(VkCommandBuffer commands, const ImageView& view, VkExtent2D size, const Space& space) const;
    void copy_depth(VkCommandBuffer commands, const ImageView& view, const Negative& negative,
                    const Space& space) const;

    const Device& device_;
    std::optional<OwnedImage> scratch_;
    std::deque<OwnedBuffer> buffers_;
    size_t used_ = 0;  // of the last
};

}  // namespace vernier::layer
