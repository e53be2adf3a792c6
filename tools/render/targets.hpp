#pragma once

#include <memory>

#include "gpu/resources.hpp"
#include "sequence/image.hpp"

namespace vernier::tools::render {

// The layout in which every pass leaves its images, and in which it expects those that it reads.
inline constexpr VkImageLayout kRestingLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

// An image that is drawn to and sampled.
gpu::Image make_color_target(const gpu::Device& device, VkFormat format, Size size);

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
