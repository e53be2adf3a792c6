// Guide and resolve in one, for each display pixel. They share their fetches, and the verdict is not rounded. To stay
// cheap it has fewer units, lets gain stand for rejection too, and does not correct history for drift.
//
// As in resolve.glsl, the order of the statements decides the count on an Adreno.

const int kSinglePassUnits = 6;

// Both take the pixel's distance from its sample, as the sum over the two axes: 0 to 1 render pixel.

// How far the colour goes from the sample towards the block's mean.
float spread_at(float distance, float gain) {
    return saturate((weights.spread_base + weights.spread_per_trust) * distance -
                    (weights.spread_per_trust * distance) * gain);
}

// A near sample counts for more. Full gain keeps nothing at any distance.
float keep_at(float distance, float gain) {
    float slope = abs(weights.keep_slope);
    return saturate(1.0 - gain * ((1.0 + slope) - slope * distance));
}

Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state) {
    vec4 sample_to_block = geometry.sample_to_span + vec4(0.0, 0.0, geometry.half_sample);
    vec2 block = saturate(transform(floor(pixel.position), sample_to_block));
    vec3 block_color = fetch_color(color_image, block, exposure);
    vec2 motion = dilated_motion(block, pixel.place);
    vec2 span = transform(pixel.nearest, geometry.sample_to_span);

    Resolved resolved;
    vec2 fraction = motion - roundEven(motion);
    vec2 previous_place = previous_place_of(pixel.place, motion);
    resolved.previous_place = saturate(previous_place + fraction * (weights.history_pull * geometry.places_per_pixel));
    bool on_screen = was_on_screen(previous_place);
    half2 last_state = fetch_state(resolved.previous_place).xy;
    float counter = (1.0 + weights.history_pull) * weights.history_counter;
    vec2 counter_place = resolved.previous_place + fraction * (counter * geometry.places_per_pixel);
    vec3 history = filtered(history_taps(pixel, resolved.previous_place, counter_place));

    vec2 from_sample = abs(pixel.position - pixel.nearest);
    vec3 sample_color = fetch_color(sample_image, span, exposure);
    history = kToneMapped ? history : reencode(saturate(history), exposure);
    Verdict verdict = judge(to_half3(sample_color), to_half3(block_color), to_half3(history), last_state, motion,
                            fetch_reactive(span), kSinglePassUnits);

    float gain = on_screen ? float(verdict.gain) : 1.0;
    float distance = from_sample.x + from_sample.y;
    float spread = spread_at(distance, gain);
    state.xy = on_screen ? vec2(verdict.unrest, verdict.drift) : kFreshState;
    resolved.keep = keep_at(distance, gain);
    vec3 color = sample_color + (block_color - sample_color) * spread;
    blend(color, history - color, float(verdict.reach) * (kToneMapped ? 1.0 : kMostReach), resolved);

    resolved.trust = 1.0 - gain;
    resolved.color_span = mix(span, block, spread);
    resolved.past_alpha = past_alpha(resolved.previous_place, counter_place);
    return resolved;
}
