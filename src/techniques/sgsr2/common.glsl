// The start of each pass.

// clang-format off
#include "techniques/temporal/prelude.glsl"
#include "techniques/sgsr2/interface.h"
#include "techniques/temporal/encoding.glsl"
#include "techniques/temporal/fetches.glsl"
#include "techniques/temporal/motion.glsl"
// clang-format on

#ifdef SGSR2_THREE_PASSES
const bool kThreePasses = true;
#else
const bool kThreePasses = false;
#endif

// main() of a pass with a function `void shade(ivec2 index)`, which counts from the corner of a rectangle.
#ifdef VNR_COMPUTE
layout(local_size_x = kGroupSide, local_size_y = kGroupSide) in;
#define SGSR2_MAIN(offset, size)                                    \
    void main() {                                                   \
        if (all(lessThan(ivec2(gl_GlobalInvocationID.xy), size))) { \
            shade(ivec2(gl_GlobalInvocationID.xy));                 \
        }                                                           \
    }
#else
#define SGSR2_MAIN(offset, size) \
    void main() { shade(ivec2(gl_FragCoord.xy) - offset); }
#endif

// The guide's fourth channel is the reactive mask, plus this where the luma flickers.
const float kFlickerMark = 2.0;

// Nearness is 0 at the far plane, and this at the near one: so a half holds it at any distance.
const float kNearPlane = 1024.0;
// Beyond this lies the sky, which has no depth edges.
const float kSkyNearness = 1e-5 * kNearPlane;

// The diagonal steps from the middle of a 2x2 block of anything, in textureGather's order.
const vec2 kDiagonals[4] = {vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)};

float largest(vec4 values) { return max(max(values.x, values.y), max(values.z, values.w)); }

float luma_of(vec3 color) { return 0.5 * color.g + 0.25 * (color.r + color.b); }

// 0 where a surface has the same nearness as the others, and towards 1 as those with weight lie far from it.
float depth_edge(float nearness, vec4 others, vec4 weights) {
    vec4 sameness = min(depth_tolerance * max(others, nearness) / abs(others - nearness), 1.0);
    return nearness > kSkyNearness ? saturate(1.0 - dot(sameness, weights)) : 0.0;
}
