// Once per display pixel: blends its history with this frame's colour, as the guide of its nearest sample says.
//
// The order of these statements is worth up to a tenth of the pass on an Adreno. Count again after moving one.

// One bilinear fetch blurs by as much as it lands between texels. A second, on the far side of the nearest texel,
// supplies the negative lobe of a quadratic filter. With whole-pixel motion the two coincide.
struct Taps {
    half3 main, counter;
};

Taps fetch_taps(VNR_MEDIUMP sampler2D image, vec2 place, vec2 counter_place) {
    half3 counter = fetch_history(image, counter_place);
    return Taps(fetch_history(image, place), counter);
}

Taps history_taps(Pixel pixel, vec2 place, vec2 counter_place) {
    if (kStillCamera) {
        half3 history = fetch_still_history(pixel);
        return Taps(history, history);
    }
    return fetch_taps(history_image, place, counter_place);
}

half3 filtered(Taps taps) { return taps.main + (taps.main - taps.counter) * to_half(weights.history_sharpening); }

float past_alpha(vec2 place, vec2 counter_place) {
    if (!kUpscaleAlpha) {
        return 0.0;
    }
    return trusted_alpha(filtered(fetch_taps(alpha_image, place, kStillCamera ? place : counter_place)).x, alpha_image, place);
}

// History less `color`: filtered, made brighter by `correction`, and encoded for this frame's exposure.
vec3 history_difference(Taps taps, float correction, vec3 color, Exposure exposure) {
    float sharpening = kStillCamera ? 0.0 : weights.history_sharpening;
    float gain = (1.0 + sharpening) + correction;
    if (kToneMapped) {
        return vec3(taps.main) * gain + (-sharpening * vec3(taps.counter) - color);
    }
    return reencode(saturate(-sharpening * vec3(taps.counter) + vec3(taps.main) * gain), exposure) - color;
}

Resolved resolve_pixel(Pixel pixel, vec4 guide[TEMPORAL_GUIDE_TEXELS], Exposure exposure) {
    vec2 motion = guide[0].xy;
    vec2 from_sample = pixel.position - pixel.nearest;
    vec2 trust_and_drift = kStillCamera ? guide[0].xy : floor(guide[0].zw);
    vec2 fraction = motion - roundEven(motion);
    // Trusted history wants the sample as it is; without history the pixel wants all four samples round it.
    float spread = saturate(weights.spread_base + weights.spread_per_trust / kTrustSteps * guide[0].z);
    float reach = guide[0].w - trust_and_drift.y;
    float keep = guide[0].z - trust_and_drift.x;

    Resolved resolved;
    resolved.keep =
        saturate(keep + dot(from_sample, from_sample) * (trust_and_drift.x * (weights.keep_slope / kTrustSteps)));
    resolved.color_span =
        transform(pixel.nearest, geometry.sample_to_span) + (from_sample * geometry.sample_to_span.xy) * spread;
    resolved.previous_place = saturate(previous_place_of(pixel.place, motion));
    vec3 color = fetch_color(color_image, resolved.color_span, exposure);
    vec2 counter_place = resolved.previous_place + fraction * (weights.history_counter * geometry.places_per_pixel);
    Taps taps = history_taps(pixel, resolved.previous_place, counter_place);
    float correction = trust_and_drift.y * (weights.drift_correction / kDriftSteps);
    blend(color, history_difference(taps, correction, color, exposure), reach, resolved);

    resolved.trust = trust_and_drift.x / kTrustSteps;
    resolved.past_alpha = past_alpha(resolved.previous_place, counter_place);
    return resolved;
}
