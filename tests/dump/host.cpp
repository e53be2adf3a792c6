#include "host.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "check/camera.hpp"
#include "runner/describe.hpp"

namespace vernier::tests {

using namespace tools;

namespace {

constexpr float kExposure = 0.5F;

TexelLayout layout_of(const char* format) { return replay_layout(kDumpedColor, format); }

}  // namespace

Host::Host(Device& device, const Clip& clip, const HostStyle& style, bool on_opengl)
    : device_(device),
      clip_(clip),
      style_(style),
      on_opengl_(on_opengl),
      bottom_up_(on_opengl && style.conventions.y_axis == VNR_Y_DOWN),
      desc_{.upscaler = vnr_upscaler_find(style.upscaler),
            .display_size = to_api(clip.sequence.display_size),
            .max_render_size = to_api(clip.sequence.frames[0].parameters.render_size),
            .conventions = style.conventions,
            .options = style.options} {
    if (style.declare != nullptr) style.declare(desc_);
    const Format output = style.to_framebuffer ? Format::kDefaultFramebuffer : format_of(layout_of(style.output));
    textures_[kDumpedOutput] = device.create_texture({output, clip.sequence.display_size, output_use(desc_)});
    context_ = device.create_context(desc_, output);
}

// value_at takes the picture upright.
template <typename Value>
void Host::upload(DumpedImage image, const char* format, Size size, const Value& value_at) {
    const TexelLayout layout = layout_of(format);
    const vnr_offset offset = image == kDumpedExposure ? vnr_offset{} : style_.offset;
    const Size whole = {size.width + 2 * offset.x, size.height + 2 * offset.y};
    std::vector<std::byte> texels(whole.area() * layout.texel_bytes(), std::byte{0x3E});
    for (uint32_t y = 0; y < size.height; ++y) {
        const size_t row = offset.y + (bottom_up_ ? size.height - 1 - y : y);
        for (uint32_t x = 0; x < size.width; ++x)
            pack_texel(value_at(x, y), layout, &texels[(row * whole.width + offset.x + x) * layout.texel_bytes()]);
    }
    const Format held = image == kDumpedDepth && style_.depth_stencil ? Format::kDepth32fStencil8 : format_of(layout);
    const TextureUse use = {.input = true, .fragment_output = image == kDumpedColor && style_.in_place != nullptr};
    if (!textures_[image] || textures_[image]->desc().size != whole)
        textures_[image] = device_.create_texture({held, whole, use});
    textures_[image]->upload(texels);
}

// Of a render pixel.
Texel Host::motion_at(size_t index, uint32_t x, uint32_t y) const {
    const vnr_conventions& conventions = style_.conventions;
    const FrameParameters& now = clip_.sequence.frames[index].parameters;
    const FrameParameters& before = clip_.sequence.frames[std::max<size_t>(index, 1) - 1].parameters;
    const FrameImages& images = clip_.images[index];
    glm::vec2 motion(static_cast<float>(images.motion.at(x, y, 0)), static_cast<float>(images.motion.at(x, y, 1)));
    // The right half has vectors even where nothing moves, so that there are enough to check.
    if (style_.options.motion == VNR_MOTION_OBJECTS && 2 * x < now.render_size.width) {
        const checker::Reprojection camera(checker::camera_of(now), checker::camera_of(before), now.render_size);
        const glm::vec2 still = camera(glm::vec2(x, y) + 0.5F - checker::jitter_of(now), images.depth.at(x, y));
        if (glm::distance(motion, still) < 0.1F) return {conventions.motion_sentinel, 0};
    }
    const auto extent = [](Size size) { return glm::vec2(size.width, size.height); };
    motion /= extent(now.render_size);
    if (conventions.motion_jittered) {
        motion +=
            checker::jitter_of(before) / extent(before.render_size) - checker::jitter_of(now) / extent(now.render_size);
    }
    if (bottom_up_) motion.y = -motion.y;
    if (conventions.motion_units == VNR_MOTION_IN_NDC) motion *= glm::vec2(2, conventions.y_axis == VNR_Y_UP ? -2 : 2);
    if (conventions.motion_units == VNR_MOTION_IN_PIXELS)
        motion *= extent(conventions.motion_at_display_size ? clip_.sequence.display_size : now.render_size);
    if (conventions.motion_scale.x != 0) motion /= glm::vec2(conventions.motion_scale.x, conventions.motion_scale.y);
    return {motion.x, motion.y};
}

void Host::upload_frame(size_t index) {
    const FrameImages& images = clip_.images[index];
    const Size size = images.color.size();
    upload(kDumpedColor, style_.color, size, [&](uint32_t x, uint32_t y) {
        float value = images.color.at(x, y) * style_.pre_exposure;
        if (style_.conventions.color == VNR_COLOR_TONE_MAPPED) value /= 1 + value;
        return Texel{value, 0.8F * value, 0.5F * value, std::min(value, 1.0F)};
    });
    upload(kDumpedDepth, "GL_R32F", size, [&](uint32_t x, uint32_t y) { return Texel{images.depth.at(x, y)}; });
    if (style_.options.motion != VNR_MOTION_CAMERA) {
        const Size held = style_.conventions.motion_at_display_size ? clip_.sequence.display_size : size;
        upload(kDumpedMotion, style_.motion, held, [&](uint32_t x, uint32_t y) {
            return motion_at(index, (2 * x + 1) * size.width / (2 * held.width),
                             (2 * y + 1) * size.height / (2 * held.height));
        });
    }
    if (style_.options.reactive_mask)
        upload(kDumpedReactive, "GL_R8", size,
               [&](uint32_t x, uint32_t y) { return Texel{images.color.at(x, y) / 4}; });
    if (style_.options.exposure_image)
        upload(kDumpedExposure, "GL_R16F", {1, 1}, [](uint32_t, uint32_t) { return Texel{kExposure}; });
}

vnr_frame Host::describe(size_t index) const {
    vnr_frame frame = describe_frame(clip_.sequence.frames[index].parameters, style_.options.sharpen ? 0.4F : 0);
    frame.reset = false;
    frame.exposure = style_.options.exposure_image ? 0 : kExposure;
    frame.pre_exposure = style_.pre_exposure;
    if (bottom_up_) frame.jitter.y = -frame.jitter.y;
    if (!on_opengl_ && style_.conventions.y_axis == VNR_Y_DOWN) frame.projection[5] = -frame.projection[5];
    if (style_.camera_relative) {
        // The world's origin follows the camera.
        glm::dmat4 shift(1);
        shift[3] = glm::inverse(checker::camera_of(clip_.sequence.frames[index].parameters).view)[3];
        const auto store = [&](size_t seen_from, float* values) {
            const glm::mat4 view = checker::camera_of(clip_.sequence.frames[seen_from].parameters).view * shift;
            std::copy_n(&view[0][0], 16, values);
        };
        store(index, frame.view);
        store(std::max<size_t>(index, 1) - 1, frame.previous_view);
    }
    if (style_.give != nullptr) style_.give(index, frame);
    return frame;
}

vnr_result Host::record(bool again) {
    const size_t index = (again ? frames_ - 1 : frames_++) % clip_.images.size();
    if (!again) upload_frame(index);
    const auto input = [&](DumpedImage image) {
        return FrameTextures::Rectangle{textures_[image].get(), style_.offset};
    };
    const bool in_place = style_.in_place != nullptr && style_.in_place(index);
    try {
        context_->record(describe(index), {input(kDumpedColor),
                                           input(kDumpedDepth),
                                           input(kDumpedMotion),
                                           input(kDumpedReactive),
                                           {textures_[kDumpedExposure].get()},
                                           {textures_[in_place ? kDumpedColor : kDumpedOutput].get()}});
        return VNR_OK;
    } catch (const Error& error) {
        return error.result();
    }
}

void Host::play(size_t frames) {
    for (size_t frame = 0; frame < frames; ++frame) {
        record();
        device_.finish();
    }
}

std::vector<std::byte> Host::read_output() {
    std::vector<std::byte> texels(clip_.sequence.display_size.area() * layout_of(style_.output).texel_bytes());
    textures_[kDumpedOutput]->read_back(texels);
    return texels;
}

}  // namespace vernier::tests
