// What every pass of fsr1 and nis knows of its frame. Shared by C++ and GLSL; classic.hpp fills it.
//
// Both filter the "source": the host's colour if that is tone-mapped, or else an encoded copy of it. A "position"
// counts render pixels so that sample n lies at n.

#include "techniques/common/per_pixel.h"

struct Mapping {
    vec4 pixel_to_position;  // from the picture's corner: pixel * xy + zw
    ivec4 color_rectangle;   // offset, size
    ivec4 output_rectangle;
    ivec4 source_bounds;  // the first and the last texel
    ivec2 encoded_size;   // see encoded_size()
    float exposure_scale;
};

// clang-format off
#define CLASSIC_EXPOSURE_INPUT VNR_SAMPLED(1, highp, exposure_image, kHostExposure, kNearest)

#define CLASSIC_SOURCE_INPUTS(filtering)                            \
    VNR_SAMPLED(2, highp, color_image, kHostColor, filtering)       \
    VNR_SAMPLED(3, highp, encoded_image, kEncoded, filtering)

#if defined(__cplusplus) || defined(CLASSIC_ENCODE_PASS)
VNR_BINDINGS_BEGIN(kEncodeBindings)
CLASSIC_EXPOSURE_INPUT
VNR_SAMPLED(2, highp, color_image, kHostColor, kNearest)
VNR_TARGET(0, highp, encoded_target, kEncoded, rgba16f)
VNR_BINDINGS_END
#endif
// clang-format on
