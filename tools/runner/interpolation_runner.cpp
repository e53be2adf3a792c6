#include "runner/interpolation_runner.hpp"

#include "runner/describe.hpp"
#include "runner/input_textures.hpp"
#include "runner/upscale_runner.hpp"

namespace vernier::tools {

InterpolationRunner::InterpolationRunner(Device& device, const vnr_context_desc& desc)
    : device_(device),
      finds_ui_(desc.ui == VNR_UI_FOUND),
      context_(device.create_context(desc, Format::kRgba16f)),
      output_(device.create_texture({Format::kRgba16f, from_api(desc.display_size), {.compute_output = true}})) {}

ColorImage InterpolationRunner::run(const vnr_frame& frame, const FrameImages& images, const ColorImage& ui,
                                    const Edit& edit) {
    color_.swap(previous_color_);
    if (finds_ui_) ui_.swap(previous_ui_);
    update_texture(device_, color_, Format::kRgba16f, images.color);
    update_texture(device_, ui_, Format::kRgba16f, ui);
    update_texture(device_, depth_, Format::kR32f, images.depth);
    update_texture(device_, motion_, Format::kRg16f, images.motion);
    return generate(frame, edit);
}

ColorImage InterpolationRunner::run_again(float moment) {
    return generate({.moment = moment, .same_frames = true},
                    [](FrameTextures& textures) { textures.depth = textures.motion = {}; });
}

ColorImage InterpolationRunner::generate(const vnr_frame& frame, const Edit& edit) {
    const FrameTextures textures = {.color = {color_.get()},
                                    .depth = {depth_.get()},
                                    .motion = {motion_.get()},
                                    .output = {.texture = output_.get(), .overwritten = true},
                                    .previous_color = {previous_color_.get()},
                                    .ui = {ui_.get()},
                                    .previous_ui = {previous_ui_.get()}};
    return record_and_read_back(device_, *context_, *output_, frame, textures, edit);
}

}  // namespace vernier::tools
