#pragma once

#include "runner/input_textures.hpp"

namespace vernier::tools {

// The picture in `output`, or an empty one if `edit` puts another texture in its place.
ColorImage record_and_read_back(Device& device, Context& context, Texture& output, const vnr_frame& frame,
                                FrameTextures textures, const std::function<void(FrameTextures&)>& edit);

// Runs frames held in CPU memory through one context, and reads each result back. Failures throw; after a
// vernier::Error the runner takes further frames.
class UpscaleRunner {
public:
    // Another `output` format is for callers that bring an output texture of their own.
    UpscaleRunner(Device& device, const vnr_context_desc& desc, Format output = Format::kRgba16f);

    // `frame` goes to the library as it is. Each image is passed at its own size, which may exceed the rectangle in
    // use. The result has the context's display size. With VNR_ALPHA_UNTOUCHED in the descriptor it is opaque.
    // `edit` sees the textures just before recording: it may set their offsets, add an exposure image, or put in
    // textures of its own. If it replaces the output, the result is empty.
    ColorImage run(const vnr_frame& frame, const FrameImages& images,
                   const std::function<void(FrameTextures&)>& edit = {});

    // Of the frame run last.
    [[nodiscard]] vnr_form form() const { return context_->form(); }

private:
    [[nodiscard]] bool keeps_alpha() const { return desc_.options.alpha == VNR_ALPHA_UNTOUCHED; }

    Device& device_;
    vnr_context_desc desc_;
    std::unique_ptr<Context> context_;
    InputTextures inputs_;
    std::unique_ptr<Texture> output_;
};

}  // namespace vernier::tools
