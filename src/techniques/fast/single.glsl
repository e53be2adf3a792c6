// Guide and resolve in one, for each display pixel. They share their fetches, and the verdict is not rounded. To stay
// cheap it has fewer units, lets gain stand for rejection too, and does not correct history for drift.
//
// As in resolve.glsl, the order of the statements decides the count on an Adreno.

const int kSinglePassUnits = 6;

Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state) {
    Resolved resolved;
    vec2 block = saturate(floor(pixel.position) * geometry.sample_to_span.xy + (geometry.sample_to_span.zw + geometry.half_sample));
    vec2 motion = dilated_motion(block, pixel.place);
    vec2 span = transform(pixel.nearest, geometry.sample_to_span);
    vec2 from_sample = abs(pixel.position - pixel.nearest);
    vec2 previous_place = previous_place_of(pixel.place, motion);
    bool on_screen = was_on_screen(previous_place);
    vec3 block_color = fetch_color(color_image, block, exposure);
    vec2 fraction = motion - roundEven(motion);
    float distance = from_sample.x + from_sample.y;
    resolved.previous_place = saturate(previous_place + fraction * (weights.history_pull * geometry.places_per_pixel));
    half2 last_state = fetch_state(resolved.previous_place).xy;
    vec3 sample_color = fetch_color(sample_image, span, exposure);
    vec2 counter_place = resolved.previous_place + fraction * ((1.0 + weights.history_pull) * weights.history_counter * geometry.places_per_pixel);
    vec3 history = filtered(history_taps(pixel, resolved.previous_place, counter_place));
    vec3 past = kToneMapped ? history : reencode(saturate(history), exposure);
    Verdict verdict = judge(to_half3(sample_color), to_half3(block_color), to_half3(past), last_state, motion, fetch_reactive(span), kSinglePassUnits);
    float gain = on_screen ? float(verdict.gain) : 1.0;
    float spread = saturate(((weights.spread_base + weights.spread_per_trust) - weights.spread_per_trust * gain) * distance);
    resolved.keep = saturate(1.0 - gain * ((1.0 + abs(weights.keep_slope)) - abs(weights.keep_slope) * distance));
    vec3 color = sample_color + (block_color - sample_color) * spread;
    blend(color, past - color, float(verdict.reach), resolved);
    state.xy = on_screen ? vec2(verdict.unrest, verdict.drift) : kFreshState;
    resolved.trust = 1.0 - gain;
    resolved.color_span = mix(span, block, spread);
    resolved.past_alpha = past_alpha(resolved.previous_place, counter_place);
    return resolved;
}
