// Shared by reactive_mask.cpp and the shaders.

#include "techniques/common/per_pixel.h"

struct Constants {
    PixelGrid grid;        // gives rectangle uv
    vec4 color_transform;  // Region::uv_transform
    vec4 opaque_transform;
    float exposure_scale;
    float strength;  // 0 without an opaque image, otherwise 1
};
VNR_CONSTANTS(Constants)

VNR_BINDINGS_BEGIN(kBindings)
VNR_SAMPLED(1, highp, color_image, kHostColor, kNearest)
VNR_SAMPLED(2, highp, opaque_image, kHostOpaqueColor, kNearest)
VNR_SAMPLED(3, highp, exposure_image, kHostExposure, kNearest)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
