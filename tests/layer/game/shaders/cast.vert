#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

// As in cast.hpp. What is `last` serves only the true motion.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 last_position;
layout(location = 2) in vec3 rest_normal;
layout(location = 3) in vec3 pattern;
layout(location = 4) in vec4 place_and_heading;
layout(location = 5) in vec4 bends;
layout(location = 6) in vec4 last_place_and_heading;
layout(location = 7) in vec4 last_bends;
layout(location = 8) in vec4 member_color;

layout(location = 0) out vec3 local;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 clip;
layout(location = 3) out vec4 previous_clip;
layout(location = 4) flat out vec4 tint;

const int kBones = 4;
const float kBoneLength = 0.5;

mat2 turn(float angle) { return mat2(cos(angle), -sin(angle), sin(angle), cos(angle)); }

vec3 headed(vec3 vector, float heading) { return vec3(turn(heading) * vector.xz, vector.y).xzy; }

// A chain of bones runs up the body, and each vertex blends the two nearest.
vec3 skinned(vec3 rest, vec4 place, vec4 angles) {
    float along = clamp(rest.y / kBoneLength - 0.5, 0.0, kBones - 1.0);
    vec2 blended = vec2(0.0), joint = vec2(0.0);
    float angle = 0.0;
    for (int bone = 0; bone < kBones; ++bone) {
        angle += angles[bone];
        blended += max(1.0 - abs(along - bone), 0.0) * (joint + turn(angle) * (rest.xy - vec2(0.0, bone * kBoneLength)));
        joint += turn(angle) * vec2(0.0, kBoneLength);
    }
    return place.xyz + headed(vec3(blended, rest.z), place.w);
}

void main() {
    local = pattern;
    normal = headed(rest_normal, place_and_heading.w);
    tint = member_color;
    clip = frame.projection * vec4(to_view(skinned(position, place_and_heading, bends)), 1.0);
    previous_clip = frame.previous_view_projection * vec4(skinned(last_position, last_place_and_heading, last_bends), 1.0);
    gl_Position = with_jitter(clip);
}
