// What becomes of a resolved pixel: its history, its alpha and, in the final blit, the output.

#include "techniques/common/output.glsl"
#include "techniques/temporal/sharpening.glsl"

// Alpha is blended with colour's weights. Those know nothing of alpha, so it is also held within the range of the
// samples round it: that follows a change of alpha alone, and keeps flat alpha exact.
float resolve_alpha(Pixel pixel, Resolved resolved) {
    vec2 span = transform(pixel.nearest, geometry.sample_to_span);
    vec2 towards = mix(-geometry.half_sample, geometry.half_sample, greaterThan(pixel.position, pixel.nearest));
    vec4 near = saturate(gather_block(sample_image, saturate(span + towards), geometry.span_to_color, 3));
    vec4 far = saturate(gather_block(sample_image, saturate(span - towards), geometry.span_to_color, 3));
    vec4 low = min(near, far);
    vec4 high = max(near, far);
    float least = min(min(low.x, low.y), min(low.z, low.w));
    float most = max(max(high.x, high.y), max(high.z, high.w));

    float alpha = clamp(fetch_span(color_image, resolved.color_span, geometry.span_to_color).a, least, most);
    return alpha + (clamp(resolved.past_alpha, least, most) - alpha) * resolved.keep;
}

vec3 believed_history(Resolved resolved, vec2 offset_in_pixels, Exposure exposure) {
    vec3 history = fetch_history(history_image, resolved.previous_place + offset_in_pixels * geometry.places_per_pixel);
    return clamp(reencode(history, exposure), resolved.least, resolved.most);
}

// This frame's neighbours are not known yet, so the last frame's stand in. The detail is history's alone: the pixel's
// change since then is mostly jitter, and must not grow.
vec3 sharpen_from_history(Resolved resolved, Exposure exposure) {
    Cross cross = Cross(believed_history(resolved, vec2(-1.0, 0.0), exposure),
                        believed_history(resolved, vec2(1.0, 0.0), exposure),
                        believed_history(resolved, vec2(0.0, -1.0), exposure),
                        believed_history(resolved, vec2(0.0, 1.0), exposure));
    return sharpen_encoded(resolved.color, believed_history(resolved, vec2(0.0), exposure), cross, resolved.trust);
}

// `index` counts from the corner of the rotated rectangle. A draw ignores it.
void finish_pixel(ivec2 index, Pixel pixel, Resolved resolved, Exposure exposure) {
    float alpha = 1.0;
    if (kUpscaleAlpha) {
        alpha = resolve_alpha(pixel, resolved);
        VNR_STORE(alpha_target, index + geometry.history_offset, vec4(alpha));
    }
    if (!kOffScreen) {
        vec3 shown = kSharpen ? sharpen_from_history(resolved, exposure) : resolved.color;
        write_output(index + geometry.output_offset, decode(shown, exposure), alpha);
    }
    // History's two spare bits tell the output pass how far to sharpen.
    bool hands_on_trust = kOffScreen && kSharpen;
#ifdef VNR_FRAGMENT
    history_target.rgb = kRoundsHistory ? to_ten_bits(resolved.color) : resolved.color;
    if (hands_on_trust) {
        history_target.a = resolved.trust;
    }
#else
    imageStore(history_target, index + geometry.history_offset, vec4(resolved.color, hands_on_trust ? resolved.trust : 0.0));
#endif
}
