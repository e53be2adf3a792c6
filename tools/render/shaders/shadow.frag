#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"
#include "material.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in float alpha;

void main() { apply_alpha_mask(alpha * base_color(uv, 0.0).a); }
