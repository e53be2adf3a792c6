// The space in which `fast` compares, blends and stores colour: 0 to 1, and roughly even to the eye.
//
// Nothing here tests for NaN. Shaders are built so that clamp() turns it into the lower bound, and every value passes
// through saturate() before it is stored.

const float kLargestHalf = 65504.0;

#define saturate(value) clamp(value, 0.0, 1.0)

struct Exposure {
    float knee;         // see knee_of
    float brightening;  // see brightening_of
};

Exposure current_exposure() {
    vec2 held = kExposureImage ? texelFetch(exposure_image, ivec2(0), 0).xy
                               : vec2(constants.knee, constants.brightening);
    return Exposure(held.x, kToneMapped ? 1.0 : held.y);
}

vec3 encode(vec3 color, Exposure exposure) {
#ifdef VNR_COMPUTE
    // The same with one more instruction, but one fewer in the slow unit (see rounding.glsl).
    const float kLeastColor = 1e-20;
    vec3 positive = max(color, kLeastColor);
    return kToneMapped ? sqrt(color) : positive * inversesqrt(positive * (positive + exposure.knee));
#else
    return kToneMapped ? sqrt(color) : inversesqrt(1.0 + exposure.knee / max(color, 0.0));
#endif
}

vec3 decode(vec3 encoded, Exposure exposure) {
    vec3 squared = encoded * encoded;
    float per_knee = 1.0 / exposure.knee;
    return kToneMapped ? squared : min(squared / (per_knee - per_knee * squared), kLargestHalf);
}

// What to multiply history by so that it suits this frame's exposure: `at_black` is exposure.brightening, plus any
// gain of the caller's own.
vec3 history_gain(vec3 history, Exposure exposure, float at_black) {
    return kToneMapped ? vec3(at_black) : at_black + (1.0 - exposure.brightening) * (history * history);
}

vec3 fetch_history(vec2 place) {
    return textureLod(history_image, transform(saturate(place), constants.place_to_history), 0.0).rgb;
}

vec3 fetch_color(sampler2D image, vec2 span, Exposure exposure) {
    return encode(textureLod(image, transform(saturate(span), constants.span_to_color), 0.0).rgb, exposure);
}
