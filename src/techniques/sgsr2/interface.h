// Shared by sgsr2.cpp and the shaders. docs/rivals.md explains the algorithm and credits it. Coordinates are those of
// temporal/geometry.h.

const int kGroupSide = 8;

// Shaders read these by their own names.
#ifdef __cplusplus
struct Constants
#else
layout(std140, binding = VNR_CONSTANTS_BINDING) uniform ConstantBlock
#endif
{
    Geometry geometry;
    vec4 span_to_guide;
    vec2 samples_per_pixel;
    vec2 last_sample;
    float depth_tolerance;    // the share of its nearness by which a surface may differ and be the same one
    float narrowest_window;   // 1 is a window that ends two samples away, and 2 one that ends at one
    float widest_deviations;  // how far from the samples' mean history may lie, in standard deviations
};

#ifndef __cplusplus
// Of a display pixel.
vec4 position_and_place(vec2 pixel) {
    return vec4(transform(pixel, geometry.pixel_to_sample), transform(pixel, geometry.pixel_to_place));
}
#endif

// clang-format off
#define SGSR2_EXPOSURE_INPUT VNR_SAMPLED(1, highp, exposure_image, kExposure, kNearest)

#define SGSR2_HOST_INPUTS                                               \
    VNR_SAMPLED(2, highp, color_image, kHostColor, kNearest)            \
    VNR_SAMPLED(3, highp, depth_image, kHostDepth, kNearest)            \
    VNR_SAMPLED(4, highp, motion_image, kHostMotion, kNearest)          \
    VNR_SAMPLED(5, highp, reactive_image, kHostReactive, kNearest)

#define SGSR2_SAMPLES_INPUT VNR_SAMPLED(6, highp, samples_image, kSamples, kNearest)

#define SGSR2_INSPECT_INPUTS                                            \
    VNR_SAMPLED(7, highp, surface_image, kSecondGuide, kNearest)        \
    VNR_PREVIOUS(8, highp, state_image, kLumaHistory, kNearest)

#define SGSR2_RESOLVE_INPUTS                                            \
    VNR_SAMPLED(9, highp, guide_image, kGuide, kLinear)                 \
    VNR_PREVIOUS(10, highp, history_image, kHistory, kLinear)

// With three passes the second target is not yet the guide, but what the next pass makes it from.
#define SGSR2_PREPARE_TARGETS(surfaces)                                 \
    VNR_TARGET(0, highp, samples_target, kSamples, rgb10_a2)            \
    VNR_TARGET(1, highp, surface_target, surfaces, rgba16f)

#define SGSR2_INSPECT_TARGETS                                           \
    VNR_TARGET(0, highp, guide_target, kGuide, rgba16f)                 \
    VNR_TARGET(1, highp, state_target, kLumaHistory, rg16f)

#define SGSR2_RESOLVE_TARGETS                                           \
    VNR_TARGET(0, highp, history_target, kHistory, rgb10_a2)            \
    VNR_BLIT_OUTPUT(1, highp, output_target)

#ifdef __cplusplus
template <const Image& kSurfaces>
constexpr Binding kPrepareBindings[] = {SGSR2_EXPOSURE_INPUT SGSR2_HOST_INPUTS SGSR2_PREPARE_TARGETS(kSurfaces)};
constexpr Binding kInspectBindings[] = {SGSR2_SAMPLES_INPUT SGSR2_INSPECT_INPUTS SGSR2_INSPECT_TARGETS};
constexpr Binding kResolveBindings[] = {
    SGSR2_EXPOSURE_INPUT SGSR2_SAMPLES_INPUT SGSR2_RESOLVE_INPUTS SGSR2_RESOLVE_TARGETS};
#else
// The family's fetches name most of these, so every shader declares them all. It keeps those that it reads.
SGSR2_EXPOSURE_INPUT SGSR2_HOST_INPUTS SGSR2_SAMPLES_INPUT SGSR2_INSPECT_INPUTS SGSR2_RESOLVE_INPUTS
#endif
// clang-format on
