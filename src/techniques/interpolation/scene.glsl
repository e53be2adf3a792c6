// The two real frames, for a pass that binds them. If the copies without UI proved to be of something else, the frames
// with UI stand in for them.

bool reads_frames_with_ui = false;

// A fetch and what is done to its result are apart, so that a caller can have several fetches under way.
vec3 fetch_current(vec2 position) {
    if (reads_frames_with_ui) {
        return sample_host(ui_image, constants.ui, position).rgb;
    }
    return sample_host(color_image, constants.color, position).rgb;
}

vec3 current_scene(vec3 fetched) { return finite(fetched); }

#ifndef VNR_THUMBNAIL_PASS
vec3 fetch_previous(vec2 position) {
    if (reads_frames_with_ui) {
        return sample_host(previous_ui_image, constants.previous_ui, position).rgb;
    }
    return sample_host(previous_color_image, constants.previous_color, position).rgb;
}

vec3 previous_scene(vec3 fetched) { return finite(fetched) * constants.previous_gain; }
#endif

// The last pass finds both of these in kVerdict.
#ifndef VNR_COMPOSE_PASS
bool ui_is_mismatched() { return constants.finds_ui != 0 && texelFetch(ui_verdict_image, ivec2(0), 0).x > 0.5; }

float read_exposure() {
    float held = kExposureImage ? texelFetch(exposure_image, ivec2(0), 0).x : 1.0;
    return constants.exposure_scale * (held > 0.0 && !isinf(held) ? held : 1.0);
}
#endif
