// For ratios near 1, where guiding samples saves nothing: each display pixel decides for itself, and has its own state.

void resolve_and_store(ivec2 index, vec2 position, vec2 place) {
    Exposure exposure = current_exposure();
    Pixel pixel = Pixel(position, roundEven(position), place);
    vec4 state;
    finish_pixel(index, pixel, resolve_alone(pixel, exposure, state), exposure);
    VNR_STORE(state_target, index + geometry.history_offset, state);
}

#ifdef VNR_FRAGMENT

layout(location = 0) in vec4 position_and_place;

void main() { resolve_and_store(ivec2(0), position_and_place.xy, position_and_place.zw); }

#else

layout(local_size_x = kTileWidth, local_size_y = kTileHeight) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(index, geometry.display_size))) {
        resolve_and_store(index, transform(vec2(index), geometry.pixel_to_sample),
                          transform(vec2(index), geometry.pixel_to_place));
    }
}

#endif
