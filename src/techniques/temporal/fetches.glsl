// Fetches that stay inside their rectangles, whatever the coordinates are.

// Still encoded for the last frame's exposure: see reencode. `image` is history_image or alpha_image.
half3 fetch_history(VNR_MEDIUMP sampler2D image, vec2 place) {
    vec2 uv = transform(saturate(place), geometry.place_to_history);
    return to_half3(textureLod(image, swap_if_turned(uv), 0.0).rgb);
}

// `filtered` is alpha_image's at `place`. But across a single pixel a filter also touches what lies beside it, which in
// that format may be NaN. There the nearest texel stands in.
float trusted_alpha(float filtered, VNR_MEDIUMP sampler2D image, vec2 place) {
    if (min(geometry.display_size.x, geometry.display_size.y) > 1) {
        return filtered;
    }
    ivec2 nearest = ivec2(saturate(place) * geometry.pixels_per_place + 0.5);
    return texelFetch(image, rotated_pixel(nearest, geometry.display_size) + geometry.history_offset, 0).x;
}

half4 fetch_state(vec2 place) {
    vec2 uv = transform(saturate(place), geometry.place_to_state);
#ifdef TEMPORAL_HAS_SINGLE_PASS
    // The single pass leaves its state rotated. Most contexts never change form, and need not ask which ran last.
    bool swaps = kTurnsAndChangesPasses ? geometry.after_single_pass != 0 : kQuarterTurn && kSinglePass;
    uv = swaps ? uv.yx : uv;
#endif
    return to_half4(textureLod(state_image, uv, 0.0));
}

vec4 fetch_span(sampler2D image, vec2 span, vec4 span_to_image) {
    return textureLod(image, transform(saturate(span), span_to_image), 0.0);
}

// Encoded. `image` is color_image to filter, or sample_image not to.
vec3 fetch_color(sampler2D image, vec2 span, Exposure exposure) {
    return encode(fetch_span(image, span, geometry.span_to_color).rgb, exposure);
}

half fetch_reactive(vec2 span) {
    return to_half(kReactiveMask ? fetch_span(reactive_image, span, geometry.span_to_reactive).x : 0.0);
}

// One channel of a 2x2 block, in textureGather's order. `block` is the saturated span of the block's middle, and
// `image` does not filter. A macro, as a gather's channel must be a literal.
#ifdef VNR_PLAIN_FETCH
#define gather_block(image, block, span_to_image, channel) fetch_block(image, block, span_to_image, channel)

vec4 fetch_block(sampler2D image, vec2 block, vec4 span_to_image, int channel) {
    vec2 low = block - geometry.half_sample;
    vec2 high = block + geometry.half_sample;
    return vec4(fetch_span(image, vec2(low.x, high.y), span_to_image)[channel],
                fetch_span(image, high, span_to_image)[channel],
                fetch_span(image, vec2(high.x, low.y), span_to_image)[channel],
                fetch_span(image, low, span_to_image)[channel]);
}
#else
#define gather_block(image, block, span_to_image, channel) \
    textureGather(image, transform(block, span_to_image), channel)
#endif
