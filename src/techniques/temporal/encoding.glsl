// The space in which the family compares, blends and stores colour: 0 to 1, and roughly even to the eye. It is always
// worked out in 32 bits, as near white a half's step would be a large one in light.
//
// Nothing here tests for NaN. Shaders are built so that clamp() turns it into the lower bound, and every value passes
// through saturate() before it is stored.

struct Exposure {
    float knee;        // see knee_of
    float knee_ratio;  // this frame's over the history's, both without pre-exposure
};

Exposure current_exposure() {
    vec2 held = kExposureImage || kMeteredExposure ? texelFetch(exposure_image, ivec2(0), 0).xy
                                                   : vec2(geometry.knee, geometry.knee_ratio);
    return Exposure(held.x, held.y);
}

vec3 encode(vec3 color, Exposure exposure) {
    return kToneMapped ? sqrt(color) : inversesqrt(1.0 + exposure.knee / max(color, 0.0));
}

// A draw may truncate what it stores, which darkens the picture by half a step each time.
vec3 to_ten_bits(vec3 encoded) { return roundEven(encoded * 1023.0) / 1023.0; }

vec3 decode(vec3 encoded, Exposure exposure) {
    vec3 squared = encoded * encoded;
    float per_knee = 1.0 / exposure.knee;
    return kToneMapped ? squared : min(squared / (per_knee - per_knee * squared), kLargestHalf);
}

// What to multiply history (0 to 1) by, so that it is encoded as this frame's colour is. Exact for any change.
vec3 history_gain(vec3 history, Exposure exposure) {
    return kToneMapped ? vec3(1.0) : inversesqrt(exposure.knee_ratio + (1.0 - exposure.knee_ratio) * history * history);
}

vec3 reencode(vec3 history, Exposure exposure) { return history * history_gain(history, exposure); }
