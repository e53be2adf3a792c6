#include "runner/input_textures.hpp"

namespace vernier::tools {
namespace {

struct ReadInputs {
    ReadInputs(const vnr_upscaler& upscaler, const vnr_options& options)
        : depth(upscaler.temporal),
          motion(upscaler.temporal && options.motion != VNR_MOTION_CAMERA),
          reactive(upscaler.reactive_mask != VNR_REACTIVE_NONE && options.reactive_mask) {}

    bool depth, motion, reactive;
};

}  // namespace

void InputTextures::upload(const FrameImages& images, const vnr_context_desc& desc, const vnr_frame& frame) {
    const auto update = [this](std::unique_ptr<Texture>& texture, Format format, const auto& image, bool is_read) {
        if (is_read) {
            update_texture(*device_, texture, format, image);
        } else {
            texture.reset();
        }
    };
    const ReadInputs reads(*desc.upscaler, frame.options != nullptr ? *frame.options : desc.options);
    update(color_, Format::kRgba16f, images.color, true);
    update(depth_, Format::kR32f, images.depth, reads.depth);
    update(motion_, Format::kRg16f, images.motion, reads.motion);
    update(reactive_, Format::kR16f, images.reactive, reads.reactive);
}

FrameTextures InputTextures::textures_for(const vnr_context_desc& desc) const {
    const ReadInputs reads(*desc.upscaler, desc.options);
    FrameTextures chosen = textures();
    if (!reads.depth) chosen.depth = {};
    if (!reads.motion) chosen.motion = {};
    if (!reads.reactive) chosen.reactive = {};
    return chosen;
}

FrameTextures InputTextures::textures() const {
    return {.color = {color_.get()}, .depth = {depth_.get()}, .motion = {motion_.get()}, .reactive = {reactive_.get()}};
}

}  // namespace vernier::tools
