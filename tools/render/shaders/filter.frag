#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(constant_id = 0) const bool kBlur = false;

layout(set = 0, binding = 0) uniform FilterBlock { FilterConstants pass; };
layout(set = 0, binding = 1) uniform sampler2D source;

layout(location = 0) out vec4 out_color;

vec3 tap(float x, float y) { return textureLod(source, (gl_FragCoord.xy + vec2(x, y)) * pass.texel_size, 0.0).rgb; }

// Bilinear taps at the centre and the corners of the destination's pixel.
vec3 blurred() {
    return 0.2 * (tap(0.0, 0.0) + tap(-0.5, -0.5) + tap(0.5, -0.5) + tap(-0.5, 0.5) + tap(0.5, 0.5));
}

void main() { out_color = vec4(pass.weight * (kBlur ? blurred() : tap(0.0, 0.0)), pass.coverage); }
