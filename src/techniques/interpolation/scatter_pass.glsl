#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Finds the surface that each texel shows at the moment. A group draws, into a depth buffer in shared memory, those
// tiles of kSurfaces whose motion can bring them to its own. So there is nothing to clear, and no image needs atomics.
// The surfaces are the current frame's, and those of the previous frame that leave the screen.

#include "common.glsl"
#include "path.glsl"
#include "surface.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

// The source tiles that a group considers. They lie round where its own tile's surfaces come from.
const ivec2 kWindowTiles = ivec2(32, 16);
const int kWindowTileCount = kWindowTiles.x * kWindowTiles.y;
const int kWindowWidth = kWindowTiles.x * kSourceTileSide;
const int kClaimsSide = kTargetTileSide + 2;  // with a rim

// From the top, a claim holds a surface's nearness as a half less one bit, this flag, and the number of its texel in
// the window. 0 is no claim.
const uint kOfCurrentFrame = 1u << 17;
const uint kNearnessBits = ~(2u * kOfCurrentFrame - 1u);

const float kMostAcceleration = 1.5;  // how many times faster than in the last frame a surface is expected to leave
// One surface hides another from the first of these ratios of nearness on, and wholly at the second.
const vec2 kHidingRatios = vec2(1.06, 1.18);

shared uint claims[kClaimsSide * kClaimsSide];
// A word for each row of the window, with a bit for each tile that is to be drawn. The previous frame's rows follow the
// current one's. A list would take so much shared memory that fewer groups could run at once.
shared uint sources[2 * kWindowTiles.y];
shared uint source_rows;  // a bit for each word that has any

ivec2 size;    // of kSurfaces and kPaths
vec2 span;     // of their texels
ivec2 corner;  // of `claims`
ivec2 window;  // its first tile

// The share of a surface's way across the screen that it goes in a share of the time. Its speed is steady in space.
float share_of_way(Surface surface, float time) {
    float recession = surface.recession > 0.0 ? surface.recession : 1.0;
    return time * recession / mix(1.0, recession, time);
}

Path path_of_current(Surface surface) {
    return Path(surface.motion, share_of_way(surface, 1.0 - constants.moment), 0.0);
}

// A surface that moves by itself is taken to go on as it did.
Path path_of_previous(Surface surface, vec2 position) {
    Surface onward = Surface(-surface.motion, surface.nearness, 0.0);
    if (surface.recession > 0.0) {
        onward = still_surface(position, depth_of(surface.nearness), constants.forward);
    }
    return Path(-onward.motion, 1.0 - share_of_way(onward, constants.moment), -1.0);
}

// ---- Drawing ----

// Unsigned, as that divides by shifting.
ivec2 place_in_rows(uint number, int width) { return ivec2(number % uint(width), number / uint(width)); }

// How far the texels of a tile of the current frame lie from where they are at the moment: the least and the greatest.
vec4 reach_of(ivec2 tile) {
    return (texelFetch(ranges_image, tile, 0) * (1.0 - constants.moment) - constants.jitter.xyxy) / span.xyxy;
}

void list_if_in_reach(ivec2 source, ivec2 tile, vec4 reach) {
    vec4 box = reach + vec2(tile * kSourceTileSide - corner).xyxy;
    if (all(lessThan(box.xy, vec2(kClaimsSide))) && all(greaterThan(box.zw, vec2(-kSourceTileSide)))) {
        atomicOr(sources[source.y], 1u << source.x);
        atomicOr(source_rows, 1u << source.y);
    }
}

void list_sources() {
    for (int number = int(gl_LocalInvocationIndex); number < kWindowTileCount; number += kGroupThreads) {
        ivec2 in_window = place_in_rows(uint(number), kWindowTiles.x);
        ivec2 tile = window + in_window;
        if (any(greaterThanEqual(uvec2(tile), uvec2(textureSize(ranges_image, 0))))) {
            continue;
        }
        list_if_in_reach(in_window, tile, reach_of(tile));

        vec4 onward = -kMostAcceleration * texelFetch(previous_ranges_image, tile, 0).zwxy / span.xyxy;
        onward = vec4(min(onward.xy, 0.0), max(onward.zw, 0.0));
        vec4 ends = onward + vec4(tile, tile + 1) * float(kSourceTileSide);
        if (any(lessThan(ends.xy, vec2(0.0))) || any(greaterThan(ends.zw, vec2(size)))) {
            list_if_in_reach(in_window + ivec2(0, kWindowTiles.y), tile, onward * constants.moment);
        }
    }
}

// `position` is where the surface is at the moment.
void stake_claim(vec2 position, float nearness, uint flag, ivec2 in_window) {
    ivec2 cell = ivec2(floor(position * (1.0 / span))) - corner;
    if (all(lessThan(uvec2(cell), uvec2(kClaimsSide)))) {
        uint claim = packHalf2x16(vec2(0.0, nearness)) << 1 & kNearnessBits;
        atomicMax(claims[cell.y * kClaimsSide + cell.x], claim | flag | uint(in_window.y * kWindowWidth + in_window.x));
    }
}

// A thread's texels of a source tile are this many, kGroupHeight rows apart.
const int kSourceTurns = kSourceTileSide / kGroupHeight;

void draw_current(ivec2 first) {
    Surface surfaces[kSourceTurns];  // fetched together, as each takes long
    [[unroll]] for (int turn = 0; turn < kSourceTurns; ++turn) {
        ivec2 texel = window * kSourceTileSide + first + ivec2(0, turn * kGroupHeight);
        surfaces[turn] = surface_of(texelFetch(surfaces_image, min(texel, size - 1), 0));
    }
    [[unroll]] for (int turn = 0; turn < kSourceTurns; ++turn) {
        ivec2 in_window = first + ivec2(0, turn * kGroupHeight);
        ivec2 texel = window * kSourceTileSide + in_window;
        Path path = path_of_current(surfaces[turn]);
        vec2 position = (vec2(texel) + 0.5) * span - constants.jitter + path.motion * path.behind;
        if (all(lessThan(texel, size))) {
            stake_claim(position, surfaces[turn].nearness, kOfCurrentFrame, in_window);
        }
    }
}

void draw_leaving(ivec2 first) {
    for (int turn = 0; turn < kSourceTurns; ++turn) {
        ivec2 in_window = first + ivec2(0, turn * kGroupHeight);
        ivec2 texel = window * kSourceTileSide + in_window;
        Surface surface = surface_of(texelFetch(previous_surfaces_image, min(texel, size - 1), 0));
        vec2 position = (vec2(texel) + 0.5) * span - constants.previous_jitter;
        Path path = path_of_previous(surface, position);
        if (all(lessThan(texel, size)) && !is_on_screen(position - path.motion)) {
            stake_claim(position - path.motion * (1.0 - path.behind), surface.nearness, 0u, in_window);
        }
    }
}

void draw_sources() {
    for (uint rows = source_rows; rows != 0u; rows &= rows - 1u) {
        int row = findLSB(rows);
        for (uint columns = sources[row]; columns != 0u; columns &= columns - 1u) {
            ivec2 tile = ivec2(findLSB(columns), row % kWindowTiles.y);
            ivec2 first = tile * kSourceTileSide + ivec2(gl_LocalInvocationID.xy);
            if (row < kWindowTiles.y) {
                draw_current(first);
            } else {
                draw_leaving(first);
            }
        }
    }
}

// ---- Reading what was drawn ----

// How surely a frame shows something nearer at a position on its grid, whose motion differs by a pixel or more.
float hiding(sampler2D surfaces, vec2 position, vec2 motion, float nearness) {
    Surface there = surface_of(sample_at(surfaces, position));
    float nearer = (there.nearness / nearness - kHidingRatios.x) / (kHidingRatios.y - kHidingRatios.x);
    return saturate(nearer) * saturate(longest_axis(there.motion - motion));
}

Path claimed_path(uint claim, vec2 position) {
    ivec2 texel = window * kSourceTileSide + place_in_rows(claim % kOfCurrentFrame, kWindowWidth);
    if ((claim & kOfCurrentFrame) == 0u) {
        return path_of_previous(surface_of(texelFetch(previous_surfaces_image, texel, 0)),
                                (vec2(texel) + 0.5) * span - constants.previous_jitter);
    }
    Surface surface = surface_of(texelFetch(surfaces_image, texel, 0));
    Path path = path_of_current(surface);
    float nearness_then = surface.nearness / (surface.recession > 0.0 ? surface.recession : 1.0);
    vec2 then = previous_end(path, position) + constants.previous_jitter;
    vec2 now = current_end(path, position) + constants.jitter;
    path.side = hiding(previous_surfaces_image, then, path.motion, nearness_then) -
                hiding(surfaces_image, now, path.motion, surface.nearness);
    return path;
}

// Of what something covers by the current frame. The search steps to where each surface that it meets in the previous
// frame would have come from.
Path unclaimed_path(vec2 position) {
    Path path = Path(vec2(0.0), 0.0, -1.0);
    for (int turn = 0; turn < 3; ++turn) {
        vec2 then = previous_end(path, position);
        path = path_of_previous(surface_of(texel_at(previous_surfaces_image, then + constants.previous_jitter)), then);
    }
    return path;
}

uint nearest_in_row(ivec2 cell) {
    int at = cell.y * kClaimsSide + cell.x;
    return max(max(claims[at - 1], claims[at]), claims[at + 1]);
}

// The nearest claim round a cell counts. That closes the cracks in a surface that grows, and takes along what samples
// of depth miss: the soft rim of an object, and the gaps in a wire. A thread walks down a column.
void store_paths() {
    const int kRows = kTargetTileSide * kTargetTileSide / kGroupThreads;
    ivec2 cell = place_in_rows(gl_LocalInvocationIndex, kTargetTileSide) * ivec2(1, kRows) + 1;
    uint above = nearest_in_row(cell - ivec2(0, 1));
    uint level = nearest_in_row(cell);
    for (int row = 0; row < kRows && all(lessThan(corner + cell, size)); ++row, ++cell.y) {
        uint below = nearest_in_row(cell + ivec2(0, 1));
        uint nearest = max(max(above, level), below);
        vec2 position = (vec2(corner + cell) + 0.5) * span;
        Path path = nearest == 0u ? unclaimed_path(position) : claimed_path(nearest, position);
        VNR_STORE(paths_target, corner + cell, to_texel(path));
        above = level;
        level = below;
    }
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
    if (gl_LocalInvocationIndex < uint(2 * kWindowTiles.y)) {
        sources[gl_LocalInvocationIndex] = 0u;
    }
    if (gl_LocalInvocationIndex == 0u) {
        source_rows = 0u;
    }
    barrier();
    if (shows_generated_frame()) {
        list_sources();
    }
    barrier();
    draw_sources();
    barrier();
    if (shows_generated_frame()) {
        store_paths();
    }
}
