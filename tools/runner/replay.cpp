#include "runner/replay.hpp"

#include "runner/describe.hpp"

namespace vernier::tools {
Format format_of(const TexelLayout& layout) {
    constexpr std::pair<Format, const char*> kNames[] = {{Format::kRgba8, "GL_RGBA8"},
                                                         {Format::kRgba8Srgb, "GL_SRGB8_ALPHA8"},
                                                         {Format::kRgba16, "GL_RGBA16"},
                                                         {Format::kRgba16f, "GL_RGBA16F"},
                                                         {Format::kRgba32f, "GL_RGBA32F"},
                                                         {Format::kRgb10a2, "GL_RGB10_A2"},
                                                         {Format::kRg11b10f, "GL_R11F_G11F_B10F"},
                                                         {Format::kRgb9e5, "GL_RGB9_E5"},
                                                         {Format::kRgb565, "GL_RGB565"},
                                                         {Format::kRg16f, "GL_RG16F"},
                                                         {Format::kRg32f, "GL_RG32F"},
                                                         {Format::kRg16Snorm, "GL_RG16_SNORM"},
                                                         {Format::kR8, "GL_R8"},
                                                         {Format::kR16, "GL_R16"},
                                                         {Format::kR16f, "GL_R16F"},
                                                         {Format::kR32f, "GL_R32F"}};
    for (const auto& [format, name] : kNames) {
        if (find_texel_layout(name) == layout) return format;
    }
    throw std::logic_error("no format has that layout");
}

DeviceOptions device_options_of(const Dump& dump) {
    constexpr std::array kBackends = {Backend::kVulkan, Backend::kGles, Backend::kGl};  // By GraphicsApi.
    return {.backend = kBackends[static_cast<size_t>(dump.api)],
            .prefer_float16 = dump.shader_float16,
            .gl_disabled_features = dump.gl_missing_features};
}

HostImages read_host_images(const Sequence& sequence, size_t frame) {
    HostImages images;
    for (size_t image = 0; image < images.size(); ++image) {
        images[image] = read_host_image(sequence, frame, static_cast<DumpedImage>(image));
    }
    return images;
}

Replay::Replay(Device& device, const Dump& dump, const vnr_context_desc& desc)
    : device_(device),
      dump_(dump),
      output_layout_(replay_layout(kDumpedOutput, dump.output_format)),
      context_(device.create_context(desc, format_of(output_layout_))) {
    textures_[kDumpedOutput] =
        device.create_texture({format_of(output_layout_), from_api(desc.display_size), output_use(desc)});
}

std::vector<std::byte> Replay::run(size_t index, vnr_frame frame, const HostImages& images) {
    const auto upload = [&](DumpedImage image, bool is_declared) -> FrameTextures::Rectangle {
        const std::optional<HostImagePlace>& place = dump_.frames[index].images[image];
        if (!place || !is_declared) return {};
        const TextureDesc desc = {format_of(replay_layout(image, place->format)), from_api(place->size)};
        std::unique_ptr<Texture>& texture = textures_[image];
        if (!texture || texture->desc().format != desc.format || texture->desc().size != desc.size) {
            texture = device_.create_texture(desc);
        }
        texture->upload(images[image]);
        return {texture.get(), place->offset};
    };
    // The tools' contexts take depth from 0 to 1.
    make_depth_unsigned(dump_, frame.projection);
    make_depth_unsigned(dump_, frame.previous_projection);
    Texture& output = *textures_[kDumpedOutput];
    context_->record(frame, {.color = upload(kDumpedColor, true),
                             .depth = upload(kDumpedDepth, true),
                             .motion = upload(kDumpedMotion, frame.options->motion != VNR_MOTION_CAMERA),
                             .reactive = upload(kDumpedReactive, frame.options->reactive_mask),
                             .exposure = upload(kDumpedExposure, frame.options->exposure_image),
                             .output = {&output}});
    std::vector<std::byte> texels(output.desc().size.area() * output_layout_.texel_bytes());
    output.read_back(texels);
    return texels;
}

}  // namespace vernier::tools
