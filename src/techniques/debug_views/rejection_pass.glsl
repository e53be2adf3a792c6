// The end of a member's shader for its rejection view. In most forms the verdict never reaches memory, so this runs the
// member's code again, on the same inputs and the same past.

#include "techniques/debug_views/painting.glsl"

Resolved resolve_again(Pixel pixel, Exposure exposure) {
#ifdef TEMPORAL_SINGLE_PASS
    vec4 state;
    return resolve_alone(pixel, exposure, state);
#else
    return resolve_pixel(pixel, guide_sample(transform(pixel.nearest, geometry.sample_to_span), exposure).texels, exposure);
#endif
}

vec3 paint(ivec2 index, Exposure exposure) {
    Pixel pixel = pixel_at(index);
    Resolved resolved = resolve_again(pixel, exposure);
    return encode_paint(heat_paint(1.0 - resolved.trust));
}
