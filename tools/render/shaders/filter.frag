#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"
#include "tone_map.glsl"

layout(constant_id = 0) const bool kBlur = false;
layout(constant_id = 1) const bool kToneMap = false;

layout(push_constant) uniform DrawBlock { FilterDraw draw; };
layout(set = 0, binding = 0) uniform FilterBlock { FilterConstants pass; };
layout(set = 0, binding = 1) uniform sampler2D source;

layout(location = 0) out vec4 out_color;

vec3 tap(float x, float y) {
    return textureLod(source, min((gl_FragCoord.xy + vec2(x, y)) * draw.uv_per_pixel, draw.last_uv), 0.0).rgb;
}

// Bilinear taps at the centre and the corners of the destination's pixel.
vec3 blurred() {
    return 0.2 * (tap(0.0, 0.0) + tap(-0.5, -0.5) + tap(0.5, -0.5) + tap(-0.5, 0.5) + tap(0.5, 0.5));
}

void main() {
    vec3 color = kBlur ? blurred() : tap(0.0, 0.0);
    out_color = vec4(pass.weight * (kToneMap ? tone_map(color, draw.exposure) : color), pass.coverage);
}
