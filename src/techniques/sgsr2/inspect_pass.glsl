#version 450
#extension GL_GOOGLE_include_directive : require

// The middle one of three passes, at render size: looks where each sample came from, for another surface that now lies
// there, and for the luma that it had.

#include "techniques/sgsr2/common.glsl"

SGSR2_INSPECT_TARGETS

// From this depth edge on, a sample forgets its luma.
const float kForgettingEdge = 0.1;

// Against the nearest surface of each of the four blocks round a sample position, weighted as by a bilinear filter.
float edge_at(vec2 position, float nearness) {
    vec2 middle = floor(position + 0.5);
    vec4 others;
    vec4 weights;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec2 block = saturate(transform(middle + 0.5 * kDiagonals[i], geometry.sample_to_span));
        others[i] = largest(gather_block(surface_image, block, span_to_guide, 2));
        vec2 closeness = 0.5 + kDiagonals[i] * (position - middle);
        weights[i] = closeness.x * closeness.y;
    }
    return depth_edge(nearness, others, weights);
}

// A sample remembers its luma, and the least step that it has taken in the direction of its first. Any other step is
// taken for flicker, which is no reason to doubt the history.
void shade(ivec2 texel) {
    vec4 surface = texelFetch(surface_image, texel, 0);
    vec2 position = vec2(texel - kBorder) + surface.xy * samples_per_pixel;
    float edge = edge_at(position, surface.z);

    vec2 place = transform(transform(vec2(texel), geometry.texel_to_span), geometry.span_to_place);
    vec2 previous_place = previous_place_of(place, surface.xy);
    vec2 past = fetch_state(previous_place).xy;
    float luma = luma_of(texelFetch(samples_image, texel, 0).rgb);
    float change = luma - past.x;
    bool is_least = past.y == 0.0 || (change * past.y > 0.0 && abs(change) <= abs(past.y));
    bool remembers = edge < kForgettingEdge && was_on_screen(previous_place);

    VNR_STORE(state_target, texel, remembers ? vec4(luma, is_least ? change : past.y, 0.0, 0.0) : vec4(0.0));
    VNR_STORE(guide_target, texel, vec4(surface.xy, edge, surface.w + (remembers && !is_least ? kFlickerMark : 0.0)));
}

SGSR2_MAIN(ivec2(0), geometry.guide_size)
