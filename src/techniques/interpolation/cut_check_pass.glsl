#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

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

// By the vectors and by flow. One that the method lacks is of no use.
vec4 motions_at(vec2 position) {
    return vec4(sample_at(surfaces_image, position).xy, sample_at(flow_image, position).xy);
}

float error_of(vec3 fetched, vec3 now, float exposure) {
    return difference(now, perceived(previous_scene(fetched), exposure));
}

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        error_sum = 0;
        chance_sum = 0;
    }
    barrier();
    reads_frames_with_ui = ui_is_mismatched();
    float exposure = read_exposure();
    vec2 sums = vec2(0.0);
    vec4 motions = motions_at(probe_position(0));
    [[dont_unroll]] for (int turn = 0; turn < kProbesPerThread; ++turn) {
        // This pass is all waiting, so each turn starts all its fetches at once, with the next turn's motions.
        vec2 position = probe_position(turn);
        vec2 elsewhere = position + sign(0.5 * constants.display - position) * kChanceDistance * constants.display;
        vec3 here = fetch_current(position);
        vec3 by_chance = fetch_previous(elsewhere);
        vec3 by_vectors = fetch_previous(position + (constants.follows_vectors != 0 ? motions.xy : motions.zw));
        vec3 by_flow = fetch_previous(position + (constants.follows_flow != 0 ? motions.zw : motions.xy));
        motions = motions_at(probe_position(turn + 1));

        vec3 now = perceived(current_scene(here), exposure);
        sums += vec2(min(error_of(by_vectors, now, exposure), error_of(by_flow, now, exposure)),
                     error_of(by_chance, now, exposure));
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
