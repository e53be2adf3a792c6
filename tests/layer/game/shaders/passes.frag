#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) out vec4 color;
#define PIXEL ivec2(gl_FragCoord.xy)

#if defined(SURFACE) || defined(TEXTURED) || defined(BODY) || defined(LACE)
layout(location = 0) in vec3 local;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 clip;
layout(location = 3) in vec4 previous_clip;
#if defined(BODY) || defined(LACE)
layout(location = 4) flat in vec4 tint;
#else
#define tint object.color
#endif
layout(location = 1) out vec4 stored_normal;
layout(location = 2) out vec4 velocity;

// Stripes that fade with distance, and alike at every resolution. Alpha says how much the surface glows.
void main() {
#ifdef LACE
    if (length(fract(local.xy) - 0.5) < 0.3) discard;
#endif
    float phase = 5.0 * (local.x + local.y + local.z);
    float stripes = sin(phase) * clamp(2.0 - clip.w / 8.0, 0.0, 1.0);
    color = vec4(tint.rgb * (0.75 + 0.25 * stripes), tint.a);
#ifdef TEXTURED
    color.rgb *= texture(first_input, local.xz + local.y).rgb;
#endif
    stored_normal = vec4(normal, clip.w);
    bool moves = object.step.xyz != vec3(0.0);
    velocity = vec4(moves ? 0.5 * (clip.xy / clip.w - previous_clip.xy / previous_clip.w) : object.step.ww, 0.0, 0.0);
}

#elif defined(LIGHT)
void main() {
    vec4 albedo = texelFetch(first_input, PIXEL, 0);
    vec4 stored = texelFetch(second_input, PIXEL, 0);
    vec3 normal = stored.xyz;
    vec3 world = world_at(gl_FragCoord.xy, frame.projection[3][2] / stored.w - frame.projection[2][2]);
    vec3 seen = (frame.light * vec4(world + 0.3 * normal, 1.0)).xyz;
    vec2 uv = seen.xy * 0.5 + 0.5;
    vec4 lit = step(textureGather(shadow_input, uv), vec4(seen.z));
    vec2 share = fract(uv * vec2(textureSize(shadow_input, 0)) - 0.5);
    float sun = mix(mix(lit.w, lit.z, share.x), mix(lit.x, lit.y, share.x), share.y);
    color = vec4(albedo.rgb * (0.35 * ambient_at(world) + 1.5 * sun * max(dot(normal, kToSun), 0.0)), albedo.a);
}

#elif defined(HALVE_DEPTH)
void main() {
    gl_FragDepth = texelFetch(depth_input, 2 * PIXEL, 0).r;
    color = vec4(0.0);
}

#elif defined(PUFF)
layout(location = 0) in vec2 corner;

void main() {
    float coverage = object.color.a * clamp(object.half_size.z * (1.0 - length(corner)), 0.0, 1.0);
    color = vec4(object.color.rgb, 1.0) * coverage;
}

#elif defined(STRETCH) || defined(ADD_SMOKE)
void main() {
#ifdef STRETCH
    vec2 used = vec2(frame.scene_size);
    vec2 position = gl_FragCoord.xy * used / vec2(frame.display_size);
#else
    vec2 used = vec2(frame.scene_size / 2);
    vec2 position = 0.5 * gl_FragCoord.xy;
#endif
    color = texture(first_input, min(position, used - 0.5) / vec2(textureSize(first_input, 0)));
}

#elif defined(GLASS)
// Mirrors the picture. The object's half_size holds the scene's size and its reciprocal.
void main() {
    float share = 0.5 * gl_FragCoord.y * object.half_size.w;
    color = share * vec4(texelFetch(first_input, ivec2(object.half_size.x - gl_FragCoord.x, PIXEL.y), 0).rgb, 1.0);
}

#elif defined(VEIL)
void main() { color = 0.2 * vec4(texture(first_input, gl_FragCoord.xy / vec2(frame.scene_size)).rgb, 1.0); }

#elif defined(SMOOTH)
vec4 near(int x, int y) {
    return texelFetch(first_input, clamp(PIXEL + ivec2(x, y), ivec2(0), ivec2(frame.display_size) - 1), 0);
}

// The game's own anti-aliasing: a blur along each edge.
void main() {
    bool level = abs(near(0, 1).g - near(0, -1).g) > abs(near(1, 0).g - near(-1, 0).g);
    vec4 along = level ? near(1, 0) + near(-1, 0) : near(0, 1) + near(0, -1);
    color = mix(near(0, 0), 0.5 * along, object.color.a);
}

#elif defined(PAINT)
void main() { color = object.color; }
#endif
