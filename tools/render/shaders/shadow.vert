#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(push_constant) uniform ObjectBlock { ObjectConstants object; };

layout(location = 0) in vec3 in_position;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_color;

layout(location = 0) out vec2 uv;
layout(location = 1) out float alpha;

void main() {
    uv = in_uv;
    alpha = in_color.a;
    gl_Position = frame.world_to_shadow * (object.to_world * vec4(in_position, 1.0));
}
