// Once per render pixel: finds its motion, and decides how the display pixels nearest to it treat their history.

// Half samples, towards the block's corner and away from it: where a sample hears of drift and unrest from.
const vec2 kFarOffset = vec2(6.0, 3.5);
// Half samples, on the same line: where history's surroundings are fetched.
const float kAroundOffset = 1.5;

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
    half3 history_around;
    half4 state, far_state;
};

half largest_channel(half3 difference) { return max(max(abs(difference.r), abs(difference.g)), abs(difference.b)); }

Verdict judge(Evidence seen, Surface surface, half reactive, out half drift) {
    half brighter_by = seen.color.g - seen.history.g;
    half3 neighbours = (seen.block + seen.opposite_block) * to_half(0.5);
    half3 contrast = neighbours - seen.color;
    half far_drift = seen.far_state.z - to_half(0.5);
    drift = next_drift(brighter_by, contrast.g, seen.state, far_drift * to_half(weights.drift_from_far));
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
                                    uncovering(seen.state, surface),
                                    seen.state.x,
                                    seen.state.y,
                                    seen.far_state.x,
                                    abs(drift),
                                    abs(far_drift),
                                    reactive,
                                    // A thin line that the jitter missed stands out in history, on an unchanged ground.
                                    largest_channel(seen.history - seen.history_around),
                                    largest_channel(neighbours - seen.history_around)};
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
    vec2 beside = geometry.block_offset * kAroundOffset;
    half3 around = fetch_history(history_image, previous_place + beside) +
                   fetch_history(history_image, previous_place - beside);
    seen.history_around = to_half3(reencode(around * to_half(0.5), exposure));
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
    guide.state = next_state(on_screen, verdict.unrest, verdict.calm, drift, surface);
    return guide;
}
