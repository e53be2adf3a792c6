#version 450
#extension GL_GOOGLE_include_directive : require

#include "techniques/common/shared.h"
#include "passes.h"

layout(push_constant) uniform Block { CopyConstants constants; };

// Undoes what sampling an sRGB view does, by the curve of IEC 61966-2-1.
vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

// Between the four nearest texels of the source's rectangle, so that the source need not be filterable.
vec4 filtered_texel(vec2 position) {
    vec2 last = round(vec2(constants.size) * constants.source_step) - 1.0;
    position = clamp(position - 0.5, vec2(0.0), last);
    ivec2 low = ivec2(position);
    ivec2 high = ivec2(ceil(position));
    vec2 share = fract(position);
    vec4 upper = mix(texelFetch(first_image, low, 0), texelFetch(first_image, ivec2(high.x, low.y), 0), share.x);
    vec4 lower = mix(texelFetch(first_image, ivec2(low.x, high.y), 0), texelFetch(first_image, high, 0), share.x);
    return mix(upper, lower, share.y);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, constants.size))) {
        vec2 position = (vec2(pixel) + 0.5) * constants.source_step;
        vec4 texel = constants.filtered != 0 ? filtered_texel(position) : texelFetch(first_image, ivec2(position), 0);
        texel.rg *= constants.scale;
        texel.rgb = constants.encode_srgb != 0 ? to_srgb(texel.rgb) : texel.rgb;
        texel.rgb *= constants.premultiply != 0 ? texel.a : 1.0;
        imageStore(target, pixel, constants.swap_red_and_blue != 0 ? texel.bgra : texel);
    }
}
