// Shared by bilinear.cpp and the shaders.

#include "techniques/common/per_pixel.h"

struct Constants {
    PixelGrid grid;     // gives uv in the colour image, with the jitter taken out
    vec4 color_bounds;  // Region::uv_bounds
};
VNR_CONSTANTS(Constants)

VNR_BINDINGS_BEGIN(kBindings)
VNR_SAMPLED(1, mediump, color_image, kHostColor, kLinear)
VNR_OUTPUT(0, mediump, output_target)
VNR_BINDINGS_END
