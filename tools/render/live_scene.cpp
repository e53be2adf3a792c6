#include "render/live_scene.hpp"

namespace vernier::tools::render {
namespace {

Matrix to_matrix(const glm::mat4& source) {
    Matrix matrix;
    std::memcpy(matrix.data(), &source, sizeof(matrix));
    return matrix;
}

}  // namespace

View view_of(const Scene& scene, const Shot& shot, Size display_size, uint64_t frame) {
    const auto moment = [&](uint64_t index) {
        const float time = static_cast<float>(index) * kFrameSeconds;
        return Moment{shot.start_time + time, shot.camera(scene, aspect_of(display_size), time)};
    };
    return {moment(frame), moment(frame > 0 ? frame - 1 : 0), shot.lighting()};
}

void sample_for(const vnr_upscaler* upscaler, uint64_t frame_index, float ratio, View& view) {
    const vnr_vec2 jitter = vnr_upscaler_jitter(upscaler, frame_index, ratio).offset;
    view.jitter = {jitter.x, jitter.y};
    view.mip_bias = vnr_upscaler_mip_bias(upscaler, ratio);
}

FrameParameters parameters_of(const View& view, Size render_size) {
    return {.render_size = render_size,
            .jitter = {view.jitter.x, view.jitter.y},
            .delta_ms = 1000 * kFrameSeconds,
            .view = to_matrix(view.now.camera.view()),
            .projection = to_matrix(view.now.camera.projection())};
}

LiveScene::LiveScene(const gpu::Device& device, Size max_render_size, float bloom)
    : targets_(device, max_render_size), bloom_(device, targets_.color, bloom) {}

LiveFrame LiveScene::draw(VkCommandBuffer commands, const Renderer& renderer, const View& view,
                          Size render_size) const {
    renderer.draw(commands, view, targets_, render_size);
    bloom_.apply(commands, render_size);
    return {parameters_of(view, render_size), &targets_.color, &targets_.depth, &targets_.motion, &targets_.reactive};
}

}  // namespace vernier::tools::render
