#version 450
#extension GL_GOOGLE_include_directive : require

// Finds each sample's luma, and the direction of the edge through it, if there is a clear one.

#define NIS_EDGES_PASS
#include "techniques/classic/prelude.glsl"
#include "interface.h"

#include "techniques/classic/source.glsl"

const vec3 kLuminance = vec3(0.2126, 0.7152, 0.0722);
// An edge's step is this many times the step at right angles to it, and no smaller than the least.
const float kDominance = 2.2;
const float kLeastStep = 1.0 / 16.0;

float luma_at(ivec2 index, int right, int down) {
    float luma = saturate(dot(fetch_sample(index, ivec2(right, down)).rgb, kLuminance));
    return kToneMapped ? luma : 1.0 - luma;
}

// Of two steps at right angles, keeps the larger if it marks an edge. It must also beat one step of the other pair.
vec2 clear_step(vec2 pair, vec2 other) {
    return mix(vec2(0.0), pair, greaterThan(pair, max(kDominance * pair.yx, max(min(other.x, other.y), kLeastStep))));
}

ivec4 target_rectangle() { return ivec4(0, 0, constants.mapping.color_rectangle.zw + 2 * kBorder); }

void fill(ivec2 place, ivec2 texel) {
    ivec2 index = place - kBorder;
    // Across the sample, from each neighbour to the opposite one.
    float right = luma_at(index, 1, 0) - luma_at(index, -1, 0);
    float down = luma_at(index, 0, 1) - luma_at(index, 0, -1);
    float down_right = luma_at(index, 1, 1) - luma_at(index, -1, -1);
    float up_right = luma_at(index, 1, -1) - luma_at(index, -1, 1);

    // A step sums the difference in its own direction and the two beside it.
    vec2 straight = abs(vec2(up_right + right + down_right, down_right + down - up_right));
    vec2 diagonal = abs(vec2(right + down_right + down, right + up_right - down));
    vec4 steps = vec4(clear_step(straight, diagonal), clear_step(diagonal, straight));

    VNR_STORE(luma_target, texel, vec4(luma_at(index, 0, 0)));
    // The shares of the filters that run right, down, down and right, and up and right.
    VNR_STORE(edges_target, texel, steps / max(dot(steps, vec4(1.0)), kLeastStep));
}

#include "techniques/classic/each_texel.glsl"
