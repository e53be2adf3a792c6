layout(constant_id = 0) const bool kAlphaMasked = false;
layout(constant_id = 1) const bool kBaseColorTextured = false;
layout(constant_id = 2) const bool kEmissiveTextured = false;
layout(constant_id = 3) const bool kUnlit = false;

layout(set = 1, binding = 0) uniform MaterialBlock { MaterialConstants material; };
layout(set = 1, binding = 1) uniform sampler2D base_color_texture;
layout(set = 1, binding = 2) uniform sampler2D emissive_texture;

vec4 base_color(vec2 uv, float mip_bias) {
    return kBaseColorTextured ? material.base_color * texture(base_color_texture, uv, mip_bias) : material.base_color;
}

void apply_alpha_mask(float alpha) {
    if (kAlphaMasked) {
        if (alpha < material.alpha_cutoff) discard;
    }
}
