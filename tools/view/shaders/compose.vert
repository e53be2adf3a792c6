#version 450
#extension GL_GOOGLE_include_directive : require
#include "../../render/shaders/full_screen.glsl"

void main() { gl_Position = full_screen_corner(); }
