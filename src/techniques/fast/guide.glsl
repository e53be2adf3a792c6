// Once per render pixel: finds its motion, and decides how the display pixels nearest to it treat their history.
//
// As in resolve.glsl, the order of the statements decides the count on an Adreno.

// What a pixel remembers from frame to frame, each 0 to 1.
const vec2 kFreshState = vec2(1.0, 0.5);  // unrest, which is the network's own; drift, with 0.5 for none

// The guide's texel is: motion; trust + keep; drift + reach. Each sum is of a whole number, and a fraction that must
// stay below 1 when a half rounds it. A still camera has no motion, and puts the two whole numbers there.
const float kTrustSteps = 31.0;
const float kKeepSteps = 64.0;
const float kDriftSteps = 15.0;

// Each 0 to 1.
struct Verdict {
    half rejection, gain, reach;
    half unrest, drift;
};

// A change of light hides under each sample's aliasing, but shows in the average over frames.
half next_drift(half brighter_by, half drift) {
    half limit = to_half(weights.drift_limit);
    half memory = to_half(weights.drift_memory);
    half vote = saturate_half(brighter_by * to_half(weights.drift_sensitivity) + to_half(0.5));
    return saturate_half(to_half(0.5) * (to_half(1.0) - limit - memory) + drift * memory + vote * limit);
}

// `lean` is a constant. For the single pass, it gives up a feature, a unit, a square and the sample's share in drift.
Verdict judge(half3 color, half3 block_color, half3 history, half2 state, vec2 motion, half reactive, bool lean) {
    half brighter_by = color.g - history.g;
    half3 block_contrast = block_color - color;
    half mixed_brighter_by = brighter_by + block_contrast.g * to_half(weights.drift_block_share);
    half drift = next_drift(lean ? block_color.g - history.g : mixed_brighter_by, state.y);
    float speed = abs(motion.x) + abs(motion.y);
    half features[kFeatureCount] = {abs(brighter_by),
                                    lean ? to_half(0.0) : brighter_by,
                                    abs(block_contrast.g),
                                    hue_distance(block_color - history),
                                    hue_distance(block_contrast),
                                    to_half(saturate(speed / kCreepingSpeed)),
                                    to_half(saturate(speed / kRushingSpeed)),
                                    state.x,
                                    abs(drift - to_half(0.5)),
                                    reactive};
    half4 outputs[kOutputVectors];
    run_network(features, lean ? kHiddenUnits - 1 : kHiddenUnits, outputs);
    half4 answer = saturate_half(outputs[0]);
    half3 squared = answer.xyz * answer.xyz;  // finer steps near zero, where a converged pixel lives
    return Verdict(lean ? answer.x : squared.x, squared.y, squared.z, answer.w, drift);
}

Guide guide_sample(vec2 unclamped_span, Exposure exposure) {
    vec2 span = saturate(unclamped_span);
    vec2 place = transform(span, geometry.span_to_place);
    half reactive = fetch_reactive(span);
    half3 color = to_half3(fetch_color(sample_image, span, exposure));
    vec2 block = saturate(span + geometry.block_offset);
    vec2 motion = dilated_motion(block, place);
    vec2 previous_place = previous_place_of(place, motion);
    half3 history = to_half3(reencode(fetch_history(history_image, previous_place), exposure));
    // The resolve's main history fetch lies nearer to a texel than the motion says: see Taps.
    vec2 pulled_motion = motion + (motion - roundEven(motion)) * weights.history_pull;
    half3 block_color = to_half3(fetch_color(color_image, block, exposure));
    half2 state = fetch_state(previous_place).xy;
    Verdict verdict = judge(color, block_color, history, state, motion, reactive, false);

    Guide guide;
    bool on_screen = was_on_screen(previous_place);
    float drift = roundEven((2.0 * kDriftSteps) * float(verdict.drift) - kDriftSteps);
    guide.state.xy = on_screen ? vec2(verdict.unrest, verdict.drift) : kFreshState;
    // Keep is rounded here, as some GPUs truncate halves, and a still picture feels one step of it.
    float keep = roundEven((kKeepSteps - 1.0) - (kKeepSteps - 1.0) * float(verdict.gain)) / kKeepSteps;
    float trust = roundEven(kTrustSteps - kTrustSteps * float(verdict.rejection));
    guide.texels[0].xy = kStillCamera ? vec2(trust, drift) : pulled_motion;
    guide.texels[0].zw = vec2(on_screen ? trust + keep : 0.0, drift + kMostReach * float(verdict.reach));
    return guide;
}
