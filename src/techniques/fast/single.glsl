// Guide and resolve in one, for each display pixel. They share their fetches, and the verdict is not rounded.

const int kSinglePassUnits = 7;

Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state) {
    Resolved resolved;
    vec2 span = transform(pixel.nearest, geometry.sample_to_span);
    vec2 block = saturate(transform(floor(pixel.position) + 0.5, geometry.sample_to_span));
    vec3 sample_color = fetch_color(sample_image, span, exposure);
    vec3 block_color = fetch_color(color_image, block, exposure);
    vec2 motion = dilated_motion(block, pixel.place);
    vec2 pulled_motion = pulled(motion);
    vec2 previous_place = previous_place_of(pixel.place, pulled_motion);
    resolved.previous_place = saturate(previous_place);
    vec3 history = filtered(fetch_taps(history_image, resolved.previous_place, pulled_motion));
    history = kToneMapped ? history : reencode(saturate(history), exposure);
    Verdict verdict = judge(to_half3(sample_color), to_half3(block_color), to_half3(history),
                            fetch_state(previous_place).xy, motion, fetch_reactive(span), kSinglePassUnits);

    bool on_screen = was_on_screen(previous_place);
    resolved.trust = on_screen ? 1.0 - float(verdict.rejection) : 0.0;
    resolved.keep = on_screen ? 1.0 - float(verdict.gain) : 0.0;
    vec2 from_sample = abs(pixel.position - pixel.nearest);
    float spread = saturate((weights.spread_base + weights.spread_per_trust * resolved.trust) * (from_sample.x + from_sample.y));
    vec3 color = sample_color + (block_color - sample_color) * spread;
    blend(color, history - color, kMostReach * float(verdict.reach), resolved);
    resolved.color_span = mix(span, block, spread);
    resolved.past_alpha = past_alpha(resolved.previous_place, pulled_motion);
    state = (on_screen ? vec2(verdict.unrest, verdict.drift) : kFreshState).xyxy;
    return resolved;
}
