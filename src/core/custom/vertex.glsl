#version 450
#extension GL_GOOGLE_include_directive : require
// For a user's draw that brings no vertex shader.

#include "techniques/common/full_screen.glsl"

layout(location = 0) out vec2 uv;

void main() { uv = place_full_screen_vertex(); }
