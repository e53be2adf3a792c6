#version 450
#extension GL_GOOGLE_include_directive : require

// At render size: encodes each sample, and finds its motion and the nearest surface round it. No later pass reads the
// host's images.

#include "techniques/sgsr2/common.glsl"

SGSR2_PREPARE_TARGETS(kGuide)

vec4 block_nearness(vec2 block) {
    vec4 depths = gather_block(depth_image, saturate(block), geometry.span_to_depth, 0);
    return kNearPlane * (kReversedDepth ? depths : 1.0 - depths);
}

// Of the 3x3 samples round one.
float greatest_nearness(vec2 span) {
    float greatest = 0.0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        greatest = max(greatest, largest(block_nearness(span + kDiagonals[i] * geometry.half_sample)));
    }
    return greatest;
}

// A block's nearest surface, against that of each quarter of the 4x4 round it.
float edge_round(vec2 block) {
    vec4 quarters;
    vec4 middle;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec4 quarter = block_nearness(block + kDiagonals[i] * (2.0 * geometry.half_sample));
        quarters[i] = largest(quarter);
        middle[i] = quarter[(i + 2) % 4];
    }
    return depth_edge(largest(middle), quarters, vec4(0.25));
}

void shade(ivec2 texel) {
    vec2 span = saturate(transform(vec2(texel), geometry.texel_to_span));
    VNR_STORE(samples_target, texel, vec4(to_ten_bits(saturate(fetch_color(color_image, span, current_exposure()))), 0.0));

    vec2 block = span + geometry.block_offset;
    vec2 motion = dilated_motion(saturate(block), transform(span, geometry.span_to_place));
    vec2 more =
        kThreePasses ? vec2(greatest_nearness(span), saturate(fetch_reactive(span))) : vec2(edge_round(block), 0.0);
    VNR_STORE(surface_target, texel, vec4(motion, more));
}

SGSR2_MAIN(ivec2(0), geometry.guide_size)
