// The two real frames, for a pass that binds them. If the copies without UI proved to be of something else, the frames
// with UI stand in for them.

bool reads_frames_with_ui = false;

vec3 current_scene(vec2 position) {
    if (reads_frames_with_ui) {
        return sample_color(ui_image, constants.ui, position);
    }
    return sample_color(color_image, constants.color, position);
}

#ifndef VNR_THUMBNAIL_PASS
vec3 previous_scene(vec2 position) {
    if (reads_frames_with_ui) {
        return sample_color(previous_ui_image, constants.previous_ui, position) * constants.previous_gain;
    }
    return sample_color(previous_color_image, constants.previous_color, position) * constants.previous_gain;
}
#endif

// The last pass finds both of these in kVerdict.
#ifndef VNR_COMPOSE_PASS
bool ui_is_mismatched() { return constants.finds_ui != 0 && texelFetch(ui_verdict_image, ivec2(0), 0).x > 0.5; }

float read_exposure() {
    float held = kExposureImage ? texelFetch(exposure_image, ivec2(0), 0).x : 1.0;
    return constants.exposure_scale * (held > 0.0 && !isinf(held) ? held : 1.0);
}
#endif
