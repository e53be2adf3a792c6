// A Vernier context that takes live frames.
#pragma once

#include "render/live_scene.hpp"
#include "vernier/vernier.hpp"
#include "vernier/vulkan.h"

namespace vernier::tools::render {

// Takes null, for an image that is left out.
vnr_vk_image at_rest(const gpu::Image* image);

vnr_vk_device_desc describe_device(const gpu::Device& device);
UniqueDevice lend_to_vernier(const gpu::Device& device);

// An RGBA16F image that either stage can write, in kRestingLayout. It starts opaque and black.
gpu::Image make_output(const gpu::Device& device, Size display_size);

// With those of the images that `options` ask for. `output` is from make_output().
vnr_vk_frame describe_images(VkCommandBuffer commands, const vnr_options& options, const LiveFrame& images,
                             const gpu::Image& output);

class LiveUpscaler {
public:
    LiveUpscaler(const gpu::Device& device, const vnr_device& vernier, const vnr_context_desc& desc);

    [[nodiscard]] vnr_context* context() const { return context_.get(); }

    // To new sizes, while none of its frames is in flight.
    void resize(const vnr_context_desc& desc) const;

    void record(VkCommandBuffer commands, const vnr_frame& frame, const LiveFrame& images,
                const gpu::Image& output) const;

private:
    vnr_vk_context_desc vk_desc_;
    vnr_options options_;
    UniqueContext context_;
};

}  // namespace vernier::tools::render
