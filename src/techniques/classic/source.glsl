// Reading the source, for a pass with CLASSIC_SOURCE_INPUTS.

vec2 position_of(ivec2 pixel) {
    return vec2(pixel) * constants.mapping.pixel_to_position.xy + constants.mapping.pixel_to_position.zw;
}

// Beyond the picture, its edge repeats. Tone-mapped colour may hold anything, NaN too.
vec4 fetch_sample(ivec2 index, ivec2 offset) {
    ivec4 bounds = constants.mapping.source_bounds;
    ivec2 texel = clamp(index + bounds.xy + offset, bounds.xy, bounds.zw);
    return kToneMapped ? texelFetch(color_image, texel, 0) : texelFetch(encoded_image, texel, 0);
}
