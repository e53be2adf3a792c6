#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec4 in_centre_and_radius;
layout(location = 1) in vec4 in_color;

layout(location = 0) out vec2 offset;  // In radii.
layout(location = 1) flat out vec4 color;

void main() {
    const vec2 kCorners[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    offset = kCorners[gl_VertexIndex];
    color = in_color;
    // The first two rows of the matrix point along the picture's axes.
    mat3 rows = transpose(mat3(frame.world_to_clip));
    vec3 across = offset.x * normalize(rows[0]) + offset.y * normalize(rows[1]);
    gl_Position = frame.world_to_jittered_clip * vec4(in_centre_and_radius.xyz + in_centre_and_radius.w * across, 1.0);
}
