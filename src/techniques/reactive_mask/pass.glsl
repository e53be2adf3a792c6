#version 450
#extension GL_GOOGLE_include_directive : require

#include "techniques/common/shared.h"
#include "interface.h"

#ifndef VNR_VERTEX
#include "techniques/common/ranges.glsl"
// As a share of display white. A change among colours this dark is hard to see, and counts for less.
const float kNearBlack = 1.0 / 128.0;

vec3 fetch(sampler2D image, vec2 uv, vec4 to_image) {
    vec3 color = textureLod(image, uv * to_image.xy + to_image.zw, 0.0).rgb;
    return clamp(color, 0.0, kLargestHalf);  // built so that NaN gives the lower bound
}

float greatest(vec3 color) { return max(color.r, max(color.g, color.b)); }

float exposure_scale() {
    float held = kExposureImage ? texelFetch(exposure_image, ivec2(0), 0).x : 1.0;
    return constants.exposure_scale * (held > 0.0 && !isinf(held) ? held : 1.0);
}

// The share of the pixel's light that transparent drawing took away or put there. For black smoke that is its alpha,
// and for an added glow its part of the sum.
vec4 shade(vec2 uv) {
    vec3 after = fetch(color_image, uv, constants.color_transform);
    vec3 before = fetch(opaque_image, uv, constants.opaque_transform);
    float light = max(greatest(max(before, after)), kNearBlack / exposure_scale());
    return vec4(clamp(greatest(abs(after - before)) / light, 0.0, 1.0) * constants.strength);
}
#endif

#include "techniques/common/per_pixel.glsl"
