// The tests' output hook: scales the colour, adds a texture's, and shows which pixel it was called for.

layout(push_constant) uniform Settings {
    float scale;
    float per_pixel;
} settings;

layout(set = 1, binding = 0) uniform sampler2D overlay;

vec4 vnr_output_hook(vec4 color, ivec2 pixel) {
    vec3 added = texelFetch(overlay, ivec2(0), 0).rgb + vec3(pixel, 0) * settings.per_pixel;
    return vec4(color.rgb * settings.scale + added, color.a);
}
