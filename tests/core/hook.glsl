// The tests' output hook: scales the colour, adds a texture's, and shows which pixel it was called for.

// As in an engine's own header. Vernier's shaders define these names too.
#define saturate(x) min(max(x, 0.0), 1.0)
#define half3 mediump vec3

layout(push_constant) uniform Settings {
    float scale;
    float per_pixel;
} settings;

layout(set = 1, binding = 0) uniform sampler2D overlay;

vec3 first_texel_of(sampler2D image) { return texelFetch(image, ivec2(0), 0).rgb; }

vec4 vnr_output_hook(vec4 color, ivec2 pixel) {
    vec3 added = first_texel_of(overlay) + vec3(pixel, 0) * settings.per_pixel;
    return vec4(color.rgb * settings.scale + added, color.a);
}
