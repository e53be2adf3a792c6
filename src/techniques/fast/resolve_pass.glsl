#version 450
#extension GL_GOOGLE_include_directive : require

// The fragment form's second pass, at display size. It writes the output and the history together.

#define FAST_RESOLVE_PASS
#include "techniques/common/shared.h"
#include "interface.h"

#ifdef VNR_VERTEX

#include "techniques/common/full_screen.glsl"

layout(location = 0) out vec4 position_and_place;

void main() {
    vec2 pixel = place_full_screen_vertex() * vec2(constants.display_size) - 0.5;
    position_and_place = vec4(transform(pixel, constants.pixel_to_sample), transform(pixel, constants.pixel_to_place));
}

#else

#include "encoding.glsl"
#include "resolve.glsl"

layout(location = 0) in vec4 position_and_place;

void main() {
    Exposure exposure = current_exposure();
    vec2 nearest = nearest_whole(position_and_place.xy);
    vec4 guide = textureLod(guide_image, transform(nearest, constants.sample_to_guide), 0.0);
    vec3 encoded = resolve_pixel(position_and_place.xy, nearest, position_and_place.zw, guide, exposure);
    output_target = vec4(decode(encoded, exposure), 1.0);
    history_target.rgb = encoded;
}

#endif
