#pragma once

#include "runner/device.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tools {

// Runs frames held in CPU memory through a context with interpolation, and reads each generated frame back. It keeps
// the last frame's pictures, as a host must. Failures throw.
class InterpolationRunner {
public:
    using Edit = std::function<void(FrameTextures&)>;

    InterpolationRunner(Device& device, const vnr_context_desc& desc);

    // Takes the next real frame, whose `color` has the display size, and returns the picture at frame.moment. Empty
    // images are left out. `edit` sees the textures just before recording. If it replaces the output, the result is
    // empty.
    ColorImage run(const vnr_frame& frame, const FrameImages& images, const ColorImage& ui = {}, const Edit& edit = {});
    // Another moment between the same two frames.
    ColorImage run_again(float moment);

    [[nodiscard]] const Context& context() const { return *context_; }

private:
    ColorImage generate(const vnr_frame& frame, const Edit& edit);

    Device& device_;
    bool finds_ui_;
    std::unique_ptr<Context> context_;
    std::unique_ptr<Texture> color_, previous_color_, ui_, previous_ui_, depth_, motion_, output_;
};

}  // namespace vernier::tools
