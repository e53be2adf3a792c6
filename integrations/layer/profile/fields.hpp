// The profile's format, stated once: each table's keys, with their limits. The reader and the writer both visit these.
#pragma once

#include <span>

#include "layer/profile/profile.hpp"

namespace vernier::layer {

struct Limits {
    double least = 0;
    double most = 0;
    bool required = false;
};

inline constexpr Limits kRequired{.required = true};
inline constexpr int32_t kMaxConstantsBytes = 64 << 10;  // of a binding, which is searched from its start
inline constexpr Limits kOffsetLimits{-kMaxConstantsBytes, kMaxConstantsBytes};
inline constexpr Limits kIndexLimits{0, 65535};
inline constexpr size_t kMaxListLength = 256;

// Each enumerator's name, by its value.
inline std::vector<std::string_view> names_of(vnr_matrix_layout /*unused*/) {
    return {"4x4 columns", "4x4 rows", "3x4 rows", "3x4 columns"};
}
inline std::vector<std::string_view> names_of(vnr_motion_units /*unused*/) { return {"pixels", "uv", "ndc"}; }
inline std::vector<std::string_view> names_of(vnr_size_kind /*unused*/) {
    return {"pixels", "reciprocal", "uv", "length"};
}
inline std::vector<std::string_view> names_of(vnr_debug_view /*unused*/) {
    std::vector<std::string_view> names;
    while (const char* name = vnr_debug_view_name(static_cast<vnr_debug_view>(names.size()))) {
        names.emplace_back(name);
    }
    return names;
}

// Each calls field(key, member pointer, limits) for every key of one table.
template <typename Field>
void visit_fields(const TargetRule* /*unused*/, Field field) {
    field("format", &TargetRule::format, {});
    field("size", &TargetRule::size, {1, VNR_MAX_SIZE});
    field("scale", &TargetRule::scale, {1.0 / 64, 8});
    field("name", &TargetRule::name, {});
    field("set", &TargetRule::set, kIndexLimits);
    field("binding", &TargetRule::binding, kIndexLimits);
}

template <typename Field>
void visit_fields(const Anchor* /*unused*/, Field field) {
    field("shader", &Anchor::shader, {});
    field("target", &Anchor::target, {});
    field("depth_test", &Anchor::depth_test, {});
    field("depth_write", &Anchor::depth_write, {});
    field("blend", &Anchor::blend, {});
    field("after_scene", &Anchor::after_scene, {});
}

template <typename Field>
void visit_fields(const MatrixRule* /*unused*/, Field field) {
    field("offset", &MatrixRule::offset, {kOffsetLimits.least, kOffsetLimits.most, true});
    field("layout", &MatrixRule::layout, {});
}

template <typename Field>
void visit_fields(const Profile::Upscale* /*unused*/, Field field) {
    using Table = Profile::Upscale;
    field("at", &Table::at, kRequired);
    field("replace", &Table::replace, {});
    field("upscaler", &Table::upscaler, {});
    field("enabled", &Table::enabled, {});
    field("sharpness", &Table::sharpness, {0, 1});
    field("debug_view", &Table::debug_view, {});
    field("times", &Table::times, {});
}

template <typename Field>
void visit_fields(const Profile::Scene* /*unused*/, Field field) {
    using Table = Profile::Scene;
    field("color", &Table::color, kRequired);
    field("depth", &Table::depth, kRequired);
    field("hdr", &Table::hdr, {});
    field("exposure", &Table::exposure, {0, 1e9});
}

template <typename Field>
void visit_fields(const Profile::Constants* /*unused*/, Field field) {
    using Table = Profile::Constants;
    field("draw", &Table::draw, {});
    field("set", &Table::set, kIndexLimits);
    field("binding", &Table::binding, kIndexLimits);
    field("signature", &Table::signature, {-1e38, 1e38});
    field("view", &Table::view, {});
    field("projection", &Table::projection, {});
    field("view_projection", &Table::view_projection, {});
    field("size", &Table::size, kOffsetLimits);
    field("signed_depth", &Table::signed_depth, {});
    field("flip_y", &Table::flip_y, {});
}

template <typename Field>
void visit_fields(const Profile::Motion* /*unused*/, Field field) {
    using Table = Profile::Motion;
    field("velocity", &Table::velocity, {});
    field("units", &Table::units, {});
    field("scale", &Table::scale, {-1e6, 1e6});
    field("objects_only", &Table::objects_only, {});
    field("attached_depth", &Table::attached_depth, {0, 1});
}

template <typename Field>
void visit_fields(const Profile::Objects* /*unused*/, Field field) {
    using Table = Profile::Objects;
    field("draws", &Table::draws, kRequired);
    field("never", &Table::never, {});
    field("triangles", &Table::triangles, {1, 4'000'000});
    field("show_matches", &Table::show_matches, {});
}

template <typename Field>
void visit_fields(const SizeRule* /*unused*/, Field field) {
    field("shader", &SizeRule::shader, {});
    field("set", &SizeRule::set, kIndexLimits);
    field("binding", &SizeRule::binding, kIndexLimits);
    field("offset", &SizeRule::offset, {0, kOffsetLimits.most, true});
    field("kind", &SizeRule::kind, {});
    field("optional", &SizeRule::optional, {});
}

template <typename Field>
void visit_fields(const Profile::Scaling* /*unused*/, Field field) {
    using Table = Profile::Scaling;
    field("factor", &Table::factor, {0.33, 1, true});
    field("frames_per_second", &Table::frames_per_second, {1, 1000});
    field("targets", &Table::targets, {});
    field("also", &Table::also, {});
    field("sizes", &Table::sizes, {});
    field("sampler_bias", &Table::sampler_bias, {0, 2});
}

template <typename Field>
void visit_fields(const Profile::Jitter* /*unused*/, Field field) {
    field("enabled", &Profile::Jitter::enabled, {});
    field("also", &Profile::Jitter::also, {});
    field("never", &Profile::Jitter::never, {});
}

template <typename Field>
void visit_fields(const Profile::Reactive* /*unused*/, Field field) {
    field("from", &Profile::Reactive::from, kRequired);
    field("strength", &Profile::Reactive::strength, {0, 16});
}

template <typename Field>
void visit_fields(const Profile::Cuts* /*unused*/, Field field) {
    field("degrees", &Profile::Cuts::degrees, {1, 180});
    field("distance", &Profile::Cuts::distance, {0, 1e30});
}

template <typename Field>
void visit_fields(const Profile::Frame* /*unused*/, Field field) {
    field("boundary", &Profile::Frame::boundary, {});
    field("ui", &Profile::Frame::ui, {});
    field("shown_late", &Profile::Frame::shown_late, {});
}

template <typename Field>
void visit_fields(const Profile::Skip* /*unused*/, Field field) {
    field("at", &Profile::Skip::at, kRequired);
    field("copy", &Profile::Skip::copy, {});
    field("to", &Profile::Skip::to, {});
}

// All but `version`.
template <typename Field>
void visit_fields(const Profile* /*unused*/, Field field) {
    field("name", &Profile::name, {});
    field("upscale", &Profile::upscale, kRequired);
    field("scene", &Profile::scene, kRequired);
    field("constants", &Profile::constants, kRequired);
    field("motion", &Profile::motion, {});
    field("objects", &Profile::objects, {});
    field("scale", &Profile::scale, {});
    field("jitter", &Profile::jitter, {});
    field("reactive", &Profile::reactive, {});
    field("cuts", &Profile::cuts, {});
    field("frame", &Profile::frame, {});
    field("skip", &Profile::skips, {});
}

struct IgnoreField {
    template <typename Member>
    void operator()(const char* /*key*/, Member /*member*/, Limits /*limits*/) const {}
};

template <typename Value>
concept ProfileTable = requires(const Value* value) {
    visit_fields(value, IgnoreField{});
};

}  // namespace vernier::layer
