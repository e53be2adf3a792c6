// Shared by fast.cpp and the shaders. train/model.py is the same algorithm in PyTorch; docs/fast.md explains it.
//
// A "sample position" counts render pixels so that sample n lies at n. A "span" runs from 0 to 1 between a rectangle's
// first and last texel centres: saturating it, which is free on most GPUs, keeps a fetch inside the rectangle. A
// "place" is a span of the history. Every transform is `position * xy + zw`.

const int kFeatureCount = 10;
const int kHiddenUnits = 7;

// The samples that one work group of the compute form takes.
const int kTileWidth = 16;
const int kTileHeight = 8;

// Texels round the guide and state images. Display pixels at the picture's edge can be nearest to a sample outside it.
const int kBorder = 1;

// The trained numbers, in the order of train/weights.py.
struct HiddenUnit {
    vec4 inputs[3];  // a weight for each feature, then the bias
    vec4 outputs;    // its share in rejection, gain, reach and unrest
};

struct Weights {
    HiddenUnit units[kHiddenUnits];
    vec4 output_biases;
    float history_pull;        // the main history fetch is displaced by this much of the fractional motion,
    float history_counter;     // the counter fetch from there by this much of what remains,
    float history_sharpening;  // and this much of their difference is added
    float keep_slope;          // growth of history's weight with the squared distance from the sample
    float spread_base;         // how far the colour fetch leaves the sample for the pixel, at no trust
    float spread_per_trust;
    float drift_block_share;  // of the 2x2 block, against the sample alone, in what drift is measured from
    float drift_sensitivity;
    float drift_limit;  // the most that one frame adds
    float drift_from_near;
    float drift_from_far;
    float drift_correction;  // of history's brightness, at full drift
};

// The guide image holds two numbers in each of two halves: a whole number, and a fraction that must stay below 1 when
// a half rounds it.
const float kTrustSteps = 31.0F;
const float kKeepSteps = 64.0F;
const float kDriftSteps = 15.0F;
const float kMostReach = 0.9F;

struct Constants {
    Weights weights;

    vec4 texel_to_span;  // from the guide and state images, border included, to the render rectangle
    vec4 span_to_place;  // without the jitter
    vec4 span_to_color;
    vec4 span_to_depth;
    vec4 span_to_motion;
    vec4 span_to_reactive;
    vec4 place_to_history;
    vec4 place_to_state;
    vec4 pixel_to_sample;
    vec4 pixel_to_place;
    vec4 sample_to_guide;
    vec4 sample_to_span;
    vec4 motion_decoding;  // a motion texel to display pixels
    vec4 row_x;            // Reprojection, between places
    vec4 row_y;
    vec4 row_w;

    vec2 block_offset;  // spans: from a sample to the middle of a 2x2 block that holds it
    vec2 half_sample;   // spans
    vec2 far_offset;    // places: where a sample hears of drift from
    vec2 pixels_per_place;
    vec2 places_per_pixel;
    vec2 pixels_per_sample;
    vec2 on_screen_margin;  // places: how far beyond 0 and 1 history still counts; very negative after a reset
    ivec2 display_size;
    ivec2 state_size;
    ivec2 output_offset;
    ivec2 history_offset;

    float motion_sentinel;
    float exposure_scale;
    float knee;  // these two serve where there is no exposure image
    float brightening;
    float pre_exposure;
    int reset;
    int zero;  // see rounding.glsl
};
VNR_CONSTANTS(Constants)

#ifndef __cplusplus
vec2 transform(vec2 position, vec4 scale_and_offset) { return position * scale_and_offset.xy + scale_and_offset.zw; }
#endif

// HDR colour c is held as sqrt(c / (c + knee)). The knee lies this far above display white, which keeps highlights.
const float kHeadroom = 4.0F;

// No half-precision picture needs an exposure outside these, and the encoding would lose it.
const float kLeastExposure = 1.0F / 16384.0F;
const float kMostExposure = 256.0F;

// The cubic that follows a change of exposure is monotonic up to the greater of these. The guide catches the rest.
const float kLeastBrightening = 0.5F;
const float kMostBrightening = 1.5F;

VNR_INLINE float knee_of(float exposure_scale) {
    return kHeadroom / clamp(exposure_scale, kLeastExposure, kMostExposure);
}

// The factor by which dark history must grow to suit this frame's exposure. Both knees are without pre-exposure.
VNR_INLINE float brightening_of(float knee, float previous_knee) {
    return clamp(sqrt(previous_knee / knee), kLeastBrightening, kMostBrightening);
}

// clang-format off
#define FAST_GUIDE_BINDINGS                                             \
    VNR_SAMPLED(4, highp, sample_image, kHostColor, kNearest)           \
    VNR_SAMPLED(5, highp, depth_image, kHostDepth, kNearest)            \
    VNR_SAMPLED(6, highp, motion_image, kHostMotion, kNearest)          \
    VNR_SAMPLED(7, highp, reactive_image, kHostReactive, kNearest)      \
    VNR_PREVIOUS(8, highp, state_image, kState, kLinear)

#define FAST_COMMON_BINDINGS                                            \
    VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)             \
    VNR_PREVIOUS(2, highp, history_image, kHistory, kLinear)            \
    VNR_SAMPLED(3, highp, exposure_image, kExposure, kNearest)
// clang-format on

#if defined(__cplusplus) || defined(FAST_EXPOSURE_PASS)
VNR_BINDINGS_BEGIN(kExposureBindings)
VNR_SAMPLED(1, highp, host_exposure_image, kHostExposure, kNearest)
VNR_PREVIOUS(2, highp, previous_exposure_image, kExposure, kNearest)
VNR_TARGET(0, highp, exposure_target, kExposure, rgba32f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(FAST_GUIDE_PASS)
VNR_BINDINGS_BEGIN(kGuideBindings)
FAST_COMMON_BINDINGS
FAST_GUIDE_BINDINGS
VNR_TARGET(0, highp, guide_target, kGuide, rgba16f)
VNR_TARGET(1, highp, state_target, kState, rg8)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(FAST_RESOLVE_PASS)
VNR_BINDINGS_BEGIN(kResolveBindings)
FAST_COMMON_BINDINGS
VNR_SAMPLED(4, highp, guide_image, kGuide, kNearest)
VNR_OUTPUT(0, highp, output_target)
VNR_TARGET(1, highp, history_target, kHistory, rgb10_a2)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(FAST_FUSED_PASS)
VNR_BINDINGS_BEGIN(kFusedBindings)
FAST_COMMON_BINDINGS
FAST_GUIDE_BINDINGS
VNR_TARGET(0, highp, state_target, kState, rg8)
VNR_OUTPUT(1, highp, output_target)
VNR_TARGET(2, highp, history_target, kHistory, rgb10_a2)
VNR_BINDINGS_END
#endif
