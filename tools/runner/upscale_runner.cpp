#include "runner/upscale_runner.hpp"

#include "runner/describe.hpp"

namespace vernier::tools {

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
    if (edit) edit(textures);
    context_->record(frame, textures);
    if (textures.output.texture != output_.get()) {
        device_.finish();
        return {};
    }
    ColorImage result(output_->desc().size);
    output_->read_back(result.bytes());
    return result;
}

}  // namespace vernier::tools
