// What a sample remembers, each 0 to 1: unrest and calm, which are the network's own, drift, with 0.5 for none, and
// its surface's level.

const vec3 kFreshState = vec3(1.0, 0.3, 0.5);

half uncovering(half4 state, Surface surface) { return to_half(uncovering_between(float(state.w), surface.level)); }

// A change of light hides under each sample's aliasing, but shows in the average over frames and neighbours.
// From -0.5 to 0.5. `brighter_by` is the sample against history, and `contrast` its neighbours against the sample.
half next_drift(half brighter_by, half contrast, half4 state, half hearsay) {
    half surprise = brighter_by + contrast * to_half(weights.drift_block_share);
    half vote = clamp(surprise * to_half(weights.drift_sensitivity), to_half(-0.5), to_half(0.5));
    half remembered = (state.z - to_half(0.5)) * to_half(weights.drift_memory) + hearsay;
    return clamp(remembered + vote * to_half(weights.drift_limit), to_half(-0.5), to_half(0.5));
}

vec4 next_state(bool on_screen, half unrest, half calm, half drift, Surface surface) {
    return vec4(on_screen ? vec3(unrest, calm, drift + to_half(0.5)) : kFreshState, surface.level);
}
