#include "render/film.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/commands.hpp"
#include "vernier/vernier.h"

namespace vernier::tools::render {
namespace {

constexpr float kFrameSeconds = 1.0F / 60;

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

Matrix to_matrix(const glm::mat4& source) {
    Matrix matrix;
    std::memcpy(matrix.data(), &source, sizeof(matrix));
    return matrix;
}

template <typename Picture>
Picture read_back(const gpu::Image& image) {
    Picture picture({image.desc().width, image.desc().height});
    std::memcpy(picture.bytes().data(), image.read_back(kRestingLayout).bytes().data(), picture.bytes().size());
    return picture;
}

}  // namespace

Film::Film(const gpu::Device& device, const Scene& scene, const FilmSettings& settings)
    : device_(device),
      scene_(scene),
      settings_(settings),
      renderer_(device, scene),
      input_targets_(device, render_size(settings)),
      input_bloom_(device, input_targets_.color, settings.bloom),
      reference_targets_(device, settings.display_size),
      reference_average_(device, reference_targets_.color, settings.reference_samples),
      reference_bloom_(device, reference_targets_.color, settings.bloom) {}

DepthConvention Film::depth_convention() const { return {.reversed = true, .near_plane = moment(0).camera.near_plane}; }

FrameParameters Film::parameters(uint32_t frame) const {
    const Camera camera = moment(frame).camera;
    const vnr_vec2 jitter = vnr_upscaler_jitter(nullptr, frame, ratio()).offset;
    return {.render_size = input_targets_.size,
            .jitter = {jitter.x, jitter.y},
            .reset = frame == 0,
            .exposure = settings_.shot.exposure,
            .delta_ms = 1000 * kFrameSeconds,
            .view = to_matrix(camera.view()),
            .projection = to_matrix(camera.projection())};
}

FrameImages Film::inputs(uint32_t frame) {
    View view = prepare(frame);
    const auto jitter = parameters(frame).jitter;
    view.jitter = {jitter[0], jitter[1]};
    view.mip_bias = vnr_upscaler_mip_bias(nullptr, ratio());
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        renderer_.draw(commands, view, input_targets_);
        input_bloom_.apply(commands);
    });
    return {read_back<ColorImage>(input_targets_.color), read_back<DepthImage>(input_targets_.depth),
            read_back<MotionImage>(input_targets_.motion), read_back<MaskImage>(input_targets_.reactive)};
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
        renderer_.draw(buffer, view, reference_targets_);
        reference_average_.add(buffer, sample);
        commands.submit();
    }
    gpu::run_once(device_, [&](VkCommandBuffer buffer) { reference_bloom_.apply(buffer); });
    return read_back<ColorImage>(reference_targets_.color);
}

Moment Film::moment(uint32_t frame) const {
    const float time = static_cast<float>(frame) * kFrameSeconds;
    const float aspect =
        static_cast<float>(settings_.display_size.width) / static_cast<float>(settings_.display_size.height);
    return {settings_.shot.start_time + time, settings_.shot.camera(scene_, aspect, time)};
}

float Film::ratio() const {
    return static_cast<float>(settings_.display_size.width) / static_cast<float>(input_targets_.size.width);
}

View Film::prepare(uint32_t frame) {
    const View view{moment(frame), moment(std::max(frame, 1U) - 1), settings_.shot.lighting()};
    if (prepared_frame_ != frame) {
        gpu::run_once(device_, [&](VkCommandBuffer commands) { renderer_.prepare(commands, view); });
        prepared_frame_ = frame;
    }
    return view;
}

}  // namespace vernier::tools::render
