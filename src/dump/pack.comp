#version 450
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 64) in;  // as kGroupWidth in vulkan_capture.cpp

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) writeonly buffer Plane { uvec4 chunks[]; };

layout(push_constant) uniform Constants {
    ivec3 shape;
    int chunks_across;
    ivec2 origin;
};

#include "pack.glsl"

void main() {
    ivec2 chunk = ivec2(gl_GlobalInvocationID.xy);
    if (chunk.x < chunks_across) chunks[chunk.y * chunks_across + chunk.x] = chunk_at(chunk);
}
