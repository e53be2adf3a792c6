// A display pixel: where it lies, and what a member hands to finish.glsl for it.

struct Pixel {
    vec2 position;  // its sample position
    vec2 nearest;   // that rounded
    vec2 place;
    vec2 history_uv;  // the same point, for fetch_still_history
};

Pixel pixel_at(ivec2 index) {
    vec2 position = transform(vec2(index), geometry.pixel_to_sample);
    vec2 place = transform(vec2(index), geometry.pixel_to_place);
    return Pixel(position, roundEven(position), place, swap_if_turned(transform(place, geometry.place_to_history)));
}

// All but the colour serve an option, and cost nothing without it.
struct Resolved {
    vec3 color;  // encoded, 0 to 1

    // For sharpening.
    vec2 previous_place;
    vec3 least, most;  // the range within which history is believed
    float trust;       // 0 to 1: how well history's detail stands for this frame's. Best if it ignores the jitter

    // For upscaled alpha.
    vec2 color_span;   // where a bilinear fetch finds this frame's share
    float past_alpha;  // alpha_image, filtered as history is; fetch it only under kUpscaleAlpha
    float keep;        // history's weight, 0 to 1
};
