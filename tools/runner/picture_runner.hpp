#pragma once

#include <map>
#include <mutex>

#include "picture/picture.hpp"
#include "runner/device.hpp"

namespace vernier::tools {

// Runs single pictures of any size through a spatial upscaler, with one context for each kind of sample. Threads may
// share it, and take turns.
class PictureRunner {
public:
    // The descriptor's sizes and kind of colour are set for each picture.
    PictureRunner(Device& device, const vnr_context_desc& desc, float sharpness);

    Pixels run(const Pixels& source, Size size);

    [[nodiscard]] size_t context_count() const { return contexts_.size(); }

private:
    Context& prepare(const Pixels& source, Size size);

    Device& device_;
    vnr_context_desc desc_;
    float sharpness_;
    std::mutex turn_;
    std::map<Sample, std::unique_ptr<Context>> contexts_;
    // Kept while the pictures are alike.
    std::unique_ptr<Texture> input_;
    std::unique_ptr<Texture> output_;
};

}  // namespace vernier::tools
