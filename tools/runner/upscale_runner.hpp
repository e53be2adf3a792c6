#pragma once

#include <functional>

#include "gpu/commands.hpp"
#include "runner/gpu_frame.hpp"

namespace vernier::tools {

// Runs frames held in CPU memory through one context, and reads each result back. Failures throw; after a
// vernier::Error the runner takes further frames.
class UpscaleRunner {
public:
    // Another `output_format` is for callers that bring an output image of their own.
    UpscaleRunner(const gpu::Device& device, const vnr_context_desc& desc,
                  VkFormat output_format = VK_FORMAT_R16G16B16A16_SFLOAT);

    // `frame` goes to the library as it is. Each image is passed at its own size, which may exceed the rectangle in
    // use. The result has the context's display size.
    // `edit` sees the images just before recording: it may set their offsets, add an exposure image, or put in images
    // of its own. If it replaces the output, the result is empty.
    ColorImage run(const vnr_frame& frame, const FrameImages& images,
                   const std::function<void(vnr_vk_frame&)>& edit = {});

    // Of the frame run last.
    [[nodiscard]] vnr_form form() const;

private:
    UniqueDevice vernier_device_;
    GpuContext context_;
    GpuInputs inputs_;
    GpuOutput output_;
    gpu::Buffer read_back_;
    gpu::Commands commands_;
};

}  // namespace vernier::tools
