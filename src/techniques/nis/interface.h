// Shared by nis.cpp and the shaders. docs/rivals.md explains the algorithm and credits it.

// Texels round the luma and edge images: as far as six taps reach beyond the picture.
const int kBorder = 3;

#ifdef __cplusplus
constexpr Image kLuma{"luma", Lifetime::kScratch, Format::r16f, SizeRule::kRender, kBorder};
constexpr Image kEdges{"edges", Lifetime::kScratch, Format::rgba8, SizeRule::kRender, kBorder};
#endif

// A filter of six taps, for every phase. With t the phase less a half, the three taps after the pixel weigh
// even(t²) + t odd(t²), and their mirror images even(t²) - t odd(t²). Element n holds the coefficients of the nth
// power, with the tap nearest to the pixel in x. Unlike a table, this costs the same however the phases of a group
// differ.
struct Bank {
    vec4 even[3];
    vec4 odd[3];
};

struct Constants {
    Mapping mapping;
    Bank interpolation;
    Bank detail;
    vec4 position_to_source;  // to uv: position * xy + zw
    vec4 source_uv_bounds;    // Region::uv_bounds
    vec4 position_to_luma;    // and to the edge image
    vec2 in_shadows;          // the sharpening's gain, and its limit as a share of luma
    vec2 in_highlights;
};
VNR_CONSTANTS(Constants)

// clang-format off
#if defined(__cplusplus) || defined(NIS_EDGES_PASS)
VNR_BINDINGS_BEGIN(kEdgesBindings)
CLASSIC_SOURCE_INPUTS(kNearest)
VNR_TARGET(0, highp, luma_target, kLuma, r16f)
VNR_TARGET(1, highp, edges_target, kEdges, rgba8)
VNR_BINDINGS_END
#endif

#ifndef NIS_EDGES_PASS
VNR_BINDINGS_BEGIN(kResolveBindings)
CLASSIC_EXPOSURE_INPUT
CLASSIC_SOURCE_INPUTS(kLinear)
VNR_SAMPLED(4, highp, luma_image, kLuma, kNearest)
VNR_SAMPLED(5, highp, edges_image, kEdges, kLinear)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
#endif
// clang-format on
