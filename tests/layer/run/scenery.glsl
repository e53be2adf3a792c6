#version 450
// Two striped squares before a camera, and a corner of UI. scenery.hpp has the same structs.

layout(binding = 0) uniform InUniform { mat4 view, projection; } in_uniform;
layout(binding = 1) readonly buffer InStorage { mat4 view, projection; } in_storage;
layout(push_constant) uniform Square {
    float distance;  // 0 for the UI
    float y_sign;
    bool is_camera_in_storage;
};

#if defined(VERTEX)
layout(location = 0) out vec2 place;

// Four triangles round the middle, so that it is no sprite.
void main() {
    const vec2 kCorners[4] = vec2[](vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0));
    int corner = gl_VertexIndex % 3;
    place = corner == 2 ? vec2(0.0) : kCorners[(gl_VertexIndex / 3 + corner) % 4];
    mat4 camera = is_camera_in_storage ? in_storage.projection * in_storage.view : in_uniform.projection * in_uniform.view;
    gl_Position = camera * vec4(place * distance * distance * 0.1, -distance, 1.0) * vec4(1.0, y_sign, 1.0, 1.0);
    if (distance == 0.0) gl_Position = vec4(0.1 * place - 0.9, 0.0, 1.0);
}

#elif defined(FRAGMENT)
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() { color = vec4(step(0.5, fract(3.0 * place.x + 5.0 * place.y)), 0.1 * distance, gl_FragCoord.z, 1.0); }

#else
layout(binding = 2, rgba8) uniform writeonly image2D sample_of_camera;

void main() { imageStore(sample_of_camera, ivec2(0), in_uniform.view[3]); }
#endif
