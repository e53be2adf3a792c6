#version 450
#extension GL_GOOGLE_include_directive : require

// For frames that need no upscaling: a copy or a bilinear fetch, perhaps sharpened. Also both draws' vertex shader.

#include "techniques/common/shared.h"
#include "interface.h"

#ifndef VNR_VERTEX

#include "source.glsl"
#include "techniques/common/sharpen.glsl"

vec4 fetch_color(vec2 uv) {
    return textureLod(color_image, clamp(uv, constants.color_bounds.xy, constants.color_bounds.zw), 0.0);
}

// Roughly even to the eye, at any exposure.
vec3 fetch_encoded(vec2 uv) { return sqrt(displayable(fetch_color(uv).rgb)); }

vec4 shade(vec2 position) {
    vec2 uv = uv_of(position - kTieBreak);
    // Filtering would round a dark texel beside a very bright one.
    vec4 color = constants.copies_texels != 0 ? fetch_texel(ivec2(position + 0.5)) : fetch_color(uv);
    color.rgb = displayable(color.rgb);
    if (kSharpen) {
        vec2 across = vec2(constants.position_to_color.x, 0.0);
        vec2 down = vec2(0.0, constants.position_to_color.y);
        Cross cross = Cross(fetch_encoded(uv - across), fetch_encoded(uv + across), fetch_encoded(uv - down),
                            fetch_encoded(uv + down));
        vec3 encoded = sqrt(color.rgb);
        encoded = sharpen(encoded, encoded - mean_of(cross), cross, constants.sharpness);
        color.rgb = encoded * encoded;
    }
    return vec4(color.rgb, shown_alpha(color.a));
}

#endif

#include "techniques/common/per_pixel.glsl"
