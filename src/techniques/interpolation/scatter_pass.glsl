#version 450
#extension GL_GOOGLE_include_directive : require

// Finds the surface that each texel shows at the moment. A group draws, into a depth buffer in shared memory, those
// tiles of the current frame whose motion can bring them to its own. What none of them covers comes from the previous
// frame. So there is nothing to clear, and no image needs atomics.

#include "common.glsl"
#include "path.glsl"
#include "surface.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

// The source tiles that a group considers. They lie round where its own tile's surfaces come from.
const ivec2 kWindowTiles = ivec2(32, 16);
const int kWindowTileCount = kWindowTiles.x * kWindowTiles.y;
const int kWindowWidth = kWindowTiles.x * kSourceTileSide;
// A claim is a surface's nearness as a half, above its texel's number in the window. 0 is none.
const uint kTexelBits = 17u;
const int kClaimsSide = kTargetTileSide + 2;  // with a rim

#define kHidingNearness T(11)

shared uint claims[kClaimsSide * kClaimsSide];
shared int sources[kWindowTileCount];
shared int source_count;

ivec2 size;    // of kSurfaces and kPaths
vec2 span;     // of their texels
ivec2 corner;  // of `claims`
ivec2 window;  // its first tile

// The share of a surface's way across the screen that it goes in a share of the time. Its speed is steady in space.
float share_of_way(Surface surface, float time) {
    float recession = surface.recession > 0.0 ? surface.recession : 1.0;
    return time * recession / mix(1.0, recession, time);
}

Path path_from_current(Surface surface) { return Path(surface.motion, share_of_way(surface, 1.0 - constants.moment), 0.0); }

ivec2 tile_in_window(int number) { return ivec2(number % kWindowTiles.x, number / kWindowTiles.x); }

// In texels, from a tile's texels to where they may lie at the moment: the least and the greatest.
vec4 reach_of(ivec2 tile) {
    return (texelFetch(ranges_image, tile, 0) * (1.0 - constants.moment) - constants.jitter.xyxy) / span.xyxy;
}

void list_sources() {
    for (int number = int(gl_LocalInvocationIndex); number < kWindowTileCount; number += kGroupThreads) {
        ivec2 tile = window + tile_in_window(number);
        if (all(greaterThanEqual(tile, ivec2(0))) && all(lessThan(tile, textureSize(ranges_image, 0)))) {
            vec4 box = reach_of(tile) + vec2(tile * kSourceTileSide - corner).xyxy;
            if (all(lessThan(box.xy, vec2(kClaimsSide))) && all(greaterThan(box.zw, vec2(-kSourceTileSide)))) {
                sources[atomicAdd(source_count, 1)] = number;
            }
        }
    }
}

void stake_claim(ivec2 in_window) {
    ivec2 texel = window * kSourceTileSide + in_window;
    Surface surface = surface_of(texelFetch(surfaces_image, min(texel, size - 1), 0));
    Path path = path_from_current(surface);
    ivec2 cell = texel - corner + ivec2(floor((path.motion * path.behind - constants.jitter) / span + 0.5));
    if (all(lessThan(texel, size)) && all(lessThan(uvec2(cell), uvec2(kClaimsSide)))) {
        uint claim = packHalf2x16(vec2(surface.nearness, 0.0)) << kTexelBits | uint(in_window.y * kWindowWidth + in_window.x);
        atomicMax(claims[cell.y * kClaimsSide + cell.x], claim);
    }
}

Surface claimant(uint claim) {
    int number = int(claim & ((1u << kTexelBits) - 1u));
    ivec2 texel = window * kSourceTileSide + ivec2(number % kWindowWidth, number / kWindowWidth);
    return surface_of(texelFetch(surfaces_image, texel, 0));
}

// How surely a frame shows something nearer at a position on its grid, and something that moves otherwise.
float hiding(sampler2D surfaces, vec2 position, vec2 motion, float nearness) {
    Surface there = surface_of(sample_at(surfaces, position));
    return saturate((there.nearness / nearness - kHidingNearness) * T(15)) * saturate(longest_axis(there.motion - motion) * T(16));
}

// Of a surface that the current frame shows.
Path seen_path(Surface surface, vec2 position) {
    Path path = path_from_current(surface);
    float nearness_then = surface.nearness / (surface.recession > 0.0 ? surface.recession : 1.0);
    path.side = hiding(previous_surfaces_image, previous_end(path, position) + constants.previous_jitter, path.motion, nearness_then) -
                hiding(surfaces_image, current_end(path, position) + constants.jitter, path.motion, surface.nearness);
    return path;
}

// Of what only the previous frame shows. The search steps to where each surface that it meets would have come from.
// One that moves by itself is taken to go on as it did.
Path hidden_path(vec2 position) {
    Path path = Path(vec2(0.0), 0.0, -1.0);
    for (int turn = 0; turn < 3; ++turn) {
        vec2 source = previous_end(path, position);
        Surface met = surface_of(texel_at(previous_surfaces_image, source + constants.previous_jitter));
        Surface onward = Surface(-met.motion, met.nearness, 0.0);
        if (met.recession > 0.0) {
            onward = still_surface(source, depth_of(met.nearness), constants.forward);
        }
        path = Path(-onward.motion, 1.0 - share_of_way(onward, constants.moment), -1.0);
    }
    return path;
}

// The nearest claim round a cell counts. That closes the cracks in a surface that grows, and takes along what a sample
// of depth misses: the soft rim of an object, and the gaps in a wire.
Path resolve(ivec2 cell) {
    vec2 position = (vec2(corner + cell) + 0.5) * span;
    int at = cell.y * kClaimsSide + cell.x;
    uint nearest = 0u;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            nearest = max(nearest, claims[at + y * kClaimsSide + x]);
        }
    }
    if (nearest == 0u) {
        return hidden_path(position);
    }
    return seen_path(claimant(nearest), position);
}

void main() {
    size = textureSize(surfaces_image, 0);
    span = texel_span(size);
    ivec2 first = ivec2(gl_WorkGroupID.xy) * kTargetTileSide;
    corner = first - 1;
    vec4 reach = reach_of(first / kSourceTileSide);
    // Where a tile holds several motions, the slowest is the likeliest to be the background's.
    vec2 drift = clamp(vec2(0.0), reach.xy, reach.zw);
    window = ivec2(floor((vec2(first + kTargetTileSide / 2) - drift) / float(kSourceTileSide))) - kWindowTiles / 2;

    for (int at = int(gl_LocalInvocationIndex); at < kClaimsSide * kClaimsSide; at += kGroupThreads) {
        claims[at] = 0u;
    }
    if (gl_LocalInvocationIndex == 0u) {
        source_count = 0;
    }
    barrier();
    list_sources();
    barrier();
    int count = source_count;
    for (int index = 0; index < count; ++index) {
        for (int row = 0; row < kSourceTileSide; row += kGroupHeight) {
            stake_claim(tile_in_window(sources[index]) * kSourceTileSide + ivec2(gl_LocalInvocationID.xy) + ivec2(0, row));
        }
    }
    barrier();
    for (int at = int(gl_LocalInvocationIndex); at < kTargetTileSide * kTargetTileSide; at += kGroupThreads) {
        ivec2 cell = ivec2(at % kTargetTileSide, at / kTargetTileSide) + 1;
        if (all(lessThan(corner + cell, size))) {
            VNR_STORE(paths_target, corner + cell, constants.is_reset != 0 ? vec4(0.0) : to_texel(resolve(cell)));
        }
    }
}
