#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "material.glsl"
#include "targets.glsl"

layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec3 clip;
layout(location = 5) in vec3 previous_clip;

const float kDielectricReflectance = 0.04;

float sun_visibility(vec3 n) {
    const float kLiftInTexels = 2.0;  // Keeps a surface out of its own shadow.
    vec3 p = (frame.world_to_shadow * vec4(position + n * (kLiftInTexels * frame.shadow_texel_size), 1.0)).xyz;
    return textureLod(shadow_map, vec3(0.5 + vec2(0.5, -0.5) * p.xy, max(p.z, 0.0)), 0.0);
}

// The GGX distribution over 4, which stands for the whole microfacet term.
float highlight(vec3 n, vec3 to_eye, vec3 to_light) {
    float alpha = material.roughness * material.roughness;
    float cosine = dot(n, normalize(to_eye + to_light));
    float ratio = alpha / (1.0 + cosine * cosine * (alpha * alpha - 1.0));
    return 0.25 * ratio * ratio;
}

// The mean radiance round a direction: the sky above, and below it a ground that gives back some of the sun.
vec3 ambient(float up) {
    const float kGroundAlbedo = 0.15;
    vec3 sky = mix(frame.zenith, frame.horizon, 0.03) * 1.1;
    return mix(kGroundAlbedo * (sky + frame.sunlight * frame.to_sun.y), sky, 0.5 + 0.5 * up);
}

vec3 shade(vec3 base, vec3 n, vec3 to_eye) {
    vec3 diffuse = base * (1.0 - material.metallic);
    vec3 specular = mix(vec3(kDielectricReflectance), base, material.metallic);

    vec3 sun = frame.sunlight * (max(dot(n, frame.to_sun), 0.0) * sun_visibility(n));
    vec3 to_lamp = frame.lamp_position.xyz - position;
    float inverse_distance = inversesqrt(dot(to_lamp, to_lamp) + 1.0);  // The lamp is about a metre across.
    float lamp_cosine = max(dot(n, to_lamp), 0.0) * inverse_distance;
    vec3 lamp = frame.lamp_intensity.rgb * (lamp_cosine * inverse_distance * inverse_distance);

    float up = reflect(-to_eye, n).y;
    vec3 mirrored = mix(up > 0.0 ? clear_sky(up) : ambient(-1.0), ambient(up), material.roughness);
    float grazing = 1.0 - clamp(dot(n, to_eye), 0.0, 1.0);
    float smoothness = 1.0 - material.roughness;
    vec3 fresnel = mix(specular, vec3(1.0), grazing * grazing * grazing * grazing * grazing * smoothness * smoothness);

    return diffuse * (sun + lamp + ambient(n.y)) + specular * (sun * highlight(n, to_eye, frame.to_sun) + lamp) +
           fresnel * mirrored;
}

void main() {
    vec4 base = color * base_color(uv, frame.mip_bias);
    vec3 emissive = material.emissive;
    if (kEmissiveTextured) emissive *= texture(emissive_texture, uv, frame.mip_bias).rgb;
    apply_alpha_mask(base.a);

    vec3 to_eye = frame.eye - position;
    float range = length(to_eye);
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    vec3 radiance = kUnlit ? base.rgb : shade(base.rgb, n, to_eye / range) + emissive;
    float optical_depth = range * frame.haze;
    write_opaque(mix(radiance, clear_sky(0.05), optical_depth / (1.0 + optical_depth)), clip, previous_clip);
}
