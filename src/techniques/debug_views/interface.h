// Shared by debug_views.hpp and the shaders.

// The upscaler has the first half of the uniform block. A view's constants follow, and begin with a Geometry again.
const int kUpscalerVectors = 128;

// As in vnr_debug_view.
const int kMotionView = 1;
const int kReprojectedView = 2;
const int kErrorView = 3;
const int kDepthView = 4;

// clang-format off
#define DEBUG_VIEW_TARGET VNR_TARGET(0, highp, view_target, kView, rgb10_a2)

#if defined(__cplusplus) || defined(DEBUG_INPUTS_PASS)

#ifdef __cplusplus
struct InputsConstants
#else
layout(std140, binding = VNR_CONSTANTS_BINDING) uniform ConstantBlock
#endif
{
#ifndef __cplusplus
    vec4 upscalers_constants[kUpscalerVectors];
#endif
    Geometry geometry;
    int view;
};

VNR_BINDINGS_BEGIN(kInputsBindings)
VNR_SAMPLED(1, highp, sample_image, kHostColor, kNearest)
VNR_SAMPLED(2, highp, depth_image, kHostDepth, kNearest)
VNR_SAMPLED(3, highp, motion_image, kHostMotion, kNearest)
VNR_SAMPLED(4, highp, reactive_image, kHostReactive, kNearest)
VNR_SAMPLED(5, highp, exposure_image, kExposure, kNearest)
VNR_PREVIOUS(6, highp, history_image, kHistory, kLinear)
VNR_SAMPLED(7, highp, resolved_image, kHistory, kLinear)
DEBUG_VIEW_TARGET
VNR_BINDINGS_END

#endif
// clang-format on
