#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "full_screen.glsl"

layout(location = 0) out vec3 ray;

void main() {
    gl_Position = full_screen_corner();
    ray = (frame.jittered_clip_to_direction * gl_Position).xyz;
}
