// The constants that the renderer hands its shaders. C++ includes this file too, so it keeps to members that both
// languages lay out alike.

struct FrameConstants {
    mat4 world_to_jittered_clip;
    mat4 world_to_clip;
    mat4 world_to_previous_clip;
    mat4 jittered_clip_to_direction;
    mat4 world_to_shadow;  // xy is clip space; z is 1 nearest the sun.
    vec3 eye;
    float mip_bias;
    vec3 to_sun;
    float shadow_texel_size;  // Metres.
    vec3 sunlight;
    float haze;  // Optical depth per metre.
    vec3 zenith;
    float width;  // Pixels.
    vec3 horizon;
    float height;
    vec4 lamp_position;
    vec4 lamp_intensity;
};

struct MaterialConstants {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float roughness;
    float metallic;
};

struct ObjectConstants {
    mat4 to_world;
    mat4 to_previous_world;
};

struct FilterConstants {
    float weight;
    float coverage;  // The share of the destination that is replaced.
};

// Of one draw. Both images may be used only in their top left corner.
struct FilterDraw {
    vec2 uv_per_pixel;  // The source's uv for each of the destination's pixels.
    vec2 last_uv;       // The centre of the last texel in use.
    float exposure;     // For tone mapping.
};
