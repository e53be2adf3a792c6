#version 450
#extension GL_GOOGLE_include_directive : require

// Finds cuts that the host did not declare: following the motion then matches the frames little better than chance.
// Writes whether this is one, the exposure, and whether the UI is mismatched.

#include "common.glsl"
#include "probes.glsl"
#include "scene.glsl"

const float kChanceDistance = 0.06;  // of the picture: two points this far apart are taken as unrelated
// Of the error by chance. Flow finds some likeness even between unrelated pictures.
const float kCutShareWithFlow = 0.45;
const float kCutShareWithoutFlow = 0.6;
const float kLeastCutError = 0.02;
const float kUnit = 4096.0;  // integer sums do not depend on their order

shared int error_sum;
shared int chance_sum;

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        error_sum = 0;
        chance_sum = 0;
    }
    barrier();
    reads_frames_with_ui = ui_is_mismatched();
    float exposure = read_exposure();
    vec2 sums = vec2(0.0);
    for (int turn = 0; turn < kProbesPerThread; ++turn) {
        vec2 position = probe_position(turn);
        vec3 now = perceived(current_scene(position), exposure);
        vec2 elsewhere = position + sign(0.5 * constants.display - position) * kChanceDistance * constants.display;
        float chance = difference(now, perceived(previous_scene(elsewhere), exposure));
        float error = 1.0;
        for (int source = 1 - constants.follows_vectors; source <= constants.follows_flow; ++source) {
            vec2 motion = source == 0 ? sample_at(surfaces_image, position).xy : sample_at(flow_image, position).xy;
            error = min(error, difference(now, perceived(previous_scene(position + motion), exposure)));
        }
        sums += vec2(error, chance);
    }
    atomicAdd(error_sum, int(sums.x * kUnit));
    atomicAdd(chance_sum, int(sums.y * kUnit));
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        float share = constants.follows_flow != 0 ? kCutShareWithFlow : kCutShareWithoutFlow;
        bool is_cut = float(error_sum) > max(share * float(chance_sum), kLeastCutError * kUnit * float(kProbes));
        VNR_STORE(verdict_target, ivec2(0), vec4(is_cut, exposure, reads_frames_with_ui, 0.0));
    }
}
