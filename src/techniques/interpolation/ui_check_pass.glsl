#version 450
#extension GL_GOOGLE_include_directive : require

// Writes 1 if the frame without UI cannot be the frame with it: they differ nearly everywhere.

#include "common.glsl"
#include "probes.glsl"

const float kMostUi = 0.9;  // of the picture
const float kLeastChange = 2.5 / 255.0;  // dithering and rounding stay below it
const float kLeastLit = 0.1;             // black stays black under most grading, and says nothing

shared int changed_probes;
shared int lit_probes;

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        changed_probes = 0;
        lit_probes = 0;
    }
    barrier();
    for (int turn = 0; turn < kProbesPerThread; ++turn) {
        vec2 position = probe_position(turn);
        vec3 bare = perceived(sample_color(color_image, constants.color, position), constants.exposure_scale);
        vec3 shown = perceived(sample_color(ui_image, constants.ui, position), constants.exposure_scale);
        if (greatest(max(bare, shown)) > kLeastLit) {
            atomicAdd(lit_probes, 1);
            atomicAdd(changed_probes, greatest(abs(shown - bare)) > kLeastChange ? 1 : 0);
        }
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        // A dark scene may have nothing lit but its UI.
        bool mismatched = lit_probes > kProbes / 4 && float(changed_probes) > kMostUi * float(lit_probes);
        VNR_STORE(ui_verdict_target, ivec2(0), vec4(mismatched ? 1.0 : 0.0));
    }
}
