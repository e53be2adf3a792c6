#include "runner/upscale_runner.hpp"

#include "runner/describe.hpp"

namespace vernier::tools {

ColorImage record_and_read_back(Device& device, Context& context, Texture& output, const vnr_frame& frame,
                                FrameTextures textures, const std::function<void(FrameTextures&)>& edit) {
    if (edit) edit(textures);
    context.record(frame, textures);
    if (textures.output.texture != &output) {
        device.finish();
        return {};
    }
    ColorImage result(output.desc().size);
    output.read_back(result.bytes());
    return result;
}

UpscaleRunner::UpscaleRunner(Device& device, const vnr_context_desc& desc, Format output)
    : device_(device),
      desc_(desc),
      context_(device.create_context(desc, output)),
      inputs_(device),
      output_(device.create_texture({Format::kRgba16f, from_api(desc.display_size), output_use(desc)})) {
    if (keeps_alpha()) output_->upload(ColorImage(output_->desc().size, 1.0F).bytes());
}

ColorImage UpscaleRunner::run(const vnr_frame& frame, const FrameImages& images,
                              const std::function<void(FrameTextures&)>& edit) {
    inputs_.upload(images, desc_, frame);
    FrameTextures textures = inputs_.textures();
    textures.output = {.texture = output_.get(), .overwritten = !keeps_alpha()};
    return record_and_read_back(device_, *context_, *output_, frame, textures, edit);
}

}  // namespace vernier::tools
