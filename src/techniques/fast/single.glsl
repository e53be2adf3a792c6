// Guide and resolve in one, for each display pixel. They share their fetches: the filtered colour at the pixel stands
// for the block, and history is fetched once. The verdict is not rounded, and history is not corrected for drift.
//
// As in resolve.glsl, the order of the statements decides the count on an Adreno.

Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state) {
    Resolved resolved;
    vec4 sample_to_block = geometry.sample_to_span + vec4(0.0, 0.0, geometry.block_offset);
    vec2 motion = dilated_motion(saturate(transform(pixel.nearest, sample_to_block)), pixel.place);
    vec2 previous_place = previous_place_of(pixel.place, motion);
    vec2 span = transform(pixel.nearest, geometry.sample_to_span);
    vec2 fraction = motion - roundEven(motion);
    vec2 pixel_span = transform(pixel.position, geometry.sample_to_span);
    resolved.previous_place = saturate(previous_place + fraction * (weights.history_pull * geometry.places_per_pixel));
    vec2 from_sample = pixel.position - pixel.nearest;
    float counter = (1.0 + weights.history_pull) * weights.history_counter;
    vec2 counter_place = resolved.previous_place + fraction * (counter * geometry.places_per_pixel);
    vec3 filtered_color = fetch_color(color_image, pixel_span, exposure);
    half2 last_state = fetch_state(resolved.previous_place).xy;
    bool on_screen = was_on_screen(previous_place);
    vec3 past = filtered(history_taps(pixel, resolved.previous_place, counter_place));
    vec3 history = kToneMapped ? past : reencode(saturate(past), exposure);
    vec3 sample_color = fetch_color(sample_image, span, exposure);
    float distance_bonus = 1.0 + weights.keep_slope * (abs(from_sample.x) + abs(from_sample.y));
    Verdict verdict = judge(to_half3(sample_color), to_half3(filtered_color), to_half3(history), last_state, motion,
                            fetch_reactive(span), true);
    state.xy = on_screen ? vec2(verdict.unrest, verdict.drift) : kFreshState;
    float gain = on_screen ? float(verdict.gain) : 1.0;
    float spread = on_screen ? float(verdict.rejection) : 1.0;
    resolved.trust = 1.0 - gain;
    resolved.keep = saturate(distance_bonus - gain * distance_bonus);
    vec3 color = mix(sample_color, filtered_color, spread);
    blend(color, history - color, float(verdict.reach) * (kToneMapped ? 1.0 : kMostReach), resolved);
    resolved.color_span = mix(span, pixel_span, spread);
    resolved.past_alpha = past_alpha(resolved.previous_place, counter_place);
    return resolved;
}
