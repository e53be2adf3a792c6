// The constants and bindings of the passes that run a member's own code. Shared by C++ and GLSL.
//
// The member's interface.h comes first, with `struct Weights`, kRoundsHistory (see to_ten_bits) and these macros:
//
//     TEMPORAL_GUIDE_TEXELS         1 or 2: the RGBA16F texels that a sample hands to the resolve
//     TEMPORAL_STATE_FORMAT         of what a sample remembers until the next frame
//     TEMPORAL_HAS_SINGLE_PASS      optional

// Shaders read `geometry` and `weights` by those names. The passes that all members share declare only the first.
#ifdef __cplusplus
template <typename Weights>
struct Constants
#else
layout(std140, binding = VNR_CONSTANTS_BINDING) uniform ConstantBlock
#endif
{
#ifdef TEMPORAL_REJECTION_PASS
    vec4 upscalers_constants[kUpscalerVectors];
#endif
    Geometry geometry;
    Weights weights;
};

// clang-format off
#if TEMPORAL_GUIDE_TEXELS == 2
#define TEMPORAL_IF_SECOND_GUIDE(binding) binding
#else
#define TEMPORAL_IF_SECOND_GUIDE(binding)
#endif

#define TEMPORAL_COMMON_INPUTS                                          \
    VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)             \
    VNR_SAMPLED(2, highp, sample_image, kHostColor, kNearest)           \
    VNR_PREVIOUS(3, VNR_MEDIUMP, history_image, kHistory, kLinear)      \
    VNR_SAMPLED(4, highp, exposure_image, kExposure, kNearest)

#define TEMPORAL_GUIDE_INPUTS                                           \
    VNR_SAMPLED(5, highp, depth_image, kHostDepth, kNearest)            \
    VNR_SAMPLED(6, highp, motion_image, kHostMotion, kNearest)          \
    VNR_SAMPLED(7, VNR_MEDIUMP, reactive_image, kHostReactive, kNearest)\
    VNR_PREVIOUS(8, VNR_MEDIUMP, state_image, kState, kLinear)

#define TEMPORAL_PIXEL_INPUTS                                           \
    VNR_PREVIOUS(9, VNR_MEDIUMP, alpha_image, kAlpha, kLinear)          \
    VNR_PREVIOUS(10, VNR_MEDIUMP, still_history_image, kHistory, kNearest)

#define TEMPORAL_GUIDE_IMAGES                                           \
    VNR_SAMPLED(11, highp, guide_image, kGuide, kNearest)               \
    TEMPORAL_IF_SECOND_GUIDE(VNR_SAMPLED(12, highp, second_guide_image, kSecondGuide, kNearest))

#define TEMPORAL_STATE_TARGET VNR_TARGET(0, highp, state_target, kState, TEMPORAL_STATE_FORMAT)

#define TEMPORAL_GUIDE_TARGETS                                          \
    VNR_TARGET(1, highp, guide_target, kGuide, rgba16f)                 \
    TEMPORAL_IF_SECOND_GUIDE(VNR_TARGET(2, highp, second_guide_target, kSecondGuide, rgba16f))

#define TEMPORAL_PIXEL_TARGETS(first)                                   \
    VNR_TARGET(first, highp, history_target, kHistory, rgb10_a2)        \
    VNR_BLIT_OUTPUT((first) + 1, highp, output_target)                  \
    VNR_TARGET((first) + 2, highp, alpha_target, kAlpha, r16f)

#ifdef __cplusplus

inline constexpr Binding kGuideBindings[] = {
    TEMPORAL_COMMON_INPUTS TEMPORAL_GUIDE_INPUTS
    TEMPORAL_STATE_TARGET TEMPORAL_GUIDE_TARGETS};

inline constexpr Binding kResolveBindings[] = {
    TEMPORAL_COMMON_INPUTS TEMPORAL_PIXEL_INPUTS TEMPORAL_GUIDE_IMAGES
    TEMPORAL_PIXEL_TARGETS(0)};

// The single pass has these too.
inline constexpr Binding kFusedBindings[] = {
    TEMPORAL_COMMON_INPUTS TEMPORAL_GUIDE_INPUTS TEMPORAL_PIXEL_INPUTS
    TEMPORAL_STATE_TARGET TEMPORAL_PIXEL_TARGETS(1)};

inline constexpr Binding kRejectionBindings[] = {
    TEMPORAL_COMMON_INPUTS TEMPORAL_GUIDE_INPUTS TEMPORAL_PIXEL_INPUTS
    DEBUG_VIEW_TARGET};

#else

// Every shader declares every input, so that all of a member's code compiles in it. It keeps those that it reads.
TEMPORAL_COMMON_INPUTS TEMPORAL_GUIDE_INPUTS TEMPORAL_PIXEL_INPUTS TEMPORAL_GUIDE_IMAGES

#if defined(TEMPORAL_REJECTION_PASS)
DEBUG_VIEW_TARGET
#elif defined(TEMPORAL_GUIDE_PASS)
TEMPORAL_STATE_TARGET TEMPORAL_GUIDE_TARGETS
#elif defined(TEMPORAL_RESOLVE_PASS)
TEMPORAL_PIXEL_TARGETS(0)
#else
TEMPORAL_STATE_TARGET TEMPORAL_PIXEL_TARGETS(1)
#endif

#endif
// clang-format on
