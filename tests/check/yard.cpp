#include "yard.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "check/tracking.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using glm::vec2;
using glm::vec3;

constexpr Size kDisplay = {240, 150};
constexpr float kNear = 0.1F;
constexpr float kFar = 100;

// A rectangle that faces along an axis.
struct Panel {
    int axis;
    vec3 centre;
    float half_side;
    float brightness;
    vec3 velocity{0};
};
const std::array<Panel, 5> kPanels = {{
    {1, {0, 0, 0}, 50, 0.3F},
    {2, {0, 0, -9}, 50, 0.15F},
    {2, {-2, 0.4F, -3}, 0.8F, 1.5F},
    {2, {0.5F, 4, -4}, 0.6F, 2},
    {2, {2, 0.4F, -2}, 0.7F, 0.9F, {-0.15F, 0, 0.05F}},
}};

float halton(size_t index, size_t base) {
    return index == 0 ? 0 : (static_cast<float>(index % base) + halton(index / base, base)) / static_cast<float>(base);
}

float pattern(vec3 point) {
    const vec2 at(point.x, point.y + 0.4F * point.z);
    return std::exp(0.5F * std::sin(5 * at.x + 2 * std::sin(1.3F * at.y)) +
                    0.5F * std::sin(4.3F * at.y + 2 * std::sin(0.9F * at.x)) + 0.3F * std::sin(at.x + 1.7F * at.y));
}

glm::mat4 view_at(float time) {
    const vec3 eye(0.06F * time, 2 + 0.03F * time, 3 - 0.05F * time);
    return glm::lookAt(eye, vec3(0.01F * time * time + 0.15F * time, 1.2F + 0.12F * time, -4), vec3(0, 1, 0));
}

glm::mat4 projection_for(const YardSettings& settings) {
    const bool reversed = settings.reversed_depth;
    return glm::perspectiveRH_ZO(1.0F, 1.6F, reversed ? kFar : kNear, reversed ? kNear : kFar);
}

FrameImages trace(const YardSettings& settings, size_t frame, Size size, vec2 jitter) {
    const float time = settings.moving ? static_cast<float>(frame) : 0;
    const float step = settings.moving ? 1 : 0;
    const glm::mat4 projection = projection_for(settings);
    const glm::mat4 to_world = glm::inverse(view_at(time));
    const glm::mat4 now = projection * view_at(time);
    const glm::mat4 before = projection * view_at(time - step);
    const vec2 pixels_per_clip = checker::extent(size) * vec2(0.5F, -0.5F);
    const vec3 eye = to_world[3];

    FrameImages images{ColorImage(size), DepthImage(size), MotionImage(size)};
    for (uint32_t index = 0; index < size.area(); ++index) {
        const glm::uvec2 pixel(index % size.width, index / size.width);
        const vec2 clip = (vec2(pixel) + 0.5F - jitter) / pixels_per_clip + vec2(-1, 1);
        const vec3 ray = to_world * glm::vec4(clip.x / projection[0][0], clip.y / projection[1][1], -1, 0);
        float nearest = kFar;
        for (const Panel& panel : kPanels) {
            const vec3 centre = panel.centre + panel.velocity * time;
            const float distance = (centre - eye)[panel.axis] / ray[panel.axis];
            const vec3 point = eye + ray * distance;
            const bool inside = glm::all(glm::lessThan(glm::abs(point - centre), vec3(panel.half_side)));
            if (!inside || distance < kNear || distance > nearest) continue;
            nearest = distance;
            const glm::vec4 here = now * glm::vec4(point, 1);
            const glm::vec4 there = before * glm::vec4(point - panel.velocity * step, 1);
            const vec2 motion = (vec2(there) / there.w - vec2(here) / here.w) * pixels_per_clip;
            std::fill_n(&images.color.at(pixel.x, pixel.y), 3, panel.brightness * pattern(point - centre));
            images.depth.at(pixel.x, pixel.y) = here.z / here.w;
            images.motion.at(pixel.x, pixel.y, 0) = motion.x;
            images.motion.at(pixel.x, pixel.y, 1) = motion.y;
        }
    }
    return images;
}

}  // namespace

Clip film_yard(const YardSettings& settings) {
    Clip clip{.sequence = {.display_size = kDisplay, .depth = {settings.reversed_depth, kNear, kFar}}};
    for (size_t frame = 0; frame < settings.frames; ++frame) {
        const bool smaller = settings.changing_size && frame % 3 == 1;
        FrameParameters& parameters = clip.sequence.frames.emplace_back().parameters;
        parameters.render_size = smaller ? Size{144, 90} : Size{160, 100};
        const vec2 jitter = vec2(halton(frame + 1, 2), halton(frame + 1, 3)) - 0.5F;
        parameters.jitter = {jitter.x, jitter.y};
        parameters.reset = frame == 0;
        const glm::mat4 view = view_at(settings.moving ? static_cast<float>(frame) : 0);
        const glm::mat4 projection = projection_for(settings);
        std::copy_n(glm::value_ptr(view), 16, parameters.view.begin());
        std::copy_n(glm::value_ptr(projection), 16, parameters.projection.begin());
        clip.images.push_back(trace(settings, frame, parameters.render_size, jitter));
    }
    return clip;
}

void add_steady_output(Clip& clip, const YardSettings& settings) {
    for (size_t frame = 0; frame < settings.frames; ++frame)
        clip.output.push_back(trace(settings, frame, kDisplay, {0, 0}).color);
}

}  // namespace vernier::tests
