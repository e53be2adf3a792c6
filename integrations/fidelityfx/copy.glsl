#version 450
#extension GL_GOOGLE_include_directive : require

#include "techniques/common/shared.h"
#include "passes.h"

layout(push_constant) uniform Block { CopyConstants constants; };

// Undoes what sampling an sRGB view does, by the curve of IEC 61966-2-1.
vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, constants.size))) {
        vec4 texel = texelFetch(first_image, ivec2((vec2(pixel) + 0.5) * constants.source_step), 0);
        texel.rg *= constants.scale;
        texel.rgb = constants.encode_srgb != 0 ? to_srgb(texel.rgb) : texel.rgb;
        texel.rgb *= constants.premultiply != 0 ? texel.a : 1.0;
        imageStore(target, pixel, constants.swap_red_and_blue != 0 ? texel.bgra : texel);
    }
}
