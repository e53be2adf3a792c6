#version 450
#extension GL_GOOGLE_include_directive : require

// Edge-adaptive upsampling: a mean of the 4x4 samples round a pixel, less the corners, under an elliptic kernel that
// lies along the edge there. It fetches plainly. Gathers would be as many, and cannot stop at a rectangle's edge.

#include "techniques/classic/prelude.glsl"
#include "interface.h"

#include "techniques/classic/source.glsl"

// Of the squared gradient. Below this it has no direction worth the name.
const float kFlat = 1.0 / 32768.0;
// One over the squared radius at which the kernel ends. A wider one takes in more of the negative lobe.
const float kTightestCutoff = 0.5;
const float kWidestCutoff = 0.21;

// Rows, then columns. The pixel lies among the middle four.
vec4 samples[4][4];

bool is_corner(int row, int column) { return row % 3 == 0 && column % 3 == 0; }

float brightness(int row, int column) {
    vec3 color = samples[row][column].rgb;
    return color.g + 0.5 * (color.r + color.b);
}

// The brightness of the middle four, each moved by a step.
vec4 middle_block(int right, int down) {
    return vec4(brightness(1 + down, 1 + right), brightness(1 + down, 2 + right), brightness(2 + down, 1 + right),
                brightness(2 + down, 2 + right));
}

// 1 where brightness goes one way through a sample, as on an edge; 0 where it turns back, as on a thin line.
vec4 steadiness(vec4 before, vec4 here, vec4 after) {
    vec4 share = saturate(abs(after - before) / max(abs(after - here), abs(here - before)));
    return share * share;
}

struct Edge {
    vec2 gradient;
    float strength;  // 0 to 1
};

Edge edge_at(vec2 phase) {
    vec2 rest = 1.0 - phase;
    vec4 bilinear = vec4(rest.x, phase.x, rest.x, phase.x) * vec4(rest.yy, phase.yy);
    vec4 here = middle_block(0, 0);
    vec4 left = middle_block(-1, 0);
    vec4 right = middle_block(1, 0);
    vec4 above = middle_block(0, -1);
    vec4 below = middle_block(0, 1);
    float steady = 0.5 * dot(bilinear, steadiness(left, here, right) + steadiness(above, here, below));
    return Edge(vec2(dot(bilinear, right - left), dot(bilinear, below - above)), steady * steady);
}

// With r a sample's distance, in the ellipse's measure, its weight is (1 - r²) (4 - r²) w², where w = 1 - cutoff r².
// We find w directly, as 1 - (x_scale x + shear y)² - y_squared y², and write the weight as a polynomial of w alone.
struct Kernel {
    float x_scale, shear, y_squared;
    float linear, constant;  // the weight is w² (w² + linear w + constant)
};

Kernel kernel_for(Edge edge) {
    vec2 squares = edge.gradient * edge.gradient;
    float total = squares.x + squares.y;
    // The products xx and xy of the edge's unit normal.
    vec2 normal = total < kFlat ? vec2(1.0, 0.0) : vec2(squares.x, edge.gradient.x * edge.gradient.y) / total;

    // An edge doubles the kernel's length. A diagonal one also narrows it, as its samples lie in closer ranks.
    float across = mix(1.0, inversesqrt(max(normal.x, 1.0 - normal.x)), edge.strength);
    float along = 1.0 - 0.5 * edge.strength;
    float cutoff = mix(kTightestCutoff, kWidestCutoff, edge.strength);

    // The ellipse's matrix, and its Cholesky factor.
    vec2 axes = cutoff * vec2(across * across, along * along);
    float xx = axes.y + (axes.x - axes.y) * normal.x;
    float xy = (axes.x - axes.y) * normal.y;
    float inverse_root = inversesqrt(xx);
    vec2 zeros = 1.0 - cutoff * vec2(1.0, 4.0);
    return Kernel(xx * inverse_root, xy * inverse_root, axes.x * axes.y * inverse_root * inverse_root,
                  -(zeros.x + zeros.y), zeros.x * zeros.y);
}

float weight_at(Kernel kernel, vec2 offset) {
    vec2 parts = vec2(kernel.x_scale, kernel.shear) * offset;
    float slanted = parts.x + parts.y;
    float w = saturate(1.0 - kernel.y_squared * offset.y * offset.y - slanted * slanted);
    return w * w * ((w + kernel.linear) * w + kernel.constant);
}

// From 0 to 1, and within the range of the middle four, so that nothing rings.
vec4 upsample(ivec2 pixel) {
    vec2 position = position_of(pixel);
    vec2 whole = floor(position);
    vec2 phase = position - whole;
    [[unroll]] for (int row = 0; row < 4; ++row) {
        [[unroll]] for (int column = 0; column < 4; ++column) {
            if (!is_corner(row, column)) {
                samples[row][column] = fetch_sample(ivec2(whole), ivec2(column, row) - 1);
            }
        }
    }

    Kernel kernel = kernel_for(edge_at(phase));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[unroll]] for (int row = 0; row < 4; ++row) {
        [[unroll]] for (int column = 0; column < 4; ++column) {
            if (!is_corner(row, column)) {
                float weight = weight_at(kernel, vec2(column - 1, row - 1) - phase);
                sum += weight * samples[row][column];
                total += weight;
            }
        }
    }
    vec4 least = min(min(samples[1][1], samples[1][2]), min(samples[2][1], samples[2][2]));
    vec4 most = max(max(samples[1][1], samples[1][2]), max(samples[2][1], samples[2][2]));
    return saturate(min(max(sum / total, least), most));
}

#ifdef FSR1_BEFORE_SHARPEN

ivec4 target_rectangle() { return constants.upsampled_rectangle; }

void fill(ivec2 pixel, ivec2 texel) {
    vec4 color = upsample(pixel);
    VNR_STORE(upsampled_target, texel, vec4(color.rgb, kUpscaleAlpha ? color.a : 1.0));
}

#else

#include "techniques/classic/encoding.glsl"
#include "techniques/common/output.glsl"

ivec4 target_rectangle() { return constants.mapping.output_rectangle; }

void fill(ivec2 pixel, ivec2 texel) {
    vec4 color = upsample(pixel);
    write_output(texel, decode(color.rgb), color.a);
}

#endif

#define CLASSIC_ROTATES
#include "techniques/classic/each_texel.glsl"
