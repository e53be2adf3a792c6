#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "targets.glsl"

layout(location = 0) in vec3 ray;

// 0 to 1. The multipliers are arbitrary large odd numbers.
float hash(ivec2 cell) {
    uint bits = uint(cell.x) * 0x8da6b343u ^ uint(cell.y) * 0xd8163841u;
    return float(((bits ^ bits >> 15) * 0x2c1b3c6du) >> 16) / 65535.0;
}

float value_noise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), t.x), mix(hash(cell + ivec2(0, 1)), hash(cell + 1), t.x), t.y);
}

// How much of the sky a layer of streaky cloud hides, thinning out towards the horizon.
float cloud_cover(vec3 direction) {
    vec2 p = direction.xz / (max(direction.y, 0.0) + 0.12) * vec2(1.0, 1.7);
    float noise = 0.52 * value_noise(p) + 0.27 * value_noise(2.3 * p) + 0.14 * value_noise(5.1 * p) +
                  0.07 * value_noise(11.7 * p);
    return smoothstep(0.5, 0.85, noise) * smoothstep(0.0, 0.15, direction.y);
}

void main() {
    vec3 direction = normalize(ray);
    vec3 cloud = 0.45 * frame.horizon + 0.2 * frame.sunlight;
    vec3 radiance = mix(clear_sky(abs(direction.y)), cloud, 0.8 * cloud_cover(direction));
    // The sun, and its halo: a peak about a degree wide.
    radiance += frame.sunlight * 0.004 / (1.0002 - dot(direction, frame.to_sun));
    // With w = 0 the sky is infinitely far: it moves only when the camera turns.
    write_opaque(radiance, (frame.world_to_clip * vec4(direction, 0.0)).xyw,
                 (frame.world_to_previous_clip * vec4(direction, 0.0)).xyw);
}
