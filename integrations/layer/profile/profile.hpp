// A game's profile: where in its frame the temporal stage goes. docs/profiles.md defines every field.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vernier/constants.h"

namespace vernier::layer {

inline constexpr int kProfileVersion = 1;
inline constexpr size_t kMaxProfileBytes = 64 << 10;
inline constexpr size_t kMaxSizeRules = 64;

// Describes an image. What is left out matches anything.
struct TargetRule {
    VkFormat format = VK_FORMAT_UNDEFINED;
    std::optional<std::array<uint32_t, 2>> size;
    std::optional<double> scale;  // of the window
    std::string name;             // its debug name
    // Where it is bound, for an image that a draw or dispatch uses through a descriptor.
    std::optional<uint32_t> set, binding;

    bool operator==(const TargetRule&) const = default;
};

// Describes a draw, a dispatch or a blit. With `target` alone, it describes a render pass or a blit.
struct Anchor {
    std::optional<uint64_t> shader;  // the hash of any of its stages
    std::optional<TargetRule> target;
    std::optional<bool> depth_test, depth_write, blend;
    bool after_scene = false;  // only once a draw has written the scene's depth

    [[nodiscard]] bool is_pass() const { return !shader && !depth_test && !depth_write && !blend; }
    bool operator==(const Anchor&) const = default;
};

struct MatrixRule {
    int32_t offset = 0;  // bytes from the signature's first word
    vnr_matrix_layout layout = VNR_MATRIX_4X4_COLUMNS;

    bool operator==(const MatrixRule&) const = default;
};

// Words of the scene's constants that follow its size.
struct SizeRule {
    std::optional<uint64_t> shader;
    uint32_t set = 0;
    std::optional<uint32_t> binding;  // absent: the push constants
    int32_t offset = 0;               // bytes from its start
    vnr_size_kind kind = VNR_SIZE_PIXELS;
    bool optional = false;  // a frame may lack it

    bool operator==(const SizeRule&) const = default;
};

struct Profile {
    std::string name;

    struct Upscale {
        Anchor at;
        bool replace = false;  // `at` stretches the scene, and Vernier does so in its place
        std::string upscaler;  // an id, or an order of them; empty: the default
        bool enabled = true;
        double sharpness = 0;
        vnr_debug_view debug_view = VNR_DEBUG_VIEW_NONE;
        bool times = false;

        bool operator==(const Upscale&) const = default;
    } upscale;

    struct Scene {
        TargetRule color, depth;
        std::optional<bool> hdr;  // absent: whether the colour's format is floating-point
        double exposure = 0;      // 0: metered

        bool operator==(const Scene&) const = default;
    } scene;

    struct Constants {
        std::optional<Anchor> draw;  // absent: the scene's first draws
        std::optional<uint32_t> set, binding;
        std::vector<std::optional<double>> signature;  // with gaps for wildcards; empty: the binding's start
        std::optional<MatrixRule> view, projection, view_projection;
        std::optional<int32_t> size;  // the offset of the scene's width and height
        bool signed_depth = false;    // clip-space depth runs from -w to w, as in OpenGL
        bool flip_y = false;          // the vertex shader negates y after the projection

        bool operator==(const Constants&) const = default;
    } constants;

    struct Motion {
        std::optional<TargetRule> velocity;
        vnr_motion_units units = VNR_MOTION_IN_UV;
        std::array<double, 2> scale{1, 1};  // texel * scale = previous position - current position
        bool objects_only = false;          // zero means that the camera's motion applies
        double attached_depth = 0;          // what lies in this nearest share of the depth range moves with the camera

        bool operator==(const Motion&) const = default;
    } motion;

    struct Objects {
        std::vector<Anchor> draws, never;
        uint32_t triangles = 500'000;  // the most in a frame
        bool show_matches = false;

        bool operator==(const Objects&) const = default;
    } objects;

    struct Scaling {
        double factor = 1;             // on each axis; with frames_per_second, the least
        double frames_per_second = 0;  // 0: the factor is fixed
        std::vector<TargetRule> targets;
        std::vector<Anchor> also;  // dispatches that write none of them
        std::vector<SizeRule> sizes;
        double sampler_bias = 1;  // times the upscaler's mip bias

        [[nodiscard]] bool is_on() const { return factor < 1; }
        bool operator==(const Scaling&) const = default;
    } scale;

    struct Jitter {
        bool enabled = true;
        std::vector<Anchor> also, never;

        bool operator==(const Jitter&) const = default;
    } jitter;

    struct Reactive {
        std::optional<Anchor> from;
        double strength = 1;

        bool operator==(const Reactive&) const = default;
    } reactive;

    struct Cuts {
        double degrees = 30;
        double distance = 0;  // in the game's units; 0: judged by the near plane and the camera's speed

        bool operator==(const Cuts&) const = default;
    } cuts;

    struct Frame {
        std::optional<Anchor> boundary;  // absent: each present
        std::optional<Anchor> ui;
        bool shown_late = false;  // each frame is presented only after the next one's scene is submitted

        bool operator==(const Frame&) const = default;
    } frame;

    struct Skip {
        Anchor at;
        std::optional<TargetRule> copy;  // one of its inputs, which is copied to its target in its place
        std::optional<TargetRule> to;    // that target; absent: a draw's first

        bool operator==(const Skip&) const = default;
    };
    std::vector<Skip> skips;

    bool operator==(const Profile&) const = default;
};

// Either a profile, or all that is wrong with it: "FILE:LINE: what", in the order of the lines.
struct ProfileReading {
    std::optional<Profile> profile;
    std::vector<std::string> mistakes;
};

ProfileReading read_profile(std::string_view text, std::string_view file_name);
ProfileReading read_profile_file(const std::filesystem::path& file);

// TOML that reads back as `profile`, without the fields that have their defaults.
std::string write_profile(const Profile& profile);

// As a profile spells them, for messages.
std::string to_string(const Anchor& anchor);
std::string to_string(const TargetRule& target);
std::string to_string(const SizeRule& size);

}  // namespace vernier::layer
