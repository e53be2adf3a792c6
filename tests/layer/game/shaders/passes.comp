#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
#define PIXEL ivec2(gl_GlobalInvocationID.xy)

#if defined(FOG)
layout(binding = 5, rgba16f) uniform image2D lit;

void main() {
    float depth = texelFetch(depth_input, PIXEL, 0).r;
    vec4 color = imageLoad(lit, PIXEL);
    vec3 world = world_at(vec2(PIXEL) + 0.5, depth);
    float haze = 1.0 - exp(-0.004 * ambient_at(world) * distance(world, frame.eye_and_time.xyz));
    imageStore(lit, PIXEL, vec4(mix(color.rgb, kHaze, haze), color.a));
}

#elif defined(GRADE) || defined(FOCUS)
layout(binding = 5, rgba8) uniform writeonly image2D graded;

// The scene's alpha is data: it tints the picture, and goes on to the output for tests to see.
void main() {
    vec4 scene = texelFetch(first_input, PIXEL, 0);
    vec3 exposed = scene.rgb * object.color.rgb + vec3(0.03, 0.0, 0.0) * scene.a;
#ifdef FOCUS
    float reach = frame.projection[3][2] / (texelFetch(depth_input, PIXEL, 0).r + frame.projection[2][2]);
    exposed /= 1.0 + reach / 30.0;
#endif
    imageStore(graded, PIXEL, vec4(pow(exposed / (1.0 + exposed), vec3(1.0 / 2.2)), scene.a));
}
#endif
