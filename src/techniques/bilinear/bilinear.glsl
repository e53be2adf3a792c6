#version 450
#extension GL_GOOGLE_include_directive : require

#include "techniques/common/shared.h"
#include "interface.h"

#ifndef VNR_VERTEX
#include "techniques/common/ranges.glsl"

mediump vec4 shade(vec2 uv) {
    mediump vec4 color = textureLod(color_image, clamp(uv, constants.color_bounds.xy, constants.color_bounds.zw), 0.0);
    color = clamp(color, 0.0, kLargestHalf);  // built so that NaN gives the lower bound
    return vec4(color.rgb, kUpscaleAlpha ? color.a : 1.0);
}
#endif

#include "techniques/common/per_pixel.glsl"
