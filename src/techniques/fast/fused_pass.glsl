#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// The compute form. A work group guides a tile of samples, then resolves the display pixels nearest to them, so the
// guide never leaves the chip.

#define FAST_FUSED_PASS
#include "techniques/common/shared.h"
#include "interface.h"

#include "encoding.glsl"
#include "guide.glsl"
#include "resolve.glsl"

layout(local_size_x = kTileWidth, local_size_y = kTileHeight) in;

const ivec2 kTileSize = ivec2(kTileWidth, kTileHeight);

shared uvec2 tile_guides[kTileHeight][kTileWidth];  // halves, as in the fragment form's guide image

// The first display pixel whose nearest sample is this one or a later one. Neighbouring groups must agree on it.
ivec2 first_pixel_of(ivec2 sample_index) {
    precise vec2 pixel = (vec2(sample_index) - 0.5 - constants.pixel_to_sample.zw) * constants.pixels_per_sample;
    return clamp(ivec2(ceil(pixel)), ivec2(0), constants.display_size);
}

void guide_tile(Exposure exposure) {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    Guide guide = guide_sample(transform(vec2(texel), constants.texel_to_span), exposure);
    tile_guides[gl_LocalInvocationID.y][gl_LocalInvocationID.x] =
        uvec2(packHalf2x16(guide.texel.xy), packHalf2x16(guide.texel.zw));
    if (all(lessThan(texel, constants.state_size))) {
        imageStore(state_target, texel, vec4(guide.state, 0.0, 0.0));
    }
}

vec3 resolve_in_tile(vec2 pixel, vec2 first_sample, Exposure exposure) {
    vec2 position = transform(pixel, constants.pixel_to_sample);
    // The clamp settles a pixel midway between this tile's sample and the next tile's, and one beyond the tile.
    vec2 nearest = clamp(nearest_whole(position), first_sample, first_sample + vec2(kTileSize - 1));
    ivec2 in_tile = to_index(nearest - first_sample);
    uvec2 halves = tile_guides[in_tile.y][in_tile.x];
    vec4 guide = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
    return resolve_pixel(position, nearest, transform(pixel, constants.pixel_to_place), guide, exposure);
}

// Four pixels a tile's size apart, so that a group writes whole rows and all their fetches are in flight together.
void resolve_four(ivec2 corner, ivec2 end, vec2 first_sample, Exposure exposure) {
    const ivec2 offsets[4] = {ivec2(0), ivec2(kTileWidth, 0), ivec2(0, kTileHeight), kTileSize};
    vec3 encoded[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        encoded[i] = resolve_in_tile(vec2(corner) + vec2(offsets[i]), first_sample, exposure);
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 pixel = corner + offsets[i];
        if (all(lessThan(pixel, end))) {
            imageStore(output_target, pixel + constants.output_offset, vec4(decode(encoded[i], exposure), 1.0));
            imageStore(history_target, pixel + constants.history_offset, vec4(encoded[i], 0.0));
        }
    }
}

void main() {
    Exposure exposure = current_exposure();
    guide_tile(exposure);
    barrier();

    ivec2 first_sample = ivec2(gl_WorkGroupID.xy) * kTileSize - kBorder;
    ivec2 first = first_pixel_of(first_sample) + ivec2(gl_LocalInvocationID.xy);
    ivec2 end = first_pixel_of(first_sample + kTileSize);
    for (int y = first.y; y < end.y; y += 2 * kTileHeight) {
        for (int x = first.x; x < end.x; x += 2 * kTileWidth) {
            resolve_four(ivec2(x, y), end, vec2(first_sample), exposure);
        }
    }
}
