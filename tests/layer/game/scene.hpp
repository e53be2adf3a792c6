// The game's world: a camera that circles boxes, poles, smoke and sparks, or follows the hero of cast.hpp round them.
#pragma once

#include <glm/mat3x4.hpp>
#include <glm/mat4x4.hpp>
#include <vector>

#include "options.hpp"

namespace test_game {

// As in shaders/frame.glsl.
struct Constants {
    glm::vec4 eye_and_time;
    glm::mat4 light;
    glm::mat4 previous_view_projection;
    glm::mat3x4 view_rows;
    glm::mat4 projection;
    glm::mat4 clip_to_world;
    VkExtent2D scene_size, display_size;
    glm::vec2 jitter_in_clip;
};

struct Object {
    glm::vec4 center{}, half_size{}, color{}, step{};
};

// With a cast, the velocity of all that stands still. Without one, that is zero.
inline constexpr float kNoVelocity = 16384;

// Of the hero on his circle, in radians.
inline float hero_angle(float time) { return 0.63F * time; }
inline constexpr float kHeroRadius = 7.5F;

struct Scene {
    Scene(const Options& options, uint32_t frame);

    uint32_t number;  // of its frame
    float time, last_time;
    glm::mat4 view;
    Constants constants;
    std::vector<Object> boxes, smoke, sparks, panels, labels;
};

inline VkExtent2D scene_size(const Options& options) {
    return {options.size.width / options.divisor, options.size.height / options.divisor};
}

}  // namespace test_game
