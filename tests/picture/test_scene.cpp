#include "picture/test_scene.hpp"

#include <cstring>
#include <glm/ext/matrix_transform.hpp>

#include "runner/describe.hpp"

namespace vernier::tests {
namespace {

// In metres.
constexpr float kBackdropDistance = 10;
constexpr float kCardDistance = 5;
constexpr float kNearPlane = 0.5F;
constexpr float kFarPlane = 100;

struct Surface {
    glm::vec3 color;
    float distance;
    glm::vec2 motion;
};

Surface surface_at(const TestScene& scene, glm::vec2 position, int frame) {
    const auto time = static_cast<float>(scene.clock(frame));
    const float step = time - static_cast<float>(scene.clock(frame - 1));
    if (scene.card && frame < scene.card->removed_on) {
        const glm::vec2 motion = scene.pan * (kBackdropDistance / kCardDistance) - scene.card->velocity;
        const glm::vec2 on_card = position + motion * time - scene.card->centre;
        if (glm::all(glm::lessThan(glm::abs(on_card), scene.card->size / 2.0F))) {
            return {scene.card->pattern(on_card, frame), kCardDistance, motion * step};
        }
    }
    return {scene.backdrop(position + scene.pan * time, frame), kBackdropDistance, scene.pan * step};
}

// Device depth is x + y / distance.
glm::vec2 depth_coefficients(vnr_depth convention) {
    const bool infinite = convention == VNR_DEPTH_STANDARD_INFINITE || convention == VNR_DEPTH_REVERSED_INFINITE;
    const bool reversed = convention == VNR_DEPTH_REVERSED || convention == VNR_DEPTH_REVERSED_INFINITE;
    const glm::vec2 standard = glm::vec2(1, -kNearPlane) * (infinite ? 1 : kFarPlane / (kFarPlane - kNearPlane));
    return reversed ? glm::vec2(1, 0) - standard : standard;
}

glm::vec2 extent(Size size) { return {size.width, size.height}; }

// The focal length is the display's height.
void set_camera(vnr_frame& frame, Size display, glm::vec2 panned, glm::vec2 depth) {
    const glm::vec2 size = extent(display);
    const glm::vec2 eye = glm::vec2(panned.x, -panned.y) * kBackdropDistance / size.y;
    const glm::mat4 view = glm::translate(glm::mat4(1), glm::vec3(-eye, 0));
    const glm::mat4 projection({2 * size.y / size.x, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, -depth.x, -1}, {0, 0, depth.y, 0});
    std::memcpy(frame.view, &view, sizeof(view));
    std::memcpy(frame.projection, &projection, sizeof(projection));
}

void set_color(ColorImage& image, uint32_t x, uint32_t y, glm::vec3 color) {
    for (int channel = 0; channel < 4; ++channel) {
        image.at(x, y, channel) = glm::vec4(color, 1)[channel];
    }
}

tools::MotionImage motion_image(const TestScene& scene, int frame, Size size, glm::vec2 jitter,
                                const vnr_context_desc& desc) {
    const glm::vec2 scale = extent(scene.display) / extent(size);
    const float declared = desc.conventions.motion_sentinel;
    const glm::vec2 sentinel(declared != 0 ? declared : VNR_NO_MOTION);
    tools::MotionImage image(size);
    for_each_pixel(size, [&](uint32_t x, uint32_t y) {
        const Surface surface = surface_at(scene, (glm::vec2(x, y) + 0.5F - jitter) * scale, frame);
        const bool left_out = desc.options.motion == VNR_MOTION_OBJECTS && surface.distance == kBackdropDistance;
        const glm::vec2 motion = left_out ? sentinel : surface.motion / scale;
        image.at(x, y, 0) = motion.x;
        image.at(x, y, 1) = motion.y;
    });
    return image;
}

}  // namespace

Pattern flat(glm::vec3 color) {
    return [color](glm::vec2 /*position*/, int /*frame*/) { return color; };
}

glm::vec3 smooth(glm::vec2 position, int /*frame*/) {
    return 0.35F +
           0.2F * glm::sin(glm::vec3(0.2F, 0.25F, -0.1F) * position.x + glm::vec3(0.15F, -0.1F, 0.3F) * position.y);
}

glm::vec3 detailed(glm::vec2 position, int frame) {
    const glm::vec2 slanted = glm::mat2(0.96F, 0.28F, -0.28F, 0.96F) * position;
    const glm::vec2 in_tile = glm::fract(slanted / glm::vec2(13, 9));
    const bool on_line = glm::fract((slanted.x + 0.7F * slanted.y) / 17) < 0.08F;
    return on_line ? glm::vec3(0.9F)
                   : smooth(position, frame) * ((in_tile.x < 0.5F) == (in_tile.y < 0.5F) ? 1.5F : 0.25F);
}

Input TestScene::input(int frame, const vnr_context_desc& desc) const {
    const glm::uvec2 reduced(glm::ceil(extent(display) / ratio(frame)));
    const Size render{reduced.x, reduced.y};
    const glm::vec2 scale = extent(display) / extent(render);
    const vnr_vec2 offset = vnr_upscaler_jitter(desc.upscaler, frame, scale.x).offset;
    const glm::vec2 jitter(offset.x, offset.y);
    const glm::vec2 depth = depth_coefficients(desc.conventions.depth);

    Input input{.frame = {.render_size = tools::to_api(render),
                          .display_size = tools::to_api(display),
                          .jitter = offset,
                          .exposure = 1,
                          .reset = frame == 0},
                .images = {ColorImage(render), tools::DepthImage(render)}};
    set_camera(input.frame, display, pan * static_cast<float>(clock(frame)), depth);
    for_each_pixel(render, [&](uint32_t x, uint32_t y) {
        const Surface surface = surface_at(*this, (glm::vec2(x, y) + 0.5F - jitter) * scale, frame);
        set_color(input.images.color, x, y, surface.color);
        input.images.depth.at(x, y) = depth.x + depth.y / surface.distance;
    });
    if (desc.options.motion != VNR_MOTION_CAMERA) {
        input.images.motion = desc.conventions.motion_at_display_size
                                  ? motion_image(*this, frame, display, {0, 0}, desc)
                                  : motion_image(*this, frame, render, jitter, desc);
    }
    return input;
}

ColorImage TestScene::truth(int frame) const {
    constexpr uint32_t kSamplesASide = 8;
    ColorImage image(display);
    for_each_pixel(display, [&](uint32_t x, uint32_t y) {
        glm::vec3 sum(0);
        for_each_pixel({kSamplesASide, kSamplesASide}, [&](uint32_t i, uint32_t j) {
            sum += surface_at(*this, glm::vec2(x, y) + (glm::vec2(i, j) + 0.5F) / float{kSamplesASide}, frame).color;
        });
        set_color(image, x, y, sum / float{kSamplesASide * kSamplesASide});
    });
    return image;
}

TestScene busy_scene() {
    const auto reddened = [](glm::vec2 position, int frame) {
        return detailed(position, frame) * glm::vec3(1, 0.5F, 0.3F);
    };
    return {.card = Card{.centre = {40, 36}, .velocity = {2.1F, -1.3F}, .pattern = reddened}, .pan = {0.7F, -0.45F}};
}

void for_each_pixel(Size size, const std::function<void(uint32_t x, uint32_t y)>& visit) {
    for (uint32_t y = 0; y < size.height; ++y) {
        for (uint32_t x = 0; x < size.width; ++x) {
            visit(x, y);
        }
    }
}

glm::vec3 color_at(const ColorImage& image, uint32_t x, uint32_t y) {
    return {static_cast<float>(image.at(x, y, 0)), static_cast<float>(image.at(x, y, 1)),
            static_cast<float>(image.at(x, y, 2))};
}

}  // namespace vernier::tests
