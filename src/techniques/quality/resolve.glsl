// Once per display pixel: blends its history with this frame's colour, as the guide of its nearest sample says.

Resolved resolve_pixel(Pixel pixel, vec4 guide[TEMPORAL_GUIDE_TEXELS], Exposure exposure) {
    vec2 motion = kStillCamera ? vec2(0.0) : guide[0].xy;
    float lobe = guide[0].z;
    float brightening = guide[0].w;
    float gain = guide[1].y;
    float reach = guide[1].z;
    float nudge = guide[1].w;

    Resolved resolved;
    resolved.trust = 1.0 - guide[1].x;
    resolved.previous_place = previous_place_of(pixel.place, motion);
    vec2 between = fract(motion);
    vec3 history =
        kStillCamera ? fetch_still_history(pixel) : fetch_cubic(history_image, resolved.previous_place, between, lobe);
    resolved.past_alpha = kUpscaleAlpha ? fetch_cubic_alpha(resolved.previous_place, between, lobe) : 0.0;

    // Trusted history wants the sample as it is; without history the pixel wants all four samples round it.
    vec2 from_sample = pixel.position - pixel.nearest;
    float spread = saturate(weights.spread_base + weights.spread_per_trust * resolved.trust);
    resolved.color_span = transform(pixel.nearest + from_sample * spread, geometry.sample_to_span);
    vec3 color = fetch_color(color_image, resolved.color_span, exposure);

    float squared_distance = dot(from_sample, from_sample);
    float extra_keep = squared_distance * (weights.keep_slope + weights.keep_curve * squared_distance);
    resolved.keep = saturate(1.0 - gain + resolved.trust * extra_keep);
    float lift = nudge * saturate(1.0 - weights.nudge_falloff * squared_distance);
    vec3 past = reencode(saturate(history + history * brightening + lift), exposure);
    blend(color, past - color, reach, resolved);
    return resolved;
}
