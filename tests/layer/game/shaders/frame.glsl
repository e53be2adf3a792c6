// What every pass can bind. scene.hpp has the same structs.
layout(binding = 0) uniform Constants {
    vec4 eye_and_time;
    mat4 light;
    mat4 previous_view_projection;
    mat3x4 view_rows;
    mat4 projection;
    mat4 clip_to_world;
    uvec2 scene_size;
    uvec2 display_size;
    vec2 jitter_in_clip;  // zero unless the game itself upscales
} frame;

layout(binding = 1) uniform sampler2D first_input;
layout(binding = 2) uniform sampler2D second_input;
layout(binding = 3) uniform sampler2D depth_input;
layout(binding = 4) uniform sampler2D shadow_input;

layout(push_constant) uniform Object {
    vec4 center;
    vec4 half_size;
    vec4 color;
    vec4 step;  // since the last frame; w is the velocity to write if that is none
} object;

const vec3 kToSun = vec3(0.48, 0.8, 0.36);
const vec3 kHaze = vec3(0.55, 0.65, 0.8);

vec3 to_view(vec3 world) { return vec4(world, 1.0) * frame.view_rows; }

vec4 with_jitter(vec4 clip) { return clip + vec4(frame.jitter_in_clip * clip.w, 0.0, 0.0); }

vec3 world_at(vec2 pixel, float depth) {
    vec2 ndc = 2.0 * pixel / vec2(frame.scene_size) - 1.0 - frame.jitter_in_clip;
    vec4 world = frame.clip_to_world * vec4(ndc, depth, 1.0);
    return world.xyz / world.w;
}

// About 1. It stands for costly shading, and takes as many steps as the draw or dispatch asks for.
float ambient_at(vec3 world) {
    float sum = 0.0;
    for (float step = 0.0; step < object.step.w; ++step) sum += sin(world.x + step) * cos(world.z - 0.7 * step);
    return 1.0 + sum / (object.step.w + 1.0);
}

// Two triangles, from -1 to 1.
vec2 quad_corner(int vertex) {
    const int corners[6] = int[](0, 1, 2, 2, 1, 3);
    return vec2(corners[vertex % 6] & 1, corners[vertex % 6] >> 1) * 2.0 - 1.0;
}
