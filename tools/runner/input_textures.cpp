#include "runner/input_textures.hpp"

namespace vernier::tools {

void InputTextures::upload(const FrameImages& images, const vnr_context_desc& desc, const vnr_frame& frame) {
    const auto update = [this](std::unique_ptr<Texture>& texture, Format format, const auto& image, bool is_read) {
        if (is_read) {
            update_texture(*device_, texture, format, image);
        } else {
            texture.reset();
        }
    };
    const vnr_options& options = frame.options != nullptr ? *frame.options : desc.options;
    const vnr_upscaler& upscaler = *desc.upscaler;
    update(color_, Format::kRgba16f, images.color, true);
    update(depth_, Format::kR32f, images.depth, upscaler.temporal);
    update(motion_, Format::kRg16f, images.motion, upscaler.temporal && options.motion != VNR_MOTION_CAMERA);
    update(reactive_, Format::kR16f, images.reactive,
           upscaler.reactive_mask != VNR_REACTIVE_NONE && options.reactive_mask);
}

FrameTextures InputTextures::textures() const {
    return {.color = {color_.get()}, .depth = {depth_.get()}, .motion = {motion_.get()}, .reactive = {reactive_.get()}};
}

}  // namespace vernier::tools
