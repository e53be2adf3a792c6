#include "render/film.hpp"

#include <cmath>
#include <numbers>

#include "gpu/commands.hpp"

namespace vernier::tools::render {
namespace {

Size render_size(const FilmSettings& settings) {
    // Rounding up keeps the ratio within the scale, and so within what an upscaler takes.
    const auto reduce = [&](uint32_t side) {
        return static_cast<uint32_t>(std::ceil(static_cast<float>(side) / settings.scale));
    };
    return {reduce(settings.display_size.width), reduce(settings.display_size.height)};
}

// A Fibonacci lattice covers the pixel evenly at any count. It is symmetric about the centre, so it shifts nothing.
glm::vec2 reference_offset(uint32_t sample, uint32_t count) {
    const float from_middle = static_cast<float>(sample) - static_cast<float>(count - 1) / 2;
    return {from_middle / static_cast<float>(count), std::remainder(from_middle * std::numbers::phi_v<float>, 1.0F)};
}

}  // namespace

Film::Film(const gpu::Device& device, const Scene& scene, const FilmSettings& settings)
    : device_(device),
      scene_(scene),
      settings_(settings),
      renderer_(device, scene),
      inputs_(device, render_size(settings), settings.bloom),
      reference_targets_(device, settings.display_size),
      reference_average_(device, reference_targets_.color, settings.reference_samples),
      reference_bloom_(device, reference_targets_.color, settings.bloom) {}

DepthConvention Film::depth_convention() const {
    return {.reversed = true, .near_plane = jittered_view(0).now.camera.near_plane};
}

FrameParameters Film::parameters(uint32_t frame) const {
    FrameParameters parameters = parameters_of(jittered_view(frame), render_size(settings_));
    parameters.reset = frame == 0;
    parameters.exposure = settings_.shot.exposure;
    return parameters;
}

FrameImages Film::inputs(uint32_t frame) {
    const View view = prepare(frame);
    LiveFrame drawn;
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        drawn = inputs_.draw(commands, renderer_, view, render_size(settings_));
    });
    return {read_back<ColorImage>(*drawn.color), read_back<DepthImage>(*drawn.depth),
            read_back<MotionImage>(*drawn.motion), read_back<MaskImage>(*drawn.reactive)};
}

ColorImage Film::reference(uint32_t frame) {
    const uint32_t count = settings_.reference_samples;
    View view = prepare(frame);
    // Textures are as sharp as the samples are close.
    view.mip_bias = -std::log2(static_cast<float>(count)) / 2;
    // A submission per sample, so that none runs long enough for a driver's watchdog to end it.
    gpu::Commands commands(device_);
    for (uint32_t sample = 0; sample < count; ++sample) {
        view.jitter = reference_offset(sample, count);
        VkCommandBuffer buffer = commands.begin();
        renderer_.draw(buffer, view, reference_targets_, settings_.display_size);
        reference_average_.add(buffer, sample);
        commands.submit();
    }
    gpu::run_once(device_, [&](VkCommandBuffer buffer) { reference_bloom_.apply(buffer, settings_.display_size); });
    return read_back<ColorImage>(reference_targets_.color);
}

View Film::jittered_view(uint32_t frame) const {
    View view = view_of(scene_, settings_.shot, settings_.display_size, frame);
    sample_for(nullptr, frame, width_ratio(settings_.display_size, render_size(settings_)), view);
    return view;
}

View Film::prepare(uint32_t frame) {
    const View view = jittered_view(frame);
    if (prepared_frame_ != frame) {
        gpu::run_once(device_, [&](VkCommandBuffer commands) { renderer_.prepare(commands, view); });
        prepared_frame_ = frame;
    }
    return view;
}

}  // namespace vernier::tools::render
