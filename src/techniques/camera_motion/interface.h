// Shared by camera_motion.cpp and the shaders.

#include "techniques/common/per_pixel.h"

struct Constants {
    PixelGrid grid;  // gives rectangle uv
    vec4 row_x;      // Reprojection
    vec4 row_y;
    vec4 row_w;
    vec4 depth_transform;  // Region::uv_transform
    vec4 encoding;         // motion texel = motion in uv * xy + zw
    vec2 jitter;           // rectangle uv
};
VNR_CONSTANTS(Constants)

VNR_BINDINGS_BEGIN(kBindings)
VNR_SAMPLED(1, highp, depth_image, kHostDepth, kNearest)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
