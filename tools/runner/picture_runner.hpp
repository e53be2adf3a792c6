#pragma once

#include <map>
#include <mutex>

#include "gpu/commands.hpp"
#include "picture/picture.hpp"
#include "runner/gpu_frame.hpp"

namespace vernier::tools {

// Runs single pictures of any size through a spatial upscaler, with one context for each kind of sample. Threads may
// share it, and take turns.
class PictureRunner {
public:
    // The descriptor's sizes and kind of colour are set for each picture.
    PictureRunner(const gpu::Device& device, const vnr_context_desc& desc, float sharpness);

    Pixels run(const Pixels& source, Size size);

    [[nodiscard]] size_t context_count() const { return contexts_.size(); }

private:
    // Kept while the pictures are alike.
    struct Images {
        gpu::Image input;
        gpu::Image output;
        gpu::Buffer transfer;  // the way in, then the way out
    };

    const GpuContext& prepare(const Pixels& source, Size size);

    const gpu::Device& device_;
    vnr_context_desc desc_;
    float sharpness_;
    std::mutex turn_;
    UniqueDevice vernier_device_;
    std::map<Sample, GpuContext> contexts_;
    std::optional<Images> images_;
    gpu::Commands commands_;
};

}  // namespace vernier::tools
