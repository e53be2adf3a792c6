#version 450
#extension GL_GOOGLE_include_directive : require

// Contrast-adaptive sharpening: takes from a pixel as large a share of its neighbours' mean as it can without clipping.

#define FSR1_SHARPEN
#include "techniques/classic/prelude.glsl"
#include "interface.h"

#include "techniques/classic/encoding.glsl"
#include "techniques/common/output.glsl"
#include "techniques/common/sharpen.glsl"

// With this share taken, a pixel stands out from its neighbours four times as far.
const float kLargestShare = 0.75;

// The share at which some channel would reach 0 or 1, were the pixel and its neighbours as far apart as their range
// allows. A channel that is 0 or 1 throughout gives a NaN, which min() drops.
float safe_share(vec3 color, Cross cross) {
    vec3 least = min(min(cross.left, cross.right), min(cross.above, cross.below));
    vec3 most = max(max(cross.left, cross.right), max(cross.above, cross.below));
    vec3 to_zero = min(least, color) / most;
    vec3 to_one = (1.0 - max(most, color)) / (1.0 - least);
    return min(least_of(min(to_zero, to_one)), kLargestShare);
}

vec4 fetch_upsampled(int x, int y) { return texelFetch(upsampled_image, ivec2(x, y), 0); }

ivec4 target_rectangle() { return constants.mapping.output_rectangle; }

void fill(ivec2 pixel, ivec2 texel) {
    ivec4 rectangle = constants.upsampled_rectangle;
    ivec2 here = rotated_pixel(pixel, rectangle.zw) + rectangle.xy;
    ivec2 before = max(here - 1, rectangle.xy);
    ivec2 after = min(here + 1, rectangle.xy + swap_if_turned(rectangle.zw) - 1);
    vec4 color = fetch_upsampled(here.x, here.y);
    Cross cross = Cross(fetch_upsampled(before.x, here.y).rgb, fetch_upsampled(after.x, here.y).rgb,
                        fetch_upsampled(here.x, before.y).rgb, fetch_upsampled(here.x, after.y).rgb);

    float share = constants.sharpness * safe_share(color.rgb, cross);
    vec3 sharpened = color.rgb + (color.rgb - mean_of(cross)) * (share / (1.0 - share));
    write_output(texel, decode(limit_overshoot(sharpened, color.rgb)), color.a);
}

#define CLASSIC_ROTATES
#include "techniques/classic/each_texel.glsl"
