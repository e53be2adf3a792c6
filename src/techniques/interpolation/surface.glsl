// A texel of kSurfaces.

#include "techniques/common/camera_motion.glsl"

struct Surface {
    vec2 motion;
    float nearness;  // about inversely proportional to distance, and never 0
    // Its distance then over its distance now. 0 for a surface that moves by itself, of which that is not known.
    float recession;
};

vec4 to_texel(Surface surface) { return vec4(surface.motion, surface.nearness, surface.recession); }
Surface surface_of(vec4 texel) { return Surface(texel.xy, texel.z, texel.w); }

// Keeps distant surfaces within a half's normal range.
const float kNearnessScale = 16384.0;
const float kLeastNearness = 1.0 / 16384.0;

float nearness_of(float depth) { return max((kReversedDepth ? depth : 1.0 - depth) * kNearnessScale, kLeastNearness); }
float depth_of(float nearness) { return kReversedDepth ? nearness / kNearnessScale : 1.0 - nearness / kNearnessScale; }

// Motion of more than a whole picture says no more than "from off screen". NaN and infinity become none.
vec2 bounded(vec2 motion) {
    return all(lessThan(abs(motion), vec2(1e30))) ? clamp(motion, -constants.display, constants.display) : vec2(0.0);
}

// How the camera alone moves what lies at a position, into the frame that `rows` lead to.
Surface still_surface(vec2 position, float depth, Rows rows) {
    vec2 uv = position * constants.uv_per_pixel;
    return Surface(bounded(camera_motion(uv, depth, rows.x, rows.y, rows.w) * constants.display), nearness_of(depth),
                   clamp(dot(rows.w, vec4(uv, depth, 1.0)), 0.5, 2.0));
}
