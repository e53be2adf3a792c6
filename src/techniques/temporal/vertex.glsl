#version 450
#extension GL_GOOGLE_include_directive : require

// The vertex shaders: TEMPORAL_PER_SAMPLE for the guide, TEMPORAL_PER_PIXEL for a resolve, else one with no outputs.

#include "techniques/temporal/shared_pass.glsl"

#include "techniques/common/full_screen.glsl"

#if defined(TEMPORAL_PER_SAMPLE)

layout(location = 0) out vec2 span;

void main() { span = transform(place_full_screen_vertex() * vec2(geometry.guide_size) - 0.5, geometry.texel_to_span); }

#elif defined(TEMPORAL_PER_PIXEL)

layout(location = 0) out vec4 position_and_place;
layout(location = 1) out vec2 history_uv;

void main() {
    vec2 pixel = upright_uv(place_full_screen_vertex()) * vec2(geometry.display_size) - 0.5;
    position_and_place = vec4(transform(pixel, geometry.pixel_to_sample), transform(pixel, geometry.pixel_to_place));
    history_uv = swap_if_turned(transform(position_and_place.zw, geometry.place_to_history));
}

#else

void main() { place_full_screen_vertex(); }

#endif
