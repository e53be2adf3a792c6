// Reading the host's colour, and what may be written of it. Shaders are built so that clamp() turns NaN into the lower
// bound.

#include "techniques/common/ranges.glsl"

vec2 within_picture(vec2 position) { return clamp(position, vec2(0.0), constants.last_position); }

vec2 uv_of(vec2 position) { return position * constants.position_to_color.xy + constants.position_to_color.zw; }

// Beyond the picture, its edge repeats.
vec4 fetch_texel(ivec2 texel) {
    return texelFetch(color_image, clamp(texel, ivec2(0), constants.last_texel) + constants.color_offset, 0);
}

vec3 displayable(vec3 color) { return kToneMapped ? saturate(color) : clamp(color, 0.0, kLargestHalf); }

float shown_alpha(float alpha) { return kUpscaleAlpha ? saturate(alpha) : 1.0; }
