// A pre-rotated output holds the picture turned clockwise, and so does every display-size image of ours, since a draw
// writes them on one grid. As in Rotation of core/geometry.hpp, a turn mirrors the picture and may then swap its axes.
// Planners fold the mirroring into their transforms, and the swap is a swizzle, so a fetch costs nothing more.
#ifndef VERNIER_TECHNIQUES_COMMON_ROTATION_GLSL
#define VERNIER_TECHNIQUES_COMMON_ROTATION_GLSL

#define swap_if_turned(pair) (kQuarterTurn ? (pair).yx : (pair))

ivec2 mirrored_pixel(ivec2 pixel, ivec2 size) {
    ivec2 opposite = size - 1 - pixel;
    return ivec2(kHalfTurn ? opposite.x : pixel.x, kHalfTurn != kQuarterTurn ? opposite.y : pixel.y);
}

// From the upright picture to its rotated rectangle, and back. `size` is the upright one.
ivec2 rotated_pixel(ivec2 upright, ivec2 size) {
    ivec2 mirrored = mirrored_pixel(upright, size);
    return swap_if_turned(mirrored);
}

ivec2 upright_pixel(ivec2 rotated, ivec2 size) { return mirrored_pixel(swap_if_turned(rotated), size); }

vec2 upright_uv(vec2 rotated) {
    vec2 uv = swap_if_turned(rotated);
    return vec2(kHalfTurn ? 1.0 - uv.x : uv.x, kHalfTurn != kQuarterTurn ? 1.0 - uv.y : uv.y);
}

#endif
