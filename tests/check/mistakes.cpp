#include "mistakes.hpp"

#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "check/camera.hpp"
#include "check/tracking.hpp"
#include "sequence/tone_map.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using checker::extent;
using checker::jitter_of;
using glm::vec2;

template <typename Change>
void each_frame(Clip& clip, const Change& change) {
    for (size_t frame = 0; frame < clip.images.size(); ++frame)
        change(clip.sequence.frames[frame].parameters, clip.images[frame]);
}

template <typename Change>
void change_jitter(Clip& clip, const Change& change) {
    each_frame(clip, [&](FrameParameters& frame, FrameImages&) {
        const vec2 jitter = change(jitter_of(frame), extent(frame.render_size));
        frame.jitter = {jitter.x, jitter.y};
    });
}

void scale_jitter(Clip& clip, vec2 factor) {
    change_jitter(clip, [factor](vec2 jitter, vec2) { return jitter * factor; });
}

struct PixelMotion {
    vec2 vector;
    vec2 camera;
    vec2 jitter;
    vec2 size;
};

template <typename Change>
void change_motion(Clip& clip, const Change& change) {
    for (size_t frame = 1; frame < clip.images.size(); ++frame) {
        const FrameParameters& now = clip.sequence.frames[frame].parameters;
        const FrameParameters& before = clip.sequence.frames[frame - 1].parameters;
        const checker::Reprojection reproject(checker::camera_of(now), checker::camera_of(before), now.render_size);
        const vec2 size = extent(now.render_size);
        const vec2 jitter = jitter_of(before) * size / extent(before.render_size) - jitter_of(now);
        FrameImages& images = clip.images[frame];
        for (uint32_t y = 0; y < now.render_size.height && !now.reset; ++y) {
            for (uint32_t x = 0; x < now.render_size.width; ++x) {
                Half* stored = &images.motion.at(x, y);
                const vec2 camera = reproject(vec2(x, y) + 0.5F - jitter_of(now), images.depth.at(x, y));
                const vec2 vector(static_cast<float>(stored[0]), static_cast<float>(stored[1]));
                const vec2 changed = change(PixelMotion{vector, camera, jitter, size});
                stored[0] = changed.x;
                stored[1] = changed.y;
            }
        }
    }
}

void scale_motion(Clip& clip, vec2 factor) {
    change_motion(clip, [factor](const PixelMotion& pixel) { return pixel.vector * factor; });
}

bool is_object(const PixelMotion& pixel) { return glm::distance(pixel.vector, pixel.camera) > 0.05F; }

template <typename Value>
void delay(Clip& clip, Value FrameParameters::*member) {
    std::vector<Frame>& frames = clip.sequence.frames;
    for (size_t frame = frames.size() - 1; frame > 0; --frame)
        frames[frame].parameters.*member = frames[frame - 1].parameters.*member;
}

template <typename Change>
void change_matrix(Clip& clip, Matrix FrameParameters::*member, const Change& change) {
    each_frame(clip, [&](FrameParameters& frame, FrameImages&) {
        const glm::mat4 changed = change(glm::make_mat4((frame.*member).data()));
        std::copy_n(glm::value_ptr(changed), 16, (frame.*member).begin());
    });
}

void transpose(Clip& clip, Matrix FrameParameters::*member) {
    change_matrix(clip, member, [](const glm::mat4& matrix) { return glm::transpose(matrix); });
}

// `source` gives, for each pixel of the new image, the place to copy.
template <typename Value, size_t kChannels, typename Source>
void remap(Image<Value, kChannels>& image, Size size, const Source& source) {
    if (image.empty()) return;
    Image<Value, kChannels> result(size);
    for (uint32_t y = 0; y < size.height; ++y) {
        for (uint32_t x = 0; x < size.width; ++x) {
            const glm::uvec2 from = source(x, y);
            if (from.x < image.size().width && from.y < image.size().height)
                std::copy_n(&image.at(from.x, from.y), kChannels, &result.at(x, y));
        }
    }
    image = std::move(result);
}

template <typename... Images>
void turn_over(Images&... images) {
    (remap(images, images.size(),
           [height = images.size().height](uint32_t x, uint32_t y) { return glm::uvec2(x, height - 1 - y); }),
     ...);
}

void pad(FrameParameters& frame, FrameImages& images) {
    frame.render_size = {frame.render_size.width * 9 / 8, frame.render_size.height * 9 / 8};
    const auto grow = [&](auto&... each) {
        (remap(each, frame.render_size, [](uint32_t x, uint32_t y) { return glm::uvec2(x, y); }), ...);
    };
    grow(images.color, images.depth, images.motion, images.reactive);
}

void store_distance(Clip& clip, double unit, double farthest) {
    each_frame(clip, [=](FrameParameters& frame, FrameImages& images) {
        const glm::dmat4 projection = checker::camera_of(frame).projection;
        for (float& depth : images.depth.values())
            depth = static_cast<float>(std::min(checker::distance_at(projection, depth), farthest) / unit);
    });
}

// The frames are drawn already, so this takes the jitter out of the colour by resampling it.
void draw_without_jitter(const FrameParameters& frame, FrameImages& images) {
    const ColorImage drawn = images.color;
    const vec2 last = extent(frame.render_size) - 1.001F;
    for (uint32_t y = 0; y < frame.render_size.height; ++y) {
        for (uint32_t x = 0; x < frame.render_size.width; ++x) {
            const vec2 at = glm::clamp(vec2(x, y) + jitter_of(frame), vec2(0), last);
            const glm::uvec2 corner(at);
            const vec2 weight = at - vec2(corner);
            for (size_t channel = 0; channel < 3; ++channel) {
                const auto row = [&](uint32_t line) {
                    return glm::mix<float>(drawn.at(corner.x, line, channel), drawn.at(corner.x + 1, line, channel),
                                           weight.x);
                };
                images.color.at(x, y, channel) = glm::mix(row(corner.y), row(corner.y + 1), weight.y);
            }
        }
    }
}

// Resamples each frame to one of the first three offsets, and declares that.
void repeat_three_phases(Clip& clip) {
    const std::vector<Frame> frames = clip.sequence.frames;
    for (size_t index = 0; index < frames.size(); ++index) {
        FrameParameters& frame = clip.sequence.frames[index].parameters;
        const vec2 excess = jitter_of(frame) - jitter_of(frames[index % 3].parameters);
        frame.jitter = {excess.x, excess.y};
        draw_without_jitter(frame, clip.images[index]);
        frame.jitter = frames[index % 3].parameters.jitter;
    }
}

// The last third becomes another shot: the same one, seen by a camera that is rolled half a turn.
void cut(Clip& clip) {
    for (size_t index = clip.images.size() * 2 / 3; index < clip.images.size(); ++index) {
        FrameParameters& frame = clip.sequence.frames[index].parameters;
        FrameImages& images = clip.images[index];
        const Size size = frame.render_size;
        const auto roll = [&](auto&... each) {
            (remap(each, size,
                   [&](uint32_t x, uint32_t y) { return glm::uvec2(size.width - 1 - x, size.height - 1 - y); }),
             ...);
        };
        roll(images.color, images.depth, images.motion, images.reactive);
        for (Half& value : images.motion.values()) value = -value;
        frame.jitter = {-frame.jitter[0], -frame.jitter[1]};
        for (size_t element = 0; element < frame.view.size(); ++element)
            frame.view[element] *= element % 4 < 2 ? -1 : 1;
    }
}

void show_the_input(Clip& clip) {
    const Size display = clip.sequence.display_size;
    clip.output.clear();
    for (const FrameImages& images : clip.images) {
        const vec2 step = extent(images.color.size()) / extent(display);
        remap(clip.output.emplace_back(images.color), display,
              [step](uint32_t x, uint32_t y) { return glm::uvec2((vec2(x, y) + 0.5F) * step); });
    }
}

void scale_exposure(Clip& clip, float factor) {
    each_frame(clip, [factor](FrameParameters& frame, FrameImages&) { frame.exposure *= factor; });
}

void jitter_projection(FrameParameters& frame, FrameImages& /*images*/) {
    const vec2 shift = jitter_of(frame) * vec2(2, -2) / extent(frame.render_size);
    frame.projection[8] -= shift.x;
    frame.projection[9] -= shift.y;
}

}  // namespace

checker::FrameSource Clip::source() const {
    checker::FrameSource result{.input = [this](size_t frame) { return images[frame]; }};
    if (!output.empty()) result.output = [this](size_t frame) { return output[frame]; };
    return result;
}

const std::vector<Mistake>& known_mistakes() {
    using enum Needs;
    using Parameters = FrameParameters;
    // clang-format off
    static const std::vector<Mistake> mistakes = {
        {"jitter_x_negated", "jitter_flipped_x", kNothing, [](Clip& clip) { scale_jitter(clip, {-1, 1}); }},
        {"jitter_y_negated", "jitter_flipped_y", kNothing, [](Clip& clip) { scale_jitter(clip, {1, -1}); }},
        {"jitter_negated", "jitter_flipped", kNothing, [](Clip& clip) { scale_jitter(clip, {-1, -1}); }},
        {"jitter_doubled", "jitter_scaled", kNothing, [](Clip& clip) { scale_jitter(clip, {2, 2}); }},
        {"jitter_halved", "jitter_scaled", kNothing, [](Clip& clip) { scale_jitter(clip, {0.5, 0.5}); }},
        {"jitter_in_ndc", "jitter_scaled", kNothing, [](Clip& clip) {
             change_jitter(clip, [](vec2 jitter, vec2 size) { return jitter * vec2(2, -2) / size; }); }},
        {"jitter_a_frame_late", "jitter_late", kNothing, [](Clip& clip) { delay(clip, &Parameters::jitter); }},
        {"jitter_not_drawn", "jitter_not_applied", kNothing, [](Clip& clip) { each_frame(clip, draw_without_jitter); }},
        {"jitter_not_declared", "jitter_not_declared", kNothing, [](Clip& clip) { scale_jitter(clip, {0, 0}); }},
        {"jitter_axes_swapped", "jitter_wrong", kNothing, [](Clip& clip) {
             change_jitter(clip, [](vec2 jitter, vec2) { return vec2(jitter.y, jitter.x); }); }},
        {"no_jitter", "jitter_missing", kNothing, [](Clip& clip) {
             each_frame(clip, draw_without_jitter);
             scale_jitter(clip, {0, 0}); }},
        {"three_phases", "jitter_few_phases", kNothing, repeat_three_phases},
        {"motion_x_negated", "motion_flipped_x", kMotion, [](Clip& clip) { scale_motion(clip, {-1, 1}); }},
        {"motion_y_negated", "motion_flipped_y", kMotion, [](Clip& clip) { scale_motion(clip, {1, -1}); }},
        {"motion_negated", "motion_flipped", kMotion, [](Clip& clip) { scale_motion(clip, {-1, -1}); }},
        {"motion_doubled", "motion_scaled", kMotion, [](Clip& clip) { scale_motion(clip, {2, 2}); }},
        {"motion_in_uv", "motion_in_uv", kMotion, [](Clip& clip) {
             change_motion(clip, [](const PixelMotion& at) { return at.vector / at.size; }); }},
        {"motion_in_ndc", "motion_in_ndc", kMotion, [](Clip& clip) {
             change_motion(clip, [](const PixelMotion& at) { return at.vector * vec2(2, -2) / at.size; }); }},
        {"motion_with_jitter", "motion_holds_jitter", kNothing, [](Clip& clip) {
             change_motion(clip, [](const PixelMotion& at) { return at.vector + at.jitter; }); }},
        {"motion_of_camera_alone", "motion_missing_on_objects", kMovingObjects, [](Clip& clip) {
             change_motion(clip, [](const PixelMotion& at) { return at.camera; }); }},
        {"motion_of_objects_alone", "motion_missing_on_background", kMovingCamera, [](Clip& clip) {
             change_motion(clip, [](const PixelMotion& at) { return is_object(at) ? at.vector : vec2(0); }); }},
        {"motion_upside_down", "motion_upside_down", kMotion, [](Clip& clip) {
             for (FrameImages& images : clip.images) turn_over(images.motion); }},
        {"depth_declared_backwards", "depth_reversed", kNothing, [](Clip& clip) {
             clip.sequence.depth.reversed = !clip.sequence.depth.reversed; }},
        {"depth_stored_backwards", "depth_reversed", kNothing, [](Clip& clip) {
             for (FrameImages& images : clip.images) for (float& depth : images.depth.values()) depth = 1 - depth; }},
        {"depth_in_metres", "depth_linear", kNothing, [](Clip& clip) { store_distance(clip, 1, 1000); }},
        {"depth_linear_to_1", "depth_linear", kNothing, [](Clip& clip) { store_distance(clip, 1000, 1000); }},
        {"view_transposed", "matrices_transposed", kNothing, [](Clip& clip) { transpose(clip, &Parameters::view); }},
        {"projection_transposed", "matrices_transposed", kNothing, [](Clip& clip) {
             transpose(clip, &Parameters::projection); }},
        {"view_a_frame_late", "matrices_stale", kMovingCamera, [](Clip& clip) { delay(clip, &Parameters::view); }},
        {"view_never_updated", "matrices_stale", kMovingCamera, [](Clip& clip) {
             for (Frame& frame : clip.sequence.frames) frame.parameters.view = clip.sequence.frames[0].parameters.view; }},
        {"view_inverted", "view_inverted", kMovingCamera, [](Clip& clip) {
             change_matrix(clip, &Parameters::view, [](const glm::mat4& view) { return glm::inverse(view); }); }},
        {"projection_with_jitter", "matrices_hold_jitter", kNothing, [](Clip& clip) {
             each_frame(clip, jitter_projection); }},
        {"all_upside_down", "upside_down", kMovingCamera, [](Clip& clip) {
             for (FrameImages& all : clip.images) turn_over(all.color, all.depth, all.motion, all.reactive); }},
        {"color_upside_down", "color_upside_down", kNothing, [](Clip& clip) {
             for (FrameImages& images : clip.images) turn_over(images.color); }},
        {"tone_mapped", "color_tone_mapped", kNothing, [](Clip& clip) {
             each_frame(clip, [](Parameters& frame, FrameImages& images) { tone_map(images.color, frame.exposure); }); }},
        {"exposure_too_high", "exposure_absurd", kNothing, [](Clip& clip) { scale_exposure(clip, 1000); }},
        {"exposure_too_low", "exposure_absurd", kNothing, [](Clip& clip) { scale_exposure(clip, 0.001F); }},
        {"cut_without_reset", "cut_without_reset", kNothing, cut},
        {"reset_on_every_frame", "reset_always", kNothing, [](Clip& clip) {
             for (Frame& frame : clip.sequence.frames) frame.parameters.reset = true; }},
        {"nan_in_color", "not_finite", kNothing, [](Clip& clip) { clip.images[3].color.at(40, 30, 1) = Half::qNan(); }},
        {"infinite_motion", "not_finite", kNothing, [](Clip& clip) { clip.images[3].motion.at(40, 30) = Half::posInf(); }},
        {"padding", "padding", kNothing, [](Clip& clip) { each_frame(clip, pad); }},
        {"input_shown_as_output", "output_shakes", kNothing, show_the_input},
    };
    // clang-format on
    return mistakes;
}

bool has(const Clip& clip, Needs needs) {
    constexpr float kVisible = 0.25F;  // Pixels in a frame.
    constexpr size_t kRare = 100;
    if (needs == Needs::kNothing) return true;
    size_t pixels = 0;
    size_t moving = 0;
    Clip copy = clip;
    change_motion(copy, [&](const PixelMotion& pixel) {
        const vec2 not_objects = needs == Needs::kMotion ? pixel.vector : pixel.camera;
        ++pixels;
        if (glm::length(needs == Needs::kMovingObjects ? pixel.vector - pixel.camera : not_objects) > kVisible)
            ++moving;
        return pixel.vector;
    });
    return moving * kRare > pixels;
}

std::string causes_of(const checker::Report& report) {
    std::string causes;
    for (const checker::Finding& finding : report.findings) causes += (causes.empty() ? "" : " ") + finding.cause;
    return causes;
}

}  // namespace vernier::tests
