#include "runner/bench_scene.hpp"

#include <array>
#include <cmath>
#include <random>

namespace vernier::tools {
namespace {

// Lengths are in metres.
struct Point {
    float x;
    float y;
};

constexpr std::array<Point, BenchScene::kFrames> kCameraPath = {{{0.03F, 0}, {0, 0.02F}, {-0.03F, 0}, {0, -0.02F}}};
constexpr float kVerticalFocalLength = 1.732F;  // A 60 degree field of view.
constexpr float kWallDistance = 10;
constexpr float kPanelDistance = 4;
constexpr float kPanelSide = 0.5F;
constexpr float kTexelSide = 0.02F;
constexpr uint32_t kTextureSide = 256;

// Random colours, a few of them far above display white.
ColorImage noise_texture() {
    ColorImage texture({kTextureSide, kTextureSide});
    std::minstd_rand random;
    std::exponential_distribution<float> radiance(2.0F);
    for (Half& value : texture.values()) value = radiance(random);
    return texture;
}

uint32_t cell(float position, float side) {
    return static_cast<uint32_t>(static_cast<int32_t>(std::floor(position / side)));
}

Point camera_at(const BenchScene& scene, size_t frame) {
    return kCameraPath[scene.still ? 0 : frame % BenchScene::kFrames];
}

}  // namespace

FrameParameters BenchScene::parameters(size_t frame, vnr_vec2 jitter) const {
    const Point camera = camera_at(*this, frame);
    const float aspect = static_cast<float>(render_size.width) / static_cast<float>(render_size.height);
    // clang-format off
    return {.render_size = render_size,
            .jitter = {jitter.x, jitter.y},
            .view = {1, 0, 0, 0,   0, 1, 0, 0,   0, 0, 1, 0,   -camera.x, -camera.y, 0, 1},
            .projection = {kVerticalFocalLength / aspect, 0, 0, 0,   0, kVerticalFocalLength, 0, 0,
                           0, 0, 0, -1,   0, 0, kDepth.near_plane, 0}};
    // clang-format on
}

FrameImages BenchScene::draw(size_t frame, vnr_vec2 jitter) const {
    const ColorImage texture = noise_texture();
    const Point camera = camera_at(*this, frame);
    const Point previous_camera = camera_at(*this, frame + kFrames - 1);
    const Point centre = {0.5F * static_cast<float>(render_size.width), 0.5F * static_cast<float>(render_size.height)};
    const float focal_pixels = kVerticalFocalLength * centre.y;

    FrameImages images = {ColorImage(render_size, 1.0F), DepthImage(render_size), MotionImage(render_size),
                          MaskImage(render_size)};
    for (uint32_t y = 0; y < render_size.height; ++y) {
        for (uint32_t x = 0; x < render_size.width; ++x) {
            const Point slope = {(static_cast<float>(x) + 0.5F - jitter.x - centre.x) / focal_pixels,
                                 (centre.y - static_cast<float>(y) - 0.5F + jitter.y) / focal_pixels};
            const auto hit_at = [&](float distance) {
                return Point{camera.x + slope.x * distance, camera.y + slope.y * distance};
            };
            const Point panel = hit_at(kPanelDistance);
            const bool on_panel = cell(panel.x, kPanelSide) % 2 == 0 && cell(panel.y, kPanelSide) % 2 == 0;
            const float distance = on_panel ? kPanelDistance : kWallDistance;
            const Point hit = hit_at(distance);
            const uint32_t column = cell(hit.x, kTexelSide) % kTextureSide;
            const uint32_t row = cell(hit.y, kTexelSide) % kTextureSide;

            for (size_t channel = 0; channel < 3; ++channel)
                images.color.at(x, y, channel) = texture.at(column, row, channel);
            images.depth.at(x, y) = kDepth.near_plane / distance;
            images.motion.at(x, y, 0) = (camera.x - previous_camera.x) * focal_pixels / distance;
            images.motion.at(x, y, 1) = (previous_camera.y - camera.y) * focal_pixels / distance;
        }
    }
    return images;
}

}  // namespace vernier::tools
