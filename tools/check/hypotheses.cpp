#include "check/hypotheses.hpp"

#include <fmt/core.h>

#include <glm/matrix.hpp>

#include "check/camera.hpp"
#include "check/declarations.hpp"
#include "check/tracking.hpp"
#include "sequence/dump.hpp"

namespace vernier::tools::checker {
namespace {

constexpr const char* kAsDeclared = "as declared";

// What a declared length may be counted in.
enum class Unit { kRenderPixel, kDisplayPixel, kUv, kNdc };

glm::vec2 in_render_pixels(Unit unit, const Sequence& sequence, size_t frame) {
    const glm::vec2 render = extent(sequence.frames[frame].parameters.render_size);
    if (unit == Unit::kDisplayPixel) return render / extent(sequence.display_size);
    if (unit == Unit::kUv) return render;
    return unit == Unit::kNdc ? render / 2.0F : glm::vec2(1);
}

// The frame `ahead` places after this one, as far as the sequence goes.
size_t neighbour(const Sequence& sequence, size_t frame, int ahead) {
    const auto last = static_cast<ptrdiff_t>(sequence.frames.size()) - 1;
    return static_cast<size_t>(std::clamp<ptrdiff_t>(static_cast<ptrdiff_t>(frame) + ahead, 0, last));
}

template <typename Predict>
Movements for_each_track(const std::vector<Track>& tracks, const Predict& predict) {
    Movements movements(tracks.size());
    std::ranges::transform(tracks, movements.begin(), predict);
    return movements;
}

Movements jitter_shifts(const Sequence& sequence, const std::vector<Track>& tracks, Unit unit, int ahead = 0) {
    // As a share of the picture, since two frames' pixels may differ in size.
    const auto drawn = [&](size_t frame) {
        const glm::vec2 jitter = jitter_of(sequence.frames[neighbour(sequence, frame, ahead)].parameters);
        return jitter * in_render_pixels(unit, sequence, frame) / in_render_pixels(Unit::kUv, sequence, frame);
    };
    return for_each_track(tracks, [&](const Track& track) {
        return (drawn(track.frame - 1) - drawn(track.frame)) * in_render_pixels(Unit::kUv, sequence, track.frame);
    });
}

Movements vectors_in(Unit unit, const Sequence& sequence, const std::vector<Track>& tracks) {
    return for_each_track(
        tracks, [&](const Track& track) { return *track.vector * in_render_pixels(unit, sequence, track.frame); });
}

// How the declared cameras and depth would have to change to be the true ones.
struct CameraChange {
    int ahead = 0;
    bool invert_depth = false;
    void (*alter)(Camera& camera) = [](Camera& /*camera*/) {};
};

Movements camera_motion(const Sequence& sequence, const std::vector<Track>& tracks, const CameraChange& change) {
    const bool jittered = projections_hold_jitter(sequence);
    const auto camera = [&](size_t frame) {
        Camera result = camera_of(sequence.frames[neighbour(sequence, frame, change.ahead)].parameters);
        if (jittered) centre_projection(result);
        change.alter(result);
        return result;
    };
    Movements movements;
    movements.reserve(tracks.size());
    for (auto track = tracks.begin(); track != tracks.end();) {
        const size_t frame = track->frame;
        const FrameParameters& parameters = sequence.frames[frame].parameters;
        const Reprojection reproject(camera(frame), camera(frame - 1), parameters.render_size);
        const glm::vec2 jitter = jitter_of(parameters);
        for (; track != tracks.end() && track->frame == frame; ++track) {
            movements.emplace_back(
                reproject(track->position - jitter, change.invert_depth ? 1 - track->depth : track->depth));
        }
    }
    return movements;
}

void flip_y(Camera& camera) {
    for (int column = 0; column < 4; ++column) camera.projection[column][1] *= -1;
}

void invert_view(Camera& camera) { camera.view = glm::inverse(camera.view); }

// Jitter goes in the third column of a perspective projection, and in the fourth of an orthographic one.
// The library took the projection's depth to run from -1 to 1, or from 0 to 1, and it was the other.
template <bool kWasSigned>
void change_clip_depth(Camera& camera) {
    for (int column = 0; column < 4; ++column) {
        glm::dvec4& clip = camera.projection[column];
        clip.z = kWasSigned ? 2 * clip.z - clip.w : (clip.z + clip.w) / 2;
    }
}

// A plain sequence declares nothing, so its vectors themselves must change.
std::vector<Hypothesis> vector_changes(const Sequence& sequence, const std::vector<Track>& tracks,
                                       const Movements& declared, const Movements& jitter) {
    std::vector<Hypothesis> list;
    for (const Signs& signs : std::span(kSigns).subspan(1)) {
        list.push_back({fmt::format("with {} negated", signs.axes), fmt::format("motion_flipped{}", signs.suffix),
                        fmt::format("Negate motion {}, in the image or in conventions.motion_scale.", signs.axes),
                        scaled(declared, signs.factor)});
    }
    list.push_back({"less the jitter", "motion_holds_jitter",
                    "Compute motion from matrices without jitter, or set conventions.motion_jittered.",
                    minus(declared, jitter)});

    struct Units {
        Unit unit;
        const char* name;
        const char* cause;
        const char* change;
    };
    constexpr std::array<Units, 3> kUnits = {{
        {Unit::kUv, "read as UV", "motion_in_uv", "Multiply motion by the render size (VNR_MOTION_IN_UV)"},
        {Unit::kNdc, "read as NDC", "motion_in_ndc", "Multiply motion by half the render size (VNR_MOTION_IN_NDC)"},
        {Unit::kDisplayPixel, "read as display pixels", "motion_scaled",
         "Multiply motion by render size / display size"},
    }};
    for (const Signs& signs : kSigns) {
        const auto add = [&](std::string_view name, const char* cause, std::string_view change, Movements movements) {
            list.push_back({and_negated(name, signs, "negating"), cause, and_negated(change, signs, "and negate") + ".",
                            scaled(std::move(movements), signs.factor)});
        };
        for (const Units& units : kUnits)
            add(units.name, units.cause, units.change, vectors_in(units.unit, sequence, tracks));
        add("halved", "motion_scaled", "Halve the motion", scaled(declared, glm::vec2(0.5F)));
        add("doubled", "motion_scaled", "Double the motion", scaled(declared, glm::vec2(2)));
    }
    return list;
}

}  // namespace

std::vector<Hypothesis> jitter_hypotheses(const Sequence& sequence, const std::vector<Track>& tracks) {
    const Movements declared = jitter_shifts(sequence, tracks, Unit::kRenderPixel);
    std::vector<Hypothesis> list = {{kAsDeclared, "", "", declared}};
    for (const Signs& signs : std::span(kSigns).subspan(1)) {
        const bool may_be_y_axis = sequence.dump && signs.factor.x > 0;
        list.push_back({fmt::format("with {} negated", signs.axes), fmt::format("jitter_flipped{}", signs.suffix),
                        fmt::format("Negate jitter {}.{}", signs.axes,
                                    may_be_y_axis ? " If vnr_jitter_projection applies it, change its y_axis instead, "
                                                    "and keep conventions.y_axis the same as that."
                                                  : ""),
                        scaled(declared, signs.factor)});
    }
    list.push_back({"with no jitter", "jitter_not_applied",
                    "Draw the scene with the jitter that you declare: see vnr_jitter_projection.",
                    scaled(declared, {0, 0})});
    list.push_back({"with the next frame's jitter", "jitter_late",
                    "Declare the jitter that this frame was drawn with, not the last frame's.",
                    jitter_shifts(sequence, tracks, Unit::kRenderPixel, 1)});
    list.push_back({"with the last frame's jitter", "jitter_early",
                    "Declare the jitter that this frame was drawn with, not the next frame's.",
                    jitter_shifts(sequence, tracks, Unit::kRenderPixel, -1)});
    for (const Signs& signs : kSigns) {
        for (const float factor : {0.5F, 2.0F, 1 / 3.0F, 3.0F, 1 / 1.5F, 1.5F}) {
            list.push_back(
                {and_negated(fmt::format("times {:.2g}", factor), signs, "negating"), "jitter_scaled",
                 and_negated(fmt::format("Multiply the declared jitter by about {:.2g}", factor), signs, "and negate") +
                     ". Draw and declare it in render pixels, each of which is 2 / size in clip space.",
                 scaled(declared, factor * signs.factor)});
        }
        for (const auto& [unit, name, factor] :
             {std::tuple(Unit::kUv, "UV", "the"), std::tuple(Unit::kNdc, "NDC", "half the")}) {
            list.push_back({and_negated(fmt::format("read as {}", name), signs, "negating"), "jitter_scaled",
                            and_negated(fmt::format("Multiply the declared jitter by {} render size", factor), signs,
                                        "and negate") +
                                ".",
                            scaled(jitter_shifts(sequence, tracks, unit), signs.factor)});
        }
    }
    return list;
}

std::vector<Hypothesis> camera_hypotheses(const Sequence& sequence, const std::vector<Track>& tracks) {
    const auto motion = [&](const CameraChange& change) { return camera_motion(sequence, tracks, change); };
    const Dump* dump = sequence.dump.get();
    const std::string turn_over = dump == nullptr ? "Change conventions.y_axis"
                                                  : fmt::format("Set conventions.y_axis to VNR_Y_{}",
                                                                dump->conventions.y_axis == VNR_Y_UP ? "DOWN" : "UP");
    std::vector<Hypothesis> list = {
        {kAsDeclared, "", "", motion({})},
        {"with the projection centred", "matrices_hold_jitter", kPassPlainProjection,
         motion({.alter = centre_projection})},
        {"with the next frame's matrices", "matrices_stale",
         "Pass the matrices that this frame was drawn with, not the last frame's.", motion({.ahead = 1})},
        {"with the last frame's matrices", "matrices_early",
         "Pass the matrices that this frame was drawn with, not the next frame's.", motion({.ahead = -1})},
        {"with clip-space y negated", "upside_down",
         "The images are upside down for these matrices. " + turn_over +
             ", or turn the images over. Jitter and motion count y along the rows as stored.",
         motion({.alter = flip_y})},
        {"with 1 - depth", "depth_reversed", "Pass the projection that the depth buffer was drawn with.",
         motion({.invert_depth = true})},
        {"with the view inverted", "view_inverted",
         "Pass the matrix from world to view space, which is the inverse of the camera's transform.",
         motion({.alter = invert_view})},
    };
    if (dump != nullptr && dump->api != GraphicsApi::kVulkan) {
        const bool was_signed = dump->signed_clip_depth;
        list.push_back({was_signed ? "with clip depth from 0 to 1" : "with clip depth from -1 to 1", "clip_depth_wrong",
                        fmt::format("Set vnr_gl_context_desc.clip_depth to VNR_GL_{}_TO_ONE.",
                                    was_signed ? "ZERO" : "NEGATIVE_ONE"),
                        motion({.alter = was_signed ? change_clip_depth<true> : change_clip_depth<false>})});
    }
    return list;
}

std::vector<Hypothesis> motion_hypotheses(const Sequence& sequence, const std::vector<Track>& tracks,
                                          const Movements& jitter, const Movements& camera) {
    const Movements declared = vectors_in(Unit::kRenderPixel, sequence, tracks);
    Movements filled = declared;
    for (size_t track = 0; track < filled.size(); ++track) {
        if (filled[track] == glm::vec2(0)) filled[track] = camera[track];
    }
    std::vector<Hypothesis> list = sequence.dump ? motion_declarations(*sequence.dump, tracks)
                                                 : vector_changes(sequence, tracks, declared, jitter);
    // After the signs and the jitter, and before the units.
    list.insert(list.begin() + kSigns.size(),
                {"with the camera's motion in place of zero", "motion_missing_on_background",
                 "Write the camera's motion for the sky and still geometry too, or clear the image to "
                 "VNR_NO_MOTION and use VNR_MOTION_OBJECTS.",
                 filled});
    list.insert(list.begin(), {kAsDeclared, "", "", declared});
    const Movements mirrored = for_each_track(tracks, [](const Track& track) { return track.mirrored_vector; });
    for (const Signs& signs : kSigns) {
        list.push_back({and_negated("with its rows reversed", signs, "negating"), "motion_upside_down",
                        and_negated("Turn the motion image upside down", signs, "and negate") + ".",
                        scaled(mirrored, signs.factor)});
    }
    return list;
}

}  // namespace vernier::tools::checker
