// Shared by interpolation.cpp and the shaders. Positions and motion are in display pixels, and motion is the previous
// position minus the current one. Each own image spans the whole picture, whatever its size.

const int kGroupWidth = 16;
const int kGroupHeight = 8;
const int kGroupThreads = kGroupWidth * kGroupHeight;  // all that OpenGL ES promises

const int kSourceTileSide = 16;  // texels of kSurfaces that share one of kMotionRanges
const int kSurfacesGroupHeight = 8;
const int kTargetTileSide = 32;  // texels of kPaths that a group makes
// Pixels of the output that a group works out, and those that it writes: all but a rim. A larger square would waste
// less, but its shared memory would let fewer groups run at once.
const int kHeldSide = 16;
const int kComposedSide = kHeldSide - 2;
const int kFlowGroupSide = 4;  // texels of a flow that a group makes

// Where a rectangle lies in one of the host's images.
struct Place {
    vec4 transform;  // image uv = position * xy + zw
    vec4 bounds;     // Region::uv_bounds
    ivec4 offset;    // xy
};

// Reprojection of core/frame.hpp.
struct Rows {
    vec4 x, y, w;
};

struct Constants {
    Place color, previous_color, ui, previous_ui, depth, motion;
    Rows backward, forward;
    vec4 motion_decoding;  // motion = texel * xy + zw
    vec2 display;          // its size
    vec2 uv_per_pixel;
    vec2 jitter;  // a texel of kSurfaces holds the scene at its centre minus this
    vec2 previous_jitter;
    ivec2 output_offset;
    ivec2 coarsest_flow_size;
    float moment;
    float motion_sentinel;
    float exposure_scale;
    float previous_gain;  // brings the last frame's colour to this frame's pre-exposure
    // These are 0 or 1.
    int is_reset;
    int follows_vectors;
    int follows_flow;
    int composes_ui;
    int finds_ui;
    int unused_1, unused_2, unused_3;  // named, so that C++ clears them
};
VNR_CONSTANTS(Constants)

// C++ takes every table, and a shader only its own.
// clang-format off

#if defined(__cplusplus) || defined(VNR_UI_CHECK_PASS)
VNR_BINDINGS_BEGIN(kUiCheckBindings)
VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)
VNR_SAMPLED(2, highp, ui_image, kHostUi, kLinear)
VNR_TARGET(0, highp, ui_verdict_target, kUiVerdict, rgba8)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(VNR_SURFACES_PASS)
VNR_BINDINGS_BEGIN(kSurfacesBindings)
VNR_SAMPLED(1, highp, depth_image, kHostDepth, kNearest)
VNR_SAMPLED(2, highp, motion_image, kHostMotion, kNearest)
VNR_TARGET(0, highp, surfaces_target, kSurfaces, rgba16f)
VNR_TARGET(1, highp, ranges_target, kMotionRanges, rgba16f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(VNR_THUMBNAIL_PASS)
VNR_BINDINGS_BEGIN(kThumbnailBindings)
VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)
VNR_SAMPLED(2, highp, ui_image, kHostUi, kLinear)
VNR_SAMPLED(3, highp, ui_verdict_image, kUiVerdict, kNearest)
VNR_SAMPLED(4, highp, exposure_image, kHostExposure, kNearest)
VNR_TARGET(0, highp, thumbnail_target, kThumbnails[0], rgba8)
VNR_BINDINGS_END
#endif

#ifdef __cplusplus
template <size_t kLevel>
#endif
#if defined(__cplusplus) || defined(VNR_SHRINK_PASS)
VNR_BINDINGS_BEGIN(kShrinkBindings)
VNR_SAMPLED(1, highp, finer_image, kThumbnails[kLevel - 1], kLinear)
VNR_TARGET(0, highp, thumbnail_target, kThumbnails[kLevel], rgba8)
VNR_BINDINGS_END
#endif

// The coarsest level has no coarser one, and does not read what is bound there.
#ifdef __cplusplus
template <size_t kLevel>
#endif
#if defined(__cplusplus) || defined(VNR_FLOW_PASS)
VNR_BINDINGS_BEGIN(kFlowBindings)
VNR_SAMPLED(1, highp, thumbnail_image, kThumbnails[kLevel], kLinear)
VNR_PREVIOUS(2, highp, previous_thumbnail_image, kThumbnails[kLevel], kLinear)
VNR_PREVIOUS(3, highp, previous_flow_image, kFlows[0], kNearest)
VNR_SAMPLED(4, highp, coarser_flow_image, kFlows[(kLevel + 1) % std::size(kFlows)], kNearest)
VNR_SAMPLED(5, highp, surfaces_image, kSurfaces, kNearest)
VNR_TARGET(0, highp, flow_target, kFlows[kLevel], rg16f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(VNR_CUT_CHECK_PASS)
VNR_BINDINGS_BEGIN(kCutCheckBindings)
VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)
VNR_SAMPLED(2, highp, previous_color_image, kHostPreviousColor, kLinear)
VNR_SAMPLED(3, highp, ui_image, kHostUi, kLinear)
VNR_SAMPLED(4, highp, previous_ui_image, kHostPreviousUi, kLinear)
VNR_SAMPLED(5, highp, ui_verdict_image, kUiVerdict, kNearest)
VNR_SAMPLED(6, highp, exposure_image, kHostExposure, kNearest)
VNR_SAMPLED(7, highp, surfaces_image, kSurfaces, kNearest)
VNR_SAMPLED(8, highp, flow_image, kFlows[0], kNearest)
VNR_TARGET(0, highp, verdict_target, kVerdict, rgba32f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(VNR_SCATTER_PASS)
VNR_BINDINGS_BEGIN(kScatterBindings)
VNR_SAMPLED(1, highp, surfaces_image, kSurfaces, kLinear)
VNR_PREVIOUS(2, highp, previous_surfaces_image, kSurfaces, kLinear)
VNR_SAMPLED(3, highp, ranges_image, kMotionRanges, kNearest)
VNR_PREVIOUS(4, highp, previous_ranges_image, kMotionRanges, kNearest)
VNR_TARGET(0, highp, paths_target, kPaths, rgba16f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(VNR_CHOOSE_PASS)
VNR_BINDINGS_BEGIN(kChooseBindings)
VNR_SAMPLED(1, highp, thumbnail_image, kThumbnails[0], kLinear)
VNR_PREVIOUS(2, highp, previous_thumbnail_image, kThumbnails[0], kLinear)
VNR_SAMPLED(3, highp, flow_image, kFlows[0], kLinear)
VNR_SAMPLED(4, highp, paths_image, kPaths, kNearest)
VNR_SAMPLED(5, highp, surfaces_image, kSurfaces, kNearest)
VNR_TARGET(0, highp, flow_paths_target, kFlowPaths, rgba16f)
VNR_BINDINGS_END
#endif

#if defined(__cplusplus) || defined(VNR_COMPOSE_PASS)
VNR_BINDINGS_BEGIN(kComposeBindings)
VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)
VNR_SAMPLED(2, highp, previous_color_image, kHostPreviousColor, kLinear)
VNR_SAMPLED(3, highp, ui_image, kHostUi, kLinear)
VNR_SAMPLED(4, highp, previous_ui_image, kHostPreviousUi, kLinear)
VNR_SAMPLED(5, highp, verdict_image, kVerdict, kNearest)
VNR_SAMPLED(6, highp, paths_image, kPaths, kLinear)
VNR_SAMPLED(7, highp, flow_paths_image, kFlowPaths, kLinear)
VNR_SAMPLED(8, highp, unfiltered_paths_image, kPaths, kNearest)
VNR_SAMPLED(9, highp, unfiltered_flow_paths_image, kFlowPaths, kNearest)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
// clang-format on
#endif
