// Once per display pixel: blends its history with this frame's colour, as the guide of its nearest sample says.
//
// The order of these statements is worth up to a tenth of the pass on an Adreno. Count again after moving one.

// One bilinear fetch blurs by as much as it lands between texels. A second, on the far side of the nearest texel,
// supplies the negative lobe of a quadratic filter. With whole-pixel motion the two coincide.
struct Taps {
    half3 main, counter;
};

Taps fetch_taps(VNR_MEDIUMP sampler2D image, vec2 previous_place, vec2 pulled_motion) {
    if (kStillCamera) {
        half3 history = fetch_history(image, previous_place);
        return Taps(history, history);
    }
    vec2 fraction = pulled_motion - roundEven(pulled_motion);
    vec2 counter_place = previous_place + fraction * (weights.history_counter * geometry.places_per_pixel);
    half3 counter = fetch_history(image, counter_place);
    return Taps(fetch_history(image, previous_place), counter);
}

half3 filtered(Taps taps) { return taps.main + (taps.main - taps.counter) * to_half(weights.history_sharpening); }

// `difference` is history less `color`. It may be no more than `reach`. HDR's upper bound closes in towards white,
// where a small step of the encoding would be a huge one in light.
void blend(vec3 color, vec3 difference, float reach, inout Resolved resolved) {
    vec3 reach_up = kToneMapped ? vec3(reach) : reach - reach * color;
    resolved.color = saturate(color + clamp(difference, vec3(-reach), reach_up) * resolved.keep);
    resolved.least = saturate(color - reach);
    resolved.most = saturate(color + reach_up);
}

float past_alpha(vec2 previous_place, vec2 pulled_motion) {
    return kUpscaleAlpha ? float(filtered(fetch_taps(alpha_image, previous_place, pulled_motion)).x) : 0.0;
}

Resolved resolve_pixel(Pixel pixel, vec4 guide[TEMPORAL_GUIDE_TEXELS], Exposure exposure) {
    Resolved resolved;
    vec2 motion = guide[0].xy;
    vec2 trust_and_drift = floor(guide[0].zw);
    vec2 keep_and_reach = guide[0].zw - trust_and_drift;

    resolved.previous_place = saturate(previous_place_of(pixel.place, motion));
    Taps taps = fetch_taps(history_image, resolved.previous_place, motion);

    // Trusted history wants the sample as it is; without history the pixel wants all four samples round it.
    vec2 from_sample = pixel.position - pixel.nearest;
    float spread = saturate(weights.spread_base + weights.spread_per_trust / kTrustSteps * guide[0].z);
    resolved.color_span = transform(pixel.nearest + from_sample * spread, geometry.sample_to_span);
    vec3 color = fetch_color(color_image, resolved.color_span, exposure);

    float sharpening = kStillCamera ? 0.0 : weights.history_sharpening;
    float correction = trust_and_drift.y * (weights.drift_correction / kDriftSteps);
    vec3 difference;
    if (kToneMapped) {
        difference = vec3(taps.main) * ((1.0 + sharpening) + correction) + (-sharpening * vec3(taps.counter) - color);
    } else {
        vec3 history = saturate(vec3(taps.main) * ((1.0 + sharpening) + correction) - sharpening * vec3(taps.counter));
        difference = reencode(history, exposure) - color;
    }

    float slope = trust_and_drift.x * (weights.keep_slope / kTrustSteps);
    resolved.keep = saturate(keep_and_reach.x + dot(from_sample, from_sample) * slope);
    blend(color, difference, keep_and_reach.y, resolved);
    resolved.trust = trust_and_drift.x / kTrustSteps;
    resolved.past_alpha = past_alpha(resolved.previous_place, motion);
    return resolved;
}
