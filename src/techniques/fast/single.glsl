// Guide and resolve in one, for each display pixel. They share their fetches: the filtered colour at the pixel stands
// for the block, and history is fetched once. The verdict is not rounded, and history is not corrected for drift.
//
// As in resolve.glsl, the order of the statements decides the count on an Adreno.

Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state) {
    Resolved resolved;
    vec2 pixel_span = transform(pixel.position, geometry.sample_to_span);
    vec4 sample_to_block = geometry.sample_to_span + vec4(0.0, 0.0, geometry.block_offset);
    vec3 filtered_color = fetch_color(color_image, pixel_span, exposure);
    vec2 motion = dilated_motion(saturate(transform(pixel.nearest, sample_to_block)), pixel.place);
    vec2 fraction = motion - roundEven(motion);
    vec2 span = transform(pixel.nearest, geometry.sample_to_span);
    vec2 previous_place = previous_place_of(pixel.place, motion);
    float counter = (1.0 + weights.history_pull) * weights.history_counter;
    resolved.previous_place = saturate(previous_place_of(pixel.place, motion + fraction * weights.history_pull));
    half2 last_state = fetch_state(resolved.previous_place).xy;
    vec2 counter_place = resolved.previous_place + fraction * (counter * geometry.places_per_pixel);
    vec3 past = filtered(history_taps(pixel, resolved.previous_place, counter_place));
    vec3 sample_color = fetch_color(sample_image, span, exposure);
    vec3 history = kToneMapped ? past : reencode(saturate(past), exposure);
    bool on_screen = was_on_screen(previous_place);
    Verdict verdict = judge(to_half3(sample_color), to_half3(filtered_color), to_half3(history), last_state, motion,
                            fetch_reactive(span), true);
    float spread = on_screen ? float(verdict.rejection) : 1.0;
    vec2 from_sample = pixel.position - pixel.nearest;
    vec3 color = mix(sample_color, filtered_color, spread);
    float distance_bonus = 1.0 + weights.keep_slope * (abs(from_sample.x) + abs(from_sample.y));
    state.xy = on_screen ? vec2(verdict.unrest, verdict.drift) : kFreshState;
    resolved.color_span = mix(span, pixel_span, spread);
    float gain = on_screen ? float(verdict.gain) : 1.0;
    resolved.trust = 1.0 - gain;
    resolved.past_alpha = past_alpha(resolved.previous_place, counter_place);
    resolved.keep = saturate(distance_bonus - gain * distance_bonus);
    blend(color, history - color, float(verdict.reach) * (kToneMapped ? 1.0 : kMostReach), resolved);
    return resolved;
}
