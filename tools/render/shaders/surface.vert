#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(push_constant) uniform ObjectBlock { ObjectConstants object; };

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_color;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec4 color;
layout(location = 4) out vec3 clip;
layout(location = 5) out vec3 previous_clip;

void main() {
    vec4 world = object.to_world * vec4(in_position, 1.0);
    vec4 previous_world = object.to_previous_world * vec4(in_position, 1.0);
    position = world.xyz;
    normal = mat3(object.to_world) * in_normal;
    uv = in_uv;
    color = in_color;
    clip = (frame.world_to_clip * world).xyw;
    previous_clip = (frame.world_to_previous_clip * previous_world).xyw;
    gl_Position = frame.world_to_jittered_clip * world;
}
