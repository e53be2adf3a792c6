// Sharpening of encoded colour, for the final blit and the off-screen output alike.

#include "techniques/common/sharpen.glsl"

// Twice display white, encoded. HDR is sharpened only up to here: above it a small step is a lot of light, and bloom
// would grow with the slider.
const float kBrightestSharpened = sqrt(2.0 / (2.0 + kHeadroom));

vec3 dim_part(vec3 encoded) { return kToneMapped ? encoded : min(encoded, kBrightestSharpened); }

// `middle` and `cross` are the picture whose detail is added to `color`. Where history is not trusted, detail is mostly
// jitter, and must not grow.
vec3 sharpen_encoded(vec3 color, vec3 middle, Cross cross, float trust) {
    Cross dim = Cross(dim_part(cross.left), dim_part(cross.right), dim_part(cross.above), dim_part(cross.below));
    vec3 sharpened = sharpen(dim_part(color), dim_part(middle) - mean_of(dim), dim, geometry.sharpness * trust);
    return kToneMapped ? sharpened : sharpened + (color - dim_part(color));
}
