// The Vulkan objects that a host owns when it calls Vernier.
#pragma once

#include <optional>

#include "gpu/resources.hpp"
#include "sequence/sequence.hpp"
#include "vernier/vernier.hpp"
#include "vernier/vulkan.h"

namespace vernier::tools {

UniqueDevice create_vernier_device(const gpu::Device& device);

vnr_vk_image describe_image(const gpu::Image& image, const vnr_vk_state& before, const vnr_vk_state& after);

struct GpuContext {
    GpuContext(const vnr_device& device, const vnr_context_desc& desc, const vnr_vk_context_desc& vk_desc);

    UniqueContext handle;
    vnr_vk_requirements requirements{};
};

// One frame's input images, kept in the states in which a context reads them.
class GpuInputs {
public:
    GpuInputs(const gpu::Device& device, const vnr_vk_requirements& requirements);

    // Records the copies. Images that are empty, or that the context never reads, are left out of the frame.
    // The GPU must have finished with the previous contents.
    void upload(VkCommandBuffer commands, const FrameImages& images);

    [[nodiscard]] vnr_vk_frame frame(VkCommandBuffer commands, const vnr_vk_image& output) const;

private:
    struct Input {
        VkFormat format;
        vnr_vk_image_use use;
        std::optional<gpu::Image> image;
        std::optional<gpu::Buffer> staging;
    };

    void upload(VkCommandBuffer commands, Input& input, Size size, std::span<const std::byte> texels);
    static vnr_vk_image describe(const Input& input);

    const gpu::Device& device_;
    Input color_;
    Input depth_;
    Input motion_;
    Input reactive_;
};

// An RGBA16F output, which each frame overwrites and leaves in the layout in which the context wrote it. With
// VNR_ALPHA_UNTOUCHED in the descriptor's options it starts opaque, and frames keep its contents.
class GpuOutput {
public:
    GpuOutput(const gpu::Device& device, const vnr_vk_requirements& requirements, const vnr_context_desc& desc);

    [[nodiscard]] Size size() const { return {image_.desc().width, image_.desc().height}; }
    [[nodiscard]] vnr_vk_image describe() const;
    void copy_to(VkCommandBuffer commands, const gpu::Buffer& destination) const;

private:
    gpu::Image image_;
    VkImageLayout layout_;
    VkImageLayout layout_before_ = VK_IMAGE_LAYOUT_UNDEFINED;
};

}  // namespace vernier::tools
