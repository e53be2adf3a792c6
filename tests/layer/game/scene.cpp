#include "scene.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <random>

namespace test_game {
namespace {

constexpr float kFrameSeconds = 1.0F / 60;

float time_of(const Options& options, int64_t frame) {
    return options.still ? 0 : static_cast<float>(frame) * kFrameSeconds;
}

glm::vec3 eye_at(const Options& options, int64_t frame) {
    const float jump = frame >= options.cut ? 2.0F : 0.0F;
    if (options.cast != 0) {
        const float angle = hero_angle(time_of(options, frame)) + jump;
        return {(kHeroRadius + 3.5F) * std::sin(angle), 2.6F, (kHeroRadius + 3.5F) * std::cos(angle)};
    }
    const float angle = 0.3F + 0.5F * time_of(options, frame) + jump;
    return {9 * std::sin(angle), 3 + time_of(options, frame), 9 * std::cos(angle)};
}

glm::mat4 view_at(const Options& options, int64_t frame) {
    return glm::lookAt(eye_at(options, frame), options.cast != 0 ? glm::vec3(0, -1, 0) : glm::vec3(1, 1, 0), {0, 1, 0});
}

std::vector<Object> boxes_at(const Options& options, float time) {
    std::vector<Object> boxes{{{0, -0.1, 0, 0}, {14, 0.1, 14, 0}, {0.5, 0.55, 0.4, 0}}};
    for (int index = 0; index < 7; ++index) {
        const auto turn = static_cast<float>(index);
        const glm::vec2 outward{std::sin(0.9F * turn), std::cos(0.9F * turn)};
        const float height = 0.5F + 0.15F * turn;
        const glm::vec4 color{0.5F + 0.4F * outward.x, 0.4, 0.5F + 0.4F * outward.y, turn / 7};
        boxes.push_back({{3 * outward.x, height, 3 * outward.y, 0}, {0.6, height, 0.6, 0}, color});
        boxes.push_back({{5 * outward.y, 1.5, 5 * outward.x, 0}, {0.07, 1.5, 0.07, 0}, {0.1, 0.1, 0.12, 0}});
    }
    if (options.velocity) {
        constexpr float kSpeed = 5;
        const glm::vec4 step{kSpeed * kFrameSeconds, 0, 0, 0};
        const float size = options.cast != 0 ? 0.3F : 1;
        boxes.push_back({{kSpeed * time - 1, 2, 4.5, 0}, {size, 0.8F * size, 0.3, 0}, {0.9, 0.8, 0.2, 0}, step});
    }
    boxes.resize(boxes.size() + options.crowd, {{0, -1, 0, 0}});
    return boxes;
}

}  // namespace

Scene::Scene(const Options& options, uint32_t frame)
    : number(frame),
      time(time_of(options, frame)),
      last_time(time_of(options, int64_t{frame} - 1)),
      view(view_at(options, frame)),
      boxes(boxes_at(options, time)) {
    if (options.cast != 0) {
        for (Object& box : boxes) box.step.w = kNoVelocity;
        std::shuffle(boxes.begin(), boxes.end() - options.crowd, std::minstd_rand(frame + 1));
    }
    const float aspect = static_cast<float>(options.size.width) / static_cast<float>(options.size.height);
    glm::mat4 projection = glm::perspectiveZO(0.9F, aspect, 60.0F, 0.1F);  // reversed
    projection[1][1] *= -1;
    const glm::mat4 light_view = glm::lookAt(glm::vec3(0.48, 0.8, 0.36) * 20.0F, {0, 0, 0}, {0, 1, 0});
    constants = {.eye_and_time = {eye_at(options, frame), time},
                 .light = glm::orthoZO(-9.0F, 9.0F, -9.0F, 9.0F, 40.0F, 1.0F) * light_view,
                 .previous_view_projection = projection * view_at(options, int64_t{frame} - 1),
                 .view_rows = glm::mat3x4(glm::transpose(view)),
                 .projection = projection,
                 .clip_to_world = glm::inverse(projection * view),
                 .scene_size = scene_size(options),
                 .display_size = options.size};

    // A sprite's half_size.z is the hardness of its edge.
    for (const float place : {0.0F, 1.0F, 2.0F}) {
        smoke.push_back({{place - 1, 1 + 0.5F * place + time, 0, 0}, {1, 1, 1.5, 0}, {0.3, 0.3, 0.3, 0.6}});
        sparks.push_back({{3 + place, 2 + time * place, 2.5, 0}, {0.25, 0.25, 8, 0}, {3, 1.5, 0.3, 0.9}});
    }
    // On whole pixels at the default size, so that a larger picture scales down to the same UI.
    panels = {{{-0.75, 0.75, 0, 0}, {0.25, 0.25, 0, 0}, {0.1, 0.2, 0.7, 1}},
              {{0.5, -0.5, 0, 0}, {1.0 / 13, 2.0 / 23, 0, 0}, {1, 1, 1, 1}}};
    labels = {{{0.5, 0.5, 0, 0}, {1.0 / 26, 1.0 / 23, 0, 0}, {2, 0, 2, 1}}};
}

}  // namespace test_game
