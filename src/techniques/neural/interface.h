// The constants and bindings of `neural`. Shared by C++ and GLSL.

struct Grid {
    vec2 kernel_shape;  // the slope and the curve of history's sharp kernel
    ivec2 cells;
    ivec2 blocks;
    vec2 last_cell;  // the greatest position, in cells, at which a fetch stays within the picture
    vec2 cell_to_uv;
    vec2 last_pixel;  // likewise, for confidence
    vec2 pixel_to_uv;
    float octaves;  // these three are features
    float youth;
    float object_motion;
    int first_pooled;         // words into the detail
    int first_row, row_step;  // from the network's rows to the host's
};

#ifdef __cplusplus
struct Constants
#else
layout(std140, binding = VNR_CONSTANTS_BINDING) uniform ConstantBlock
#endif
{
    Geometry hosts_geometry;  // for the family's passes
    Geometry geometry;
    Grid grid;
};

// clang-format off
#ifdef __cplusplus
#define NEURAL_FOR_EITHER_HISTORY template <const Image& kPast>
#define NEURAL_FOR_EITHER_WEIGHTS template <const Image& kLayers>
#define NEURAL_FOR_EITHER_OF_BOTH template <const Image& kPast, const Image& kLayers>
#define NEURAL_VIEW_TARGET(slot, name) \
    {slot, &debug_views::kView, Access::kTarget, false, Format::rgb10_a2, when<&Variant::rejection_view>, #name},
#else
#define NEURAL_FOR_EITHER_HISTORY
#define NEURAL_FOR_EITHER_WEIGHTS
#define NEURAL_FOR_EITHER_OF_BOTH
#define NEURAL_VIEW_TARGET(slot, name) VNR_TARGET(slot, highp, name, kView, rgb10_a2)
#endif

#ifdef NEURAL_MATRICES
#define NEURAL_WEIGHTS VNR_READS(0, uvec4, fragment_words, kLayers)
#else
#define NEURAL_WEIGHTS VNR_READS(0, uvec4, weight_words, kLayers)
#endif

#if defined(__cplusplus) || defined(NEURAL_ARRANGE_PASS)
VNR_BINDINGS_BEGIN(kArrangeBindings)
VNR_READS(0, uvec4, weight_words, kWeights)
VNR_WRITES(2, uvec4, fragment_words, kFragments)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(NEURAL_BOOST_PASS)
NEURAL_FOR_EITHER_HISTORY
VNR_BINDINGS_BEGIN(kBoostBindings)
VNR_PREVIOUS(1, highp, history_image, kPast, kNearest)
VNR_TARGET(0, highp, boost_target, kBoost, rgb10_a2)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(NEURAL_PREPARE_PASS)
NEURAL_FOR_EITHER_OF_BOTH
VNR_BINDINGS_BEGIN(kPrepareBindings)
VNR_SAMPLED(1, highp, sample_image, kHostColor, kNearest)
VNR_SAMPLED(2, highp, depth_image, kHostDepth, kNearest)
VNR_SAMPLED(3, highp, motion_image, kHostMotion, kNearest)
VNR_SAMPLED(4, highp, reactive_image, kHostReactive, kNearest)
VNR_SAMPLED(5, highp, exposure_image, kExposure, kNearest)
VNR_PREVIOUS(6, highp, history_image, kPast, kLinear)
VNR_PREVIOUS(7, highp, alpha_image, kAlpha, kLinear)
VNR_PREVIOUS(8, highp, confidence_image, kConfidence, kLinear)
VNR_PREVIOUS(9, highp, state_image, kState, kLinear)
VNR_PREVIOUS(10, highp, second_state_image, kSecondState, kLinear)
VNR_PREVIOUS(11, highp, level_image, kLevel, kLinear)
VNR_SAMPLED(12, highp, boost_image, kBoost, kLinear)
VNR_TARGET(0, highp, warped_target, kWarped, rgb10_a2)
VNR_TARGET(1, highp, other_target, kOther, rgba8)
VNR_TARGET(2, highp, level_target, kLevel, r8)
VNR_TARGET(3, highp, warped_alpha_target, kWarpedAlpha, r16f)
NEURAL_WEIGHTS
VNR_WRITES(1, uvec4, detail_words, kDetail)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(NEURAL_CONTEXT_PASS)
NEURAL_FOR_EITHER_WEIGHTS
VNR_BINDINGS_BEGIN(kContextBindings)
NEURAL_WEIGHTS
VNR_READS(1, uvec4, detail_words, kDetail)
VNR_WRITES(3, uvec4, context_words, kContext)
VNR_BINDINGS_END
#endif

// Here history_image is the warped history, already encoded for this frame.
#if defined(__cplusplus) || defined(NEURAL_RESOLVE_PASS)
NEURAL_FOR_EITHER_OF_BOTH
VNR_BINDINGS_BEGIN(kResolveBindings)
VNR_SAMPLED(1, highp, sample_image, kHostColor, kNearest)
VNR_SAMPLED(2, highp, color_image, kHostColor, kLinear)
VNR_SAMPLED(3, highp, exposure_image, kExposure, kNearest)
VNR_SAMPLED(4, highp, history_image, kWarped, kLinear)
VNR_SAMPLED(5, highp, other_image, kOther, kNearest)
VNR_SAMPLED(6, highp, alpha_image, kWarpedAlpha, kNearest)
VNR_TARGET(0, highp, history_target, kPast, rgb10_a2)
VNR_TARGET(1, highp, confidence_target, kConfidence, r8)
VNR_TARGET(2, highp, state_target, kState, rgba8)
VNR_TARGET(3, highp, second_state_target, kSecondState, rgba8)
VNR_BLIT_OUTPUT(4, highp, output_target)
VNR_TARGET(5, highp, alpha_target, kAlpha, r16f)
NEURAL_VIEW_TARGET(6, view_target)
NEURAL_WEIGHTS
VNR_READS(1, uvec2, detail_bytes, kDetail)
VNR_READS(3, uvec4, context_words, kContext)
VNR_BINDINGS_END
#endif
// clang-format on
