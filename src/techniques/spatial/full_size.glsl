#version 450
#extension GL_GOOGLE_include_directive : require

// For frames that need no upscaling: a copy or a bilinear fetch, perhaps sharpened. Also both draws' vertex shader.

#include "techniques/common/shared.h"
#include "interface.h"

#ifndef VNR_VERTEX

#include "source.glsl"
#include "techniques/common/sharpen.glsl"

vec4 fetch_color(vec2 position) {
    vec2 uv = clamp(uv_of(position), constants.color_bounds.xy, constants.color_bounds.zw);
    // Filtering would round a dark texel beside a very bright one.
    return constants.copies_texels != 0 ? fetch_texel(ivec2(position + 0.5)) : textureLod(color_image, uv, 0.0);
}

// Roughly even to the eye, at any exposure.
vec3 fetch_encoded(vec2 position) { return sqrt(displayable(fetch_color(position).rgb)); }

vec4 shade(vec2 position) {
    vec4 color = fetch_color(position);
    color.rgb = displayable(color.rgb);
    if (kSharpen) {
        Cross cross = Cross(fetch_encoded(position - vec2(1.0, 0.0)), fetch_encoded(position + vec2(1.0, 0.0)),
                            fetch_encoded(position - vec2(0.0, 1.0)), fetch_encoded(position + vec2(0.0, 1.0)));
        vec3 encoded = sqrt(color.rgb);
        encoded = sharpen(encoded, encoded - mean_of(cross), cross, constants.sharpness);
        color.rgb = encoded * encoded;
    }
    return vec4(color.rgb, shown_alpha(color.a));
}

#endif

#include "techniques/common/per_pixel.glsl"
