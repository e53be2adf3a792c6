#include "runner/bench_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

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

// Where the rays of one column of pixels, or of one row, land along that axis.
struct Landing {
    bool within_panel;
    uint32_t panel_texel;
    uint32_t wall_texel;
};

Landing land(float camera, float slope) {
    const float on_panel = camera + slope * kPanelDistance;
    const float on_wall = camera + slope * kWallDistance;
    return {cell(on_panel, kPanelSide) % 2 == 0, cell(on_panel, kTexelSide) % kTextureSide,
            cell(on_wall, kTexelSide) % kTextureSide};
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
    static const ColorImage texture = noise_texture();
    const Point camera = camera_at(*this, frame);
    const Point previous_camera = camera_at(*this, frame + kFrames - 1);
    const Point centre = {0.5F * static_cast<float>(render_size.width), 0.5F * static_cast<float>(render_size.height)};
    const float focal_pixels = kVerticalFocalLength * centre.y;
    const auto motion_at = [&](float distance) {
        return std::array<Half, 2>{(camera.x - previous_camera.x) * focal_pixels / distance,
                                   (previous_camera.y - camera.y) * focal_pixels / distance};
    };
    const std::array panel_motion = motion_at(kPanelDistance), wall_motion = motion_at(kWallDistance);
    std::vector<Landing> columns(render_size.width);
    for (uint32_t x = 0; x < render_size.width; ++x)
        columns[x] = land(camera.x, (static_cast<float>(x) + 0.5F - jitter.x - centre.x) / focal_pixels);

    FrameImages images = {ColorImage(render_size), DepthImage(render_size), MotionImage(render_size),
                          MaskImage(render_size)};
    for (uint32_t y = 0; y < render_size.height; ++y) {
        const Landing row = land(camera.y, (centre.y - static_cast<float>(y) - 0.5F + jitter.y) / focal_pixels);
        for (uint32_t x = 0; x < render_size.width; ++x) {
            const Landing& column = columns[x];
            const bool on_panel = column.within_panel && row.within_panel;
            const Half* texel = on_panel ? &texture.at(column.panel_texel, row.panel_texel)
                                         : &texture.at(column.wall_texel, row.wall_texel);
            std::copy_n(texel, 3, &images.color.at(x, y));
            images.color.at(x, y, 3) = 1.0F;
            images.depth.at(x, y) = kDepth.near_plane / (on_panel ? kPanelDistance : kWallDistance);
            std::ranges::copy(on_panel ? panel_motion : wall_motion, &images.motion.at(x, y));
        }
    }
    return images;
}

}  // namespace vernier::tools
