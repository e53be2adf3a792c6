// Once per display pixel: blends its history with this frame's colour, as the guide of its nearest sample says.
//
// The order of these statements is worth up to a tenth of the pass on an Adreno. Count again after moving one.

#include "rounding.glsl"

// Returns encoded colour. `position` is the pixel's sample position, and `nearest` that rounded.
vec3 resolve_pixel(vec2 position, vec2 nearest, vec2 place, vec4 guide, Exposure exposure) {
    vec2 motion = guide.xy;
    vec2 trust_and_drift = whole_part(guide.zw);
    vec2 keep_and_reach = guide.zw - trust_and_drift;

    // One bilinear fetch blurs by as much as it lands between texels. A second, on the far side of the nearest texel,
    // supplies the negative lobe of a quadratic filter. With whole-pixel motion the two coincide.
    vec2 fraction = motion - nearest_whole(motion);
    vec2 previous_place = saturate(place + motion * constants.places_per_pixel);
    vec2 counter_place = previous_place + fraction * (constants.weights.history_counter * constants.places_per_pixel);
    vec3 counter = fetch_history(counter_place);
    vec3 history = fetch_history(previous_place);

    // Trusted history wants the sample as it is; without history the pixel wants all four samples round it.
    vec2 from_sample = position - nearest;
    float spread = saturate(constants.weights.spread_base + constants.weights.spread_per_trust / kTrustSteps * guide.z);
    vec2 color_span = transform(nearest + from_sample * spread, constants.sample_to_span);
    vec3 color = fetch_color(color_image, color_span, exposure);

    float sharpening = constants.weights.history_sharpening;
    float correction = trust_and_drift.y * (constants.weights.drift_correction / kDriftSteps);
    vec3 gain = history_gain(history, exposure, (exposure.brightening + sharpening) + correction);
    vec3 difference = history * gain + (-sharpening * counter - color);

    // History may lie no further than `reach` from the colour. HDR's upper bound closes in towards white, where a
    // small step of the encoding would be a huge one in light.
    float reach = keep_and_reach.y;
    difference = clamp(difference, vec3(-reach), kToneMapped ? vec3(reach) : reach - reach * color);

    float slope = trust_and_drift.x * (constants.weights.keep_slope / kTrustSteps);
    return saturate(color + difference * saturate(keep_and_reach.x + dot(from_sample, from_sample) * slope));
}
