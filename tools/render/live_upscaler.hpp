// A Vernier context that takes live frames.
#pragma once

#include "render/live_scene.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools::render {

UniqueDevice lend_to_vernier(const gpu::Device& device);

// An RGBA16F image that either stage can write, in kRestingLayout. It starts opaque and black.
gpu::Image make_output(const gpu::Device& device, Size display_size);

class LiveUpscaler {
public:
    LiveUpscaler(const gpu::Device& device, const vnr_device& vernier, const vnr_context_desc& desc);

    [[nodiscard]] vnr_context* context() const { return context_.get(); }

    // Passes those of the images that the frame's options ask for. `output` is from make_output().
    void record(VkCommandBuffer commands, const vnr_frame& frame, const LiveFrame& images,
                const gpu::Image& output) const;

private:
    vnr_options options_;
    UniqueContext context_;
};

}  // namespace vernier::tools::render
