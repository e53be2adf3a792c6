#version 450
// From two frames' captured triangles to the motion of their pixels.
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 64) in;
const int kBlockSide = 8;  // a group's pixels

// As in passes.cpp, in their order.
layout(constant_id = 0) const uint kPass = 0;
const uint kDescribe = 0, kMatch = 1, kClaimSmall = 2, kClaimLarge = 3, kResolve = 4;

#include "records.glsl"
#include "matching.glsl"
#include "triangles.glsl"

const int kMostPixelsOfSmall = 64;  // in the bounds of a triangle that one thread fills
const int kTileSide = 32;
const float kStillPixels = 0.005;      // the camera's motion is that near to the truth
const vec2 kOutside = vec2(-16000.0);  // as in temporal/passes.comp
const vec3 kUnmatchedTint = vec3(1.0, 0.05, 0.05), kMovingTint = vec3(0.05, 1.0, 0.05), kStillTint = vec3(0.05, 0.1, 1.0);

uint object_of(uint number) {
    uint object = 0;
    for (uint end = current_object_count; end - object > 1;) {
        uint middle = (object + end) / 2;
        if (objects[middle].first_number <= number) object = middle; else end = middle;
    }
    return object;
}

bool stands_still(mat3x4 corners, mat3x4 last_corners, Projection projection) {
    bool still = true;
    for (int index = 0; index < 3; ++index) {
        vec3 move = (to_last_clip * corners[index] - last_corners[index]).xyw * projection.half_size.xyx;
        still = still && length(move) < kStillPixels * abs(last_corners[index].w);
    }
    return still;
}

// Fills a small triangle, and cuts a large one into tiles.
void claim_small(uint number) {
    uint object = object_of(number);
    uint index = number - objects[object].first_number;
    uint match = match_of(object);
    if (index >= objects[object].triangle_count || (match == kNone && !shows_matches)) return;
    Projection projection = objects[object].projection;
    mat3x4 corners = corners_of(object, index);
    ivec4 bounds = bounds_of(corners, projection);
    ivec2 size = bounds.zw - bounds.xy;
    if (size.x <= 0 || size.y <= 0) return;
    if (!shows_matches && stands_still(corners, corners_of(match, index), projection)) return;

    owners[number] = object;
    if (size.x * size.y <= kMostPixelsOfSmall) {
        Triangle triangle = set_up(corners, projection, bounds.xy);
        for (int y = bounds.y; y < bounds.w; ++y) {
            for (int x = bounds.x; x < bounds.z; ++x) claim(triangle, number, ivec2(x, y));
        }
        return;
    }
    ivec2 counts = (size + kTileSide - 1) / kTileSide;
    uint tile = atomicAdd(tile_count, counts.x * counts.y);
    for (int y = bounds.y; y < bounds.w; y += kTileSide) {
        for (int x = bounds.x; x < bounds.z && tile < kMostTiles; x += kTileSide) tiles[tile++] = uvec2(number, x | y << 16);
    }
}

ivec2 place_in_block() { return ivec2(gl_LocalInvocationID.x % kBlockSide, gl_LocalInvocationID.x / kBlockSide); }

// A group fills one tile at a time.
void claim_large() {
    for (uint tile = gl_WorkGroupID.x; tile < min(tile_count, kMostTiles); tile += gl_NumWorkGroups.x) {
        uint number = tiles[tile].x, object = owners[number];
        ivec2 origin = ivec2(tiles[tile].y & 0xffff, tiles[tile].y >> 16);
        Projection projection = objects[object].projection;
        mat3x4 corners = corners_of(object, number - objects[object].first_number);
        ivec2 first = origin + place_in_block(), end = min(origin + kTileSide, bounds_of(corners, projection).zw);
        Triangle triangle = set_up(corners, projection, origin);
        for (int y = first.y; y < end.y; y += kBlockSide) {
            for (int x = first.x; x < end.x; x += kBlockSide) claim(triangle, number, ivec2(x, y));
        }
    }
}

// In pixels, to where that point of the triangle was. Jitter is in the viewport alone, so it does not enter.
vec2 motion_at(ivec2 pixel, mat3x4 corners, mat3x4 last_corners, Projection projection) {
    vec3 weights = max(set_up(corners, projection, pixel).weights, 0.0);
    vec4 now = corners * weights, last = last_corners * weights;
    if (!(last.w > 0.0 && now.w > 0.0)) return kOutside;
    return clamp((last.xy / last.w - now.xy / now.w) * projection.half_size, kOutside, -kOutside);
}

void resolve(ivec2 place) {
    uint winner = imageLoad(claim_image, place).r;
    vec3 tint = vec3(1.0);
    if (winner != kNone) {
        uint number = winner & ((1u << kNumberBits) - 1);
        uint object = owners[number], match = match_of(object);
        tint = kUnmatchedTint;
        if (match != kNone) {
            uint index = number - objects[object].first_number;
            Projection projection = objects[object].projection;
            mat3x4 corners = corners_of(object, index), last_corners = corners_of(match, index);
            vec2 motion = motion_at(scene.xy + place, corners, last_corners, projection);
            imageStore(motion_image, place, vec4(motion, 0.0, 0.0));
            tint = shows_matches && stands_still(corners, last_corners, projection) ? kStillTint : kMovingTint;
        }
    }
    if (shows_matches) {
        vec3 color = texelFetch(color_image, scene.xy + place, 0).rgb;
        imageStore(view_image, place, vec4(tint * max(color.r, max(color.g, color.b)), 1.0));
    }
}

void main() {
    uint item = gl_GlobalInvocationID.x;
    if (kPass == kDescribe) {
        if (item == 0) tile_count = 0;
        if (item < object_count) describe_object(item);
    } else if (kPass == kMatch) {
        if (item < object_count) find_nearest(item);
    } else if (kPass == kClaimSmall) {
        if (item < triangle_count) claim_small(item);
    } else if (kPass == kClaimLarge) {
        claim_large();
    } else {
        ivec2 place = ivec2(gl_WorkGroupID.xy) * kBlockSide + place_in_block();
        if (all(lessThan(place, scene.zw))) resolve(place);
    }
}
