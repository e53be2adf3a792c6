// For each pixel: finds the motion of the near and the far surface, warps history by them, and makes the features.

// A sample further from the nearest (or the furthest) surface than this share of its closeness is another surface.
const float kSurfaceDepth = 0.1;
// Of a bilinear weight, so that a surface always has some.
const float kLeastShare = 1e-3;
const float kLeastCloseness = 1e-9;
// What half saturates a feature: a difference in encoded colour, and one in display pixels a frame.
const float kHalfContrast = 0.06;
const float kHalfParting = 0.5;

// A word each: halves of encoded colour, the reactive mask and motion; then closeness. None is NaN.
void stage_sample(SampleWindow window, int number, Exposure exposure) {
    vec2 in_window = sample_in_window(window, number);
    vec2 span = span_of_sample(window, in_window);
    float depth = fetch_span(depth_image, span, geometry.span_to_depth).x;
    vec2 motion = surface_motion(span, depth, transform(span, geometry.span_to_place));
    shared_words[slot_of_sample(in_window)] =
        uvec4(pack_four(saturate(vec4(fetch_color(sample_image, span, exposure), fetch_reactive(span)))),
              packHalf2x16(clamp(motion, -kLargestHalf, kLargestHalf)),
              floatBitsToUint(clamp(closeness_of(depth), kLeastCloseness, 1.0)));
}

// What the 2x2 samples round a pixel say.
struct Surroundings {
    half3 bilinear;
    half4 nearest;  // colour and the reactive mask
    vec2 from_nearest;
    vec2 near_motion, far_motion;
    float closeness;  // the most
};

// Times `scale`, `likeness` is each sample's closeness over the surface's, or its inverse: at most 1.
vec2 motion_of_surface(mat4x2 motions, vec4 bilinear, vec4 likeness, float scale) {
    vec4 shares = (bilinear + kLeastShare) * saturate(likeness * (scale / kSurfaceDepth) + (1.0 - 1.0 / kSurfaceDepth));
    return motions * shares / (shares.x + shares.y + shares.z + shares.w);
}

Surroundings look_round(SampleWindow window, Pixel pixel) {
    vec2 position = pixel.position - window.first;
    vec2 corner = clamp(floor(position), vec2(0.0), window.size - 2.0);
    vec2 between = position - corner;
    vec4 bilinear = vec2(1.0 - between.x, between.x).xyxy * vec2(1.0 - between.y, between.y).xxyy;
    half4 shares = unpack_four(pack_four(bilinear));

    mat4x2 motions;
    vec4 closeness;
    half4 color;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        uvec4 word = shared_words[slot_of_sample(corner) + i / 2 * kSamplePitch + i % 2];
        motions[i] = unpackHalf2x16(word.z);
        closeness[i] = uintBitsToFloat(word.w);
        color = i == 0 ? unpack_four(word.xy) * shares[i] : unpack_four(word.xy) * shares[i] + color;
    }
    float most = max(max(closeness.x, closeness.y), max(closeness.z, closeness.w));
    float least = min(min(closeness.x, closeness.y), min(closeness.z, closeness.w));
    vec2 beyond = vec2(greaterThan(between, vec2(0.5)));
    return Surroundings(color.rgb, unpack_four(shared_words[slot_of_sample(corner + beyond)].xy), between - beyond,
                        motion_of_surface(motions, bilinear, closeness, 1.0 / most),
                        motion_of_surface(motions, bilinear, 1.0 / closeness, least), most);
}

// Across a single pixel a filtered fetch would touch what lies beside it, which in this format may be NaN.
float warp_alpha(ivec2 index, Footing footing, vec2 motion) {
    if (any(equal(geometry.display_size, ivec2(1)))) {
        return texelFetch(alpha_image, texel_of(clamp(index + ivec2(roundEven(motion)), ivec2(0), geometry.display_size - 1)), 0).x;
    }
    return fetch_cubic(alpha_image, footing).x;
}

// What history holds for a pixel.
struct Past {
    vec3 near, far;  // by the motion of each surface
    vec3 at_sample;  // just where the nearest sample was
    float confidence;
    float alpha;
    bool on_screen;
};

Past fetch_past(ivec2 index, Surroundings seen) {
    Pixel pixel = pixel_at(index);
    vec2 previous_place = previous_place_of(pixel.place, seen.near_motion);
    vec2 sample_place = previous_place - seen.from_nearest * (geometry.pixels_per_sample * geometry.places_per_pixel);
    Footing footing = footing_of(index, pixel, seen.near_motion);
    vec2 confidence_uv = min(vec2(index) + 0.5 + seen.near_motion, grid.last_pixel) * grid.pixel_to_uv;
    return Past(saturate(sharp_history(footing)),
                fetch_at_place(history_image, previous_place_of(pixel.place, seen.far_motion)).rgb,
                fetch_at_place(history_image, sample_place).rgb, textureLod(confidence_image, confidence_uv, 0.0).x,
                kUpscaleAlpha ? warp_alpha(index, footing, seen.near_motion) : 0.0, was_on_screen(previous_place));
}

// Encodes it for this frame. Where there is none, this frame's samples stand in, and nothing differs from them.
Past brought_up_to_date(Past past, Surroundings seen, Exposure exposure) {
    if (!past.on_screen) {
        vec3 color = to_ten_bits(saturate(vec3(seen.bilinear)));
        return Past(color, color, vec3(seen.nearest.rgb), 0.0, 0.0, false);
    }
    past.near = saturate(reencode(past.near, exposure));
    past.far = saturate(reencode(past.far, exposure));
    past.at_sample = saturate(reencode(past.at_sample, exposure));
    return past;
}

float companded(float difference) { return difference / (abs(difference) + kHalfContrast); }

// Stores what the resolve needs of a pixel. Returns its features, of which the fourth is still its luma.
void warp_pixel(ivec2 index, bool exists, Surroundings seen, Past past, out vec4 first, out vec4 second) {
    vec3 warped = to_ten_bits(past.near);
    vec3 far = past.far - warped;
    // Never 0 / 0: any difference that is smaller rounds to nothing.
    vec3 far_root = far * inversesqrt(abs(far) + 1e-9);
    if (exists) {
        imageStore(warped_target, texel_of(index), vec4(warped, 0.0));
        imageStore(other_target, texel_of(index), vec4(far_root * (kFarLevels / 255.0) + kFarLevels / 255.0, past.confidence));
        if (kUpscaleAlpha) {
            imageStore(warped_alpha_target, texel_of(index), vec4(past.alpha));
        }
    }

    vec3 surprise = vec3(seen.nearest.rgb) - past.at_sample;
    half3 slope = seen.bilinear - seen.nearest.rgb;
    vec2 parting = abs(seen.far_motion - seen.near_motion);
    first = vec4(companded(luma_of(surprise)), companded(hue_distance(to_half3(surprise))),
                 companded((parting.x + parting.y) * (kHalfContrast / kHalfParting)), luma_of(warped));
    second = vec4(companded(luma_of(far)), companded(luma_of(vec3(slope))), companded(hue_distance(slope)), past.confidence);
}
