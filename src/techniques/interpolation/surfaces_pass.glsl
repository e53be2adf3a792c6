#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Brings the host's depth and motion to our own grid, and notes the range of motion in each tile.

#include "common.glsl"
#include "surface.glsl"

layout(local_size_x = kSourceTileSide, local_size_y = kSurfacesGroupHeight) in;

// A motion vector this near the camera's own belongs to a surface at rest: pixels, and a share of its length.
const float kRestTolerance = 0.25;
const float kRestShare = 0.01;

const int kTurns = kSourceTileSide / kSurfacesGroupHeight;

shared int range[4];  // the least motion and the greatest, in whole pixels

Surface read_surface(vec2 centre) {
    float depth = saturate(sample_host(depth_image, constants.depth, centre).x);
    Surface surface = still_surface(centre - constants.jitter, depth, constants.backward);
    if (!kMotionImage) {
        return surface;
    }
    vec2 texel = sample_host(motion_image, constants.motion, centre).xy;
    if (!(kCameraMotion && texel.x >= constants.motion_sentinel)) {
        vec2 motion = bounded(texel * constants.motion_decoding.xy + constants.motion_decoding.zw);
        bool rests = longest_axis(motion - surface.motion) < kRestTolerance + kRestShare * longest_axis(motion);
        surface.recession = rests ? surface.recession : 0.0;
        surface.motion = motion;
    }
    return surface;
}

void main() {
    if (gl_LocalInvocationIndex < 4u) {
        range[gl_LocalInvocationIndex] = gl_LocalInvocationIndex < 2u ? int(kLargestHalf) : -int(kLargestHalf);
    }
    barrier();
    ivec2 size = imageSize(surfaces_target);
    vec2 least = vec2(kLargestHalf);
    vec2 most = vec2(-kLargestHalf);
    // A texel past the edge repeats the last one. All are read before any is stored, so that their fetches overlap.
    ivec2 first = ivec2(gl_WorkGroupID.xy) * kSourceTileSide + ivec2(gl_LocalInvocationID.xy);
    Surface surfaces[kTurns];
    [[unroll]] for (int turn = 0; turn < kTurns; ++turn) {
        ivec2 texel = min(first + ivec2(0, turn * kSurfacesGroupHeight), size - 1);
        surfaces[turn] = read_surface((vec2(texel) + 0.5) * texel_span(size));
    }
    [[unroll]] for (int turn = 0; turn < kTurns; ++turn) {
        ivec2 texel = first + ivec2(0, turn * kSurfacesGroupHeight);
        Surface surface = surfaces[turn];
        if (all(lessThan(texel, size))) {
            VNR_STORE(surfaces_target, texel, to_texel(surface));
        }
        // Perspective makes the speed on screen vary between these two.
        vec2 at_first = surface.motion * (surface.recession > 0.0 ? surface.recession : 1.0);
        least = min(least, min(surface.motion, at_first));
        most = max(most, max(surface.motion, at_first));
    }
    atomicMin(range[0], int(floor(least.x)));
    atomicMin(range[1], int(floor(least.y)));
    atomicMax(range[2], int(ceil(most.x)));
    atomicMax(range[3], int(ceil(most.y)));
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        VNR_STORE(ranges_target, ivec2(gl_WorkGroupID.xy), vec4(range[0], range[1], range[2], range[3]));
    }
}
