#version 450

struct Object {
    mat4 to_clip;           // without jitter
    mat4 to_previous_clip;  // without jitter
    mat4 to_jittered_clip;
};
layout(binding = 0) uniform Objects { Object objects[2]; };  // the wall, then the card

layout(location = 0) out vec4 clip;
layout(location = 1) out vec4 previous_clip;
layout(location = 2) out vec2 surface;
layout(location = 3) flat out int is_card;

void main() {
    surface = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    is_card = gl_InstanceIndex;
    vec4 position = vec4(surface, 0.0, 1.0);
    clip = objects[gl_InstanceIndex].to_clip * position;
    previous_clip = objects[gl_InstanceIndex].to_previous_clip * position;
    gl_Position = objects[gl_InstanceIndex].to_jittered_clip * position;
}
