#version 450
#extension GL_GOOGLE_include_directive : require

#include "techniques/common/shared.h"
#include "interface.h"

const float kLargestHalf = 65504.0;

vec2 to_color_uv(vec2 output_uv) { return output_uv * constants.color_transform.xy + constants.color_transform.zw; }

#ifdef VNR_VERTEX

#include "techniques/common/full_screen.glsl"

layout(location = 0) out vec2 color_uv;

void main() { color_uv = to_color_uv(place_full_screen_vertex()); }

#else

mediump vec4 upscale(vec2 uv) {
    mediump vec4 color = textureLod(color_image, clamp(uv, constants.color_bounds.xy, constants.color_bounds.zw), 0.0);
    // A comparison is false for NaN, where max() and clamp() are undefined.
    color = min(mix(vec4(0.0), color, greaterThan(color, vec4(0.0))), kLargestHalf);
    return vec4(color.rgb, kUpscaleAlpha ? color.a : 1.0);
}

#ifdef VNR_FRAGMENT

layout(location = 0) in vec2 color_uv;

void main() { output_target = upscale(color_uv); }

#else

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, constants.output_size))) {
        vec2 uv = (vec2(pixel) + 0.5) * constants.output_texel;
        imageStore(output_target, pixel + constants.output_offset, upscale(to_color_uv(uv)));
    }
}

#endif
#endif
