// The end of a member's shader for its rejection view: the weight that the resolve takes from history. In most forms
// the verdict never reaches memory, so this runs the member's code again, on the same inputs and the same past.

#include "techniques/debug_views/painting.glsl"

// Render pixels. A pixel on a sample always takes some of it, which would draw a grid. So each is judged as if it lay
// midway to the next sample.
const vec2 kFromSample = vec2(0.5, 0.0);

Resolved resolve_again(Pixel pixel, Exposure exposure) {
#ifdef TEMPORAL_SINGLE_PASS
    vec4 state;
    return resolve_alone(pixel, exposure, state);
#else
    Guide guide = guide_sample(transform(pixel.nearest, geometry.sample_to_span), exposure);
    pixel.position = pixel.nearest + kFromSample;
    return resolve_pixel(pixel, guide.texels, exposure);
#endif
}

vec3 paint(ivec2 index, Exposure exposure) {
    return encode_paint(heat_paint(1.0 - resolve_again(pixel_at(index), exposure).keep));
}
