#version 450
#extension GL_GOOGLE_include_directive : require
#include "../../render/shaders/tone_map.glsl"
#include "composition.glsl"

layout(push_constant) uniform CompositionBlock { Composition composition; };
layout(set = 0, binding = 0) uniform BackgroundBlock { vec4 background; };
layout(set = 0, binding = 1) uniform sampler2D left_picture;
layout(set = 0, binding = 2) uniform sampler2D right_picture;

layout(location = 0) out vec4 out_color;

bool covers(LensConstants lens, vec2 pixel) {
    return all(greaterThanEqual(pixel, lens.corner)) && all(lessThan(pixel, lens.end));
}

vec3 encode_srgb(vec3 light) {
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    LensConstants lens = composition.picture;
    if (covers(composition.left_inset, pixel)) lens = composition.left_inset;
    if (covers(composition.right_inset, pixel)) lens = composition.right_inset;

    vec2 position = lens.first_texel + (pixel - lens.corner) * lens.texels_per_pixel;
    // Only a picture that has to shrink is filtered.
    if (lens.texels_per_pixel <= 1.0) position = floor(position) + 0.5;
    vec2 uv = position / vec2(textureSize(left_picture, 0));
    bool left = pixel.x < lens.wipe;
    vec3 color = left ? textureLod(left_picture, uv, 0.0).rgb : textureLod(right_picture, uv, 0.0).rgb;
    float exposure = left ? composition.exposures.x : composition.exposures.y;
    vec3 shown = encode_srgb(exposure > 0.0 ? tone_map(color, exposure) : clamp(color, 0.0, 1.0));
    out_color = covers(lens, pixel) ? vec4(shown, 1.0) : background;
}
