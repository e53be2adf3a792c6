// Once per render pixel: finds its motion, and decides how the display pixels nearest to it treat their history.

// What a pixel remembers, each 0 to 1: unrest and calm, which are the network's own, and drift, with 0.5 for none.
// The fourth channel is its surface's level.
const vec3 kFreshState = vec3(1.0, 0.3, 0.5);
// Half samples, towards the block's corner and away from it: where a sample hears of drift and unrest from.
const vec2 kFarOffset = vec2(6.0, 3.5);
// The range of the disocclusion feature, in halvings of distance.
const float kUncoveringOctaves = 0.8;

struct Verdict {
    half rejection;  // takes away the extra weight that history has away from the sample
    half gain;       // the sample's weight where it lies
    half reach;      // how far history may lie from this frame's colour
    half unrest, calm;
    half nudge;  // the share of the sample's surprise that is added to all history round it
    half lobe;   // the depth of the history filter's negative lobes
    half heed;   // how much of the drift is made good at once
};

// This frame and the last, round a sample.
struct Evidence {
    half3 color, history;
    half3 block, opposite_block;  // the means of two 2x2 blocks that share only the sample
    half4 state, far_state;
};

// A change of light hides under each sample's aliasing, but shows in the average over frames and neighbours.
// From -0.5 to 0.5.
half next_drift(half brighter_by, half drift, half far_drift) {
    half vote = clamp(brighter_by * to_half(weights.drift_sensitivity), to_half(-0.5), to_half(0.5));
    half remembered = drift * to_half(weights.drift_memory) + far_drift * to_half(weights.drift_from_far);
    return clamp(remembered + vote * to_half(weights.drift_limit), to_half(-0.5), to_half(0.5));
}

Verdict judge(Evidence seen, Surface surface, half reactive, out half drift) {
    half brighter_by = seen.color.g - seen.history.g;
    half3 neighbours = (seen.block + seen.opposite_block) * to_half(0.5);
    half3 contrast = neighbours - seen.color;
    half far_drift = seen.far_state.z - to_half(0.5);
    drift = next_drift(brighter_by + contrast.g * to_half(weights.drift_block_share), seen.state.z - to_half(0.5),
                       far_drift);
    // Above a half where something closer has gone, below where it has come.
    float uncovered = saturate((float(seen.state.w) - surface.level) * (kDepthOctaves / kUncoveringOctaves) + 0.5);
    float speed = abs(surface.motion.x) + abs(surface.motion.y);
    half features[kFeatureCount] = {abs(brighter_by),
                                    brighter_by,
                                    abs(contrast.g),
                                    contrast.g,
                                    abs(seen.block.g - seen.opposite_block.g),
                                    hue_distance(neighbours - seen.history),
                                    hue_distance(contrast),
                                    seen.history.g,
                                    to_half(saturate(speed / kCreepingSpeed)),
                                    to_half(saturate(speed / kRushingSpeed)),
                                    to_half(uncovered),
                                    seen.state.x,
                                    seen.state.y,
                                    seen.far_state.x,
                                    abs(drift),
                                    abs(far_drift),
                                    reactive};
    half4 outputs[kOutputVectors];
    run_network(features, kHiddenUnits, outputs);
    half4 first = saturate_half(outputs[0]);
    half3 squared = first.xyz * first.xyz;  // finer steps near zero, where a converged pixel lives
    half calm = saturate_half(outputs[1].x + seen.state.y * to_half(weights.calm_memory));
    return Verdict(squared.x, squared.y, squared.z, first.w, calm, outputs[1].y, outputs[1].z, outputs[1].w);
}

Guide guide_sample(vec2 unclamped_span, Exposure exposure) {
    vec2 span = saturate(unclamped_span);
    vec2 place = transform(span, geometry.span_to_place);
    Surface surface = find_surface(span, place);
    vec2 previous_place = previous_place_of(place, surface.motion);

    Evidence seen;
    seen.color = to_half3(fetch_color(sample_image, span, exposure));
    seen.block = to_half3(fetch_color(color_image, span + geometry.block_offset, exposure));
    seen.opposite_block = to_half3(fetch_color(color_image, span - geometry.block_offset, exposure));
    seen.history = to_half3(reencode(fetch_history(history_image, previous_place), exposure));
    seen.state = fetch_state(previous_place);
    vec2 far = geometry.block_offset * kFarOffset;
    seen.far_state = (fetch_state(previous_place + far) + fetch_state(previous_place - far)) * to_half(0.5);

    half drift;
    Verdict verdict = judge(seen, surface, fetch_reactive(span), drift);
    half nudge = (seen.color.g - seen.history.g) * verdict.nudge;
    half brightening = drift * verdict.heed * to_half(weights.drift_correction);

    bool on_screen = was_on_screen(previous_place);
    Guide guide;
    guide.texels[0] = vec4(surface.motion, verdict.lobe, brightening);
    guide.texels[1] =
        vec4(on_screen ? vec2(verdict.rejection, verdict.gain) : vec2(1.0), kMostReach * verdict.reach, nudge);
    guide.state =
        vec4(on_screen ? vec3(verdict.unrest, verdict.calm, drift + to_half(0.5)) : kFreshState, surface.level);
    return guide;
}
