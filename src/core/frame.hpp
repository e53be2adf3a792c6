// A frame as a technique sees it: checked, with defaults filled in and every convention normalised.
#pragma once

#include <array>

#include "core/geometry.hpp"
#include "core/network.hpp"
#include "core/shader_types.hpp"
#include "core/technique.hpp"

namespace vernier {

// With p = (u, v, device depth, 1) for an unjittered rectangle uv, the same surface was at
// (dot(row_x, p), dot(row_y, p)) / dot(row_w, p) in the last frame. dot(row_w, p) is its distance then over its
// distance now: near 1, and not positive if it was behind the camera. The default is a still camera, exactly.
struct Reprojection {
    vec4 row_x{1, 0, 0, 0};
    vec4 row_y{0, 1, 0, 0};
    vec4 row_w{0, 0, 0, 1};
};

// What a context's own images are sized for.
struct Capacity {
    vnr_size render_size{};
    vnr_size display_size{};
    vnr_offset history_offset{};
    Rotation rotation{};       // of the output, and of the images that follow it
    bool single_pass = false;  // some frame may run it
    uint32_t weight_bytes = 0;

    [[nodiscard]] vnr_size size_of(const Image& own_image) const;
    [[nodiscard]] uint64_t bytes_of(const Image& buffer) const;
};

// After a reset, each previous_ field equals the current one.
struct Frame {
    Variant variant;
    Variant previous_variant;
    bool reset = true;  // the previous copies of the ping-pong images hold nothing of use
    uint64_t frames_since_reset = 0;
    // Clip space's y grows with the row. All else here follows the rows; this is for what is not symmetric.
    bool bottom_up = false;

    vnr_size display_size{};
    vnr_size render_size{};
    vnr_size previous_render_size{};

    // Render pixels: texel p holds the scene at p + 0.5 - jitter.
    vec2 jitter{};
    vec2 previous_jitter{};

    // Colour texel * exposure_scale is about 1 at display white. With an exposure image, multiply by its texel too.
    // With metered_exposure it is 1 / pre_exposure. Tone-mapped colour has 1.
    float exposure_scale = 1.0F;
    float previous_exposure_scale = 1.0F;
    // Already divided out of exposure_scale. A change in it alone leaves the exposed picture as it was.
    float pre_exposure = 1.0F;
    float previous_pre_exposure = 1.0F;

    float sharpness = 0.0F;  // up to 1; above 0 exactly if variant.sharpen
    vnr_debug_view debug_view = VNR_DEBUG_VIEW_NONE;

    // Motion texel.xy * motion_scale + motion_bias = previous - current position, in display pixels, without jitter.
    vec2 motion_scale{};
    vec2 motion_bias{};
    float motion_sentinel = VNR_NO_MOTION;  // texel.x >= this: use the camera's motion
    bool motion_lacks_objects = false;      // though there may be a motion image
    Reprojection reprojection;

    // For interpolation.
    Reprojection forward_reprojection;  // from the last frame to this one
    float moment = 1.0F;                // 0 would be the last frame

    std::array<Region, kHostImageCount> host_regions;  // an image that was not given is as if tightly sized
    std::array<bool, kHostImageCount> is_given{};
    Weights weights;  // of a network
    Capacity capacity;
    vnr_offset history_offset{};

    // Where this frame reads or writes an image, the host's or the technique's own. A border counts as part of it.
    [[nodiscard]] Region region(const Image& image) const;
    // What the last frame wrote of a ping-pong or lasting image.
    [[nodiscard]] Region previous_region(const Image& image) const;
};

}  // namespace vernier
