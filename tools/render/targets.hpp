#pragma once

#include <memory>

#include "gpu/resources.hpp"
#include "sequence/image.hpp"

namespace vernier::tools::render {

// The layout in which every pass leaves its images, and in which it expects those that it reads.
inline constexpr VkImageLayout kRestingLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

inline Size size_of(const gpu::Image& image) { return {image.desc().width, image.desc().height}; }

// An image that is drawn to and sampled.
gpu::Image make_color_target(const gpu::Device& device, VkFormat format, Size size);

// Of an image in kRestingLayout. Waits.
template <typename Picture>
Picture read_back(const gpu::Image& image) {
    Picture picture(size_of(image));
    std::memcpy(picture.bytes().data(), image.read_back(kRestingLayout).bytes().data(), picture.bytes().size());
    return picture;
}

// Leaves it opaque and in kRestingLayout, whatever its layout was.
void clear_to_black(VkCommandBuffer commands, const gpu::Image& image);

class Framebuffer;

// What the renderer draws to: an upscaler's inputs, as docs/sequence-format.md defines them.
struct Targets {
    Targets(const gpu::Device& device, Size pixels);
    ~Targets();

    Size size;
    gpu::Image color;
    gpu::Image motion;
    gpu::Image reactive;
    gpu::Image depth;
    std::unique_ptr<Framebuffer> framebuffer;
};

}  // namespace vernier::tools::render
