#version 450
#extension GL_GOOGLE_include_directive : require

// Rebuilds luma from the 6x6 samples round a pixel, and moves one bilinear fetch of colour to it. Across an edge it
// filters and sharpens; along it, it only blends, which smooths the steps.

#include "techniques/classic/prelude.glsl"
#include "interface.h"

#include "techniques/classic/encoding.glsl"
#include "techniques/classic/source.glsl"
#include "techniques/common/output.glsl"

// The luma at which sharpening begins to fall from that of shadows, and at which it is that of highlights.
const vec2 kHighlightRamp = vec2(0.45, 0.9);
// The same for the ratio of the contrasts on a pixel's two sides, over which it fades out: that is where it would ring.
const vec2 kLopsidedRamp = vec2(2.0, 10.0);
const float kLeastContrast = 1.0 / 255.0;

// Six values along a line, each half counted outwards from the pixel.
struct Line {
    vec3 before, after;
};

float weighted_sum(Line weights, Line values) {
    return dot(weights.before, values.before) + dot(weights.after, values.after);
}

Line taps_of(Bank bank, float phase) {
    float t = phase - 0.5;
    float t2 = t * t;
    vec3 even = (bank.even[2].xyz * t2 + bank.even[1].xyz) * t2 + bank.even[0].xyz;
    vec3 odd = (bank.odd[2].xyz * t2 + bank.odd[1].xyz) * t2 + bank.odd[0].xyz;
    return Line(even - t * odd, even + t * odd);
}

float ramp(vec2 ends, float value) { return saturate((value - ends.x) / (ends.y - ends.x)); }

float contrast(vec3 values) { return most_of(values) - least_of(values); }

// What sharpening adds to `luma`, which was interpolated from the line.
float sharpening(Line line, float phase, float luma) {
    // Both sides begin at the nearest value.
    bool early = phase <= 0.5;
    float first = contrast(vec3(line.before.xy, early ? line.before.z : line.after.x));
    float second = contrast(vec3(line.after.xy, early ? line.before.x : line.after.z));
    float lopsided = ramp(kLopsidedRamp, max(first, second) / (min(first, second) + kLeastContrast));

    vec2 setting = mix(constants.in_shadows, constants.in_highlights, ramp(kHighlightRamp, luma));
    float limit = setting.y * max(luma, 0.0);
    return clamp(setting.x * weighted_sum(taps_of(constants.detail, phase), line), -limit, limit) * (1.0 - lopsided);
}

float filter_across_edge(Line line, float phase) {
    float luma = weighted_sum(taps_of(constants.interpolation, phase), line);
    return kSharpen ? luma + sharpening(line, phase, luma) : luma;
}

// Rows, then columns. The pixel lies among the middle four.
float lumas[6][6];

vec2 luma_uv(vec2 position) { return position * constants.position_to_luma.xy + constants.position_to_luma.zw; }

// The 2x2 block whose first sample lies at `first`, in textureGather's order.
vec4 fetch_luma_block(vec2 first) {
#ifdef VNR_PLAIN_FETCH
    ivec2 texel = ivec2(first) + kBorder;
    return vec4(texelFetch(luma_image, texel + ivec2(0, 1), 0).x, texelFetch(luma_image, texel + 1, 0).x,
                texelFetch(luma_image, texel + ivec2(1, 0), 0).x, texelFetch(luma_image, texel, 0).x);
#else
    return textureGather(luma_image, luma_uv(first + 0.5), 0);
#endif
}

void fetch_lumas(vec2 whole) {
    [[unroll]] for (int row = 0; row < 6; row += 2) {
        [[unroll]] for (int column = 0; column < 6; column += 2) {
            vec4 block = fetch_luma_block(whole + vec2(column - 2, row - 2));
            lumas[row][column] = block.w;
            lumas[row][column + 1] = block.z;
            lumas[row + 1][column] = block.x;
            lumas[row + 1][column + 1] = block.y;
        }
    }
}

#define LINE_OF(value_at) Line(vec3(value_at(2), value_at(1), value_at(0)), vec3(value_at(3), value_at(4), value_at(5)))

Line row_of(int row) {
#define IN_ROW(column) lumas[row][column]
    return LINE_OF(IN_ROW);
}

// Where there is no edge: the interpolation filter along both axes.
float filter_evenly(vec2 phase) {
    Line taps = taps_of(constants.interpolation, phase.x);
#define FILTERED_ROW(row) weighted_sum(taps, row_of(row))
    return weighted_sum(taps_of(constants.interpolation, phase.y), LINE_OF(FILTERED_ROW));
}

Line line_going_right(vec2 phase) {
#define BETWEEN_ROWS(column) mix(lumas[2][column], lumas[3][column], phase.y)
    return LINE_OF(BETWEEN_ROWS);
}

Line line_going_down(vec2 phase) {
#define BETWEEN_COLUMNS(row) mix(lumas[row][2], lumas[row][3], phase.x)
    return LINE_OF(BETWEEN_COLUMNS);
}

float luma_at(int row, int column, bool upside_down) { return lumas[upside_down ? 5 - row : row][column]; }

// The line through the pixel that goes down and right. It crosses ranks of samples with row + column the same, and
// takes a blend of the two nearest in each.
float filter_diagonally(vec2 phase, bool upside_down) {
    phase.y = upside_down ? 1.0 - phase.y : phase.y;
    float aside = 0.5 * (phase.x - phase.y);  // from the main diagonal, in steps along a rank
    float ranks[7];
    [[unroll]] for (int i = 1; i <= 4; ++i) {
        float beside = aside > 0.0 ? luma_at(i - 1, i + 1, upside_down) : luma_at(i + 1, i - 1, upside_down);
        ranks[2 * i - 2] = mix(luma_at(i, i, upside_down), beside, abs(aside));
    }
    [[unroll]] for (int i = 1; i <= 3; ++i) {
        ranks[2 * i - 1] = mix(luma_at(i + 1, i, upside_down), luma_at(i, i + 1, upside_down), 0.5 + aside);
    }
    float ahead = phase.x + phase.y;
    bool next = ahead >= 1.0;
#define IN_RANK(i) (next ? ranks[i + 1] : ranks[i])
    return filter_across_edge(LINE_OF(IN_RANK), ahead - float(next));
}

// How much brighter the pixel is than bilinear filtering makes it.
float luma_correction(vec2 position) {
    vec4 shares = textureLod(edges_image, luma_uv(position), 0.0);
    vec2 whole = floor(position);
    vec2 phase = position - whole;
    fetch_lumas(whole);

    Line rightwards = line_going_right(phase);
    float luma = (1.0 - dot(shares, vec4(1.0))) * filter_evenly(phase);
    if (shares.x > 0.0) {
        luma += shares.x * filter_across_edge(rightwards, phase.x);
    }
    if (shares.y > 0.0) {
        luma += shares.y * filter_across_edge(line_going_down(phase), phase.y);
    }
    if (shares.z > 0.0) {
        luma += shares.z * filter_diagonally(phase, false);
    }
    if (shares.w > 0.0) {
        luma += shares.w * filter_diagonally(phase, true);
    }
    return luma - mix(rightwards.before.x, rightwards.after.x, phase.x);
}

ivec4 target_rectangle() { return constants.mapping.output_rectangle; }

void fill(ivec2 pixel, ivec2 texel) {
    vec2 position = position_of(pixel);
    vec2 uv = clamp(position * constants.position_to_source.xy + constants.position_to_source.zw,
                    constants.source_uv_bounds.xy, constants.source_uv_bounds.zw);
    vec4 color = kToneMapped ? textureLod(color_image, uv, 0.0) : textureLod(encoded_image, uv, 0.0);
    float correction = luma_correction(position);
    // In HDR a small step of luma is a vast one of light for a channel near white, so that may only halve.
    vec3 corrected = kToneMapped ? color.rgb + correction : min(color.rgb - correction, 2.0 * color.rgb);
    write_output(texel, decode(limit_overshoot(corrected, color.rgb)), saturate(color.a));
}

#define CLASSIC_ROTATES
#include "techniques/classic/each_texel.glsl"
