// Both algorithms are made for colour as a display shows it, from 0 to 1. Tone-mapped colour is taken as it comes.
// HDR colour c is shown as sqrt(c / (c + white)), and held as the negative of that picture, 1 - shown: a half has its
// fine steps near 0, and it is the highlights that need them.

// Beyond this factor either way, a wrong exposure would cost the picture its precision.
const float kExposureRange = 1024.0;

float display_white() {
    float exposure = kExposureImage ? texelFetch(exposure_image, ivec2(0), 0).x : 1.0;
    return 1.0 / clamp(exposure * constants.mapping.exposure_scale, 1.0 / kExposureRange, kExposureRange);
}

vec3 encode_hdr(vec3 color) {
    color = clamp(color, 0.0, kLargestHalf);
    return 1.0 - sqrt(color / (color + display_white()));
}

// `color` is the source's kind, from 0 to 1.
vec3 decode(vec3 color) {
    vec3 shown = 1.0 - color;
    return kToneMapped ? color : min(display_white() * shown * shown / (color * (1.0 + shown)), kLargestHalf);
}

// Brings a filter's overshoot back in range. In HDR the range ends at infinite light, so a highlight may only double.
vec3 limit_overshoot(vec3 filtered, vec3 before) {
    return saturate(kToneMapped ? filtered : max(filtered, 0.5 * before));
}
