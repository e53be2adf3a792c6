// For ratios near 1, where guiding samples saves nothing: each display pixel decides for itself, and has its own state.

void resolve_and_store(ivec2 index, Pixel pixel) {
    Exposure exposure = current_exposure();
    vec4 state;
    finish_pixel(index, pixel, resolve_alone(pixel, exposure, state), exposure);
    VNR_STORE(state_target, index + geometry.history_offset, state);
}

#ifdef VNR_FRAGMENT

void main() { resolve_and_store(ivec2(0), drawn_pixel()); }

#else

layout(local_size_x = kTileWidth, local_size_y = kTileHeight) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(index, geometry.display_size))) {
        resolve_and_store(rotated_pixel(index, geometry.display_size), pixel_at(index));
    }
}

#endif
