// For each pixel: finds the motion of the near and the far surface, warps history by them, and makes the features.

// A sample further from the nearest (or the furthest) surface than this share of its closeness is another surface.
const float kSurfaceDepth = 0.1;
// Of a bilinear weight, so that a surface always has some.
const float kLeastShare = 1e-3;
const float kLeastCloseness = 1e-9;
// What half saturates a feature: a difference in encoded colour, and one in display pixels a frame.
const float kHalfContrast = 0.06;
const float kHalfParting = 0.5;

// The range in which a pixel tells its cell of its closeness.
const float kNotedOctaves = 32.0;

// A word each: halves of encoded colour, the reactive mask and motion; then closeness. None is NaN.
void stage_samples(SampleWindow window, Exposure exposure) {
    for (int number = this_thread(); number < sample_count(window); number += kThreads) {
        vec2 in_window = sample_in_window(window, number);
        vec2 span = span_of_sample(window, in_window);
        float depth = fetch_span(depth_image, span, geometry.span_to_depth).x;
        vec2 motion = surface_motion(span, depth, transform(span, geometry.span_to_place));
        shared_words[slot_of_sample(in_window)] =
            uvec4(pack_four(saturate(vec4(fetch_color(sample_image, span, exposure), fetch_reactive(span)))),
                  packHalf2x16(clamp(motion, -kLargestHalf, kLargestHalf)),
                  floatBitsToUint(clamp(closeness_of(depth), kLeastCloseness, 1.0)));
    }
}

// What the 2x2 samples round a pixel say.
struct Surroundings {
    half3 bilinear;
    half4 nearest;  // colour and the reactive mask
    vec2 from_nearest;
    vec2 near_motion, far_motion;
    float closeness;  // the most
};

// `likeness` is each sample's closeness over the surface's, or its inverse: at most 1.
vec2 motion_of_surface(mat4x2 motions, vec4 bilinear, vec4 likeness) {
    vec4 shares = (bilinear + kLeastShare) * saturate(likeness * (1.0 / kSurfaceDepth) + (1.0 - 1.0 / kSurfaceDepth));
    return motions * shares / (shares.x + shares.y + shares.z + shares.w);
}

Surroundings look_round(SampleWindow window, Pixel pixel) {
    vec2 position = pixel.position - window.first;
    vec2 corner = clamp(floor(position), vec2(0.0), window.size - 2.0);
    vec2 between = position - corner;
    vec4 bilinear = vec2(1.0 - between.x, between.x).xyxy * vec2(1.0 - between.y, between.y).xxyy;
    half4 shares = unpack_four(pack_four(bilinear));

    half4 colors[4];
    mat4x2 motions;
    vec4 closeness;
    half4 color = to_half4(0.0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        uvec4 word = shared_words[slot_of_sample(corner) + i / 2 * kSamplePitch + i % 2];
        colors[i] = unpack_four(word.xy);
        motions[i] = unpackHalf2x16(word.z);
        closeness[i] = uintBitsToFloat(word.w);
        color += colors[i] * shares[i];
    }
    float most = max(max(closeness.x, closeness.y), max(closeness.z, closeness.w));
    float least = min(min(closeness.x, closeness.y), min(closeness.z, closeness.w));
    bvec2 beyond = greaterThan(between, vec2(0.5));
    half4 upper = beyond.x ? colors[1] : colors[0];
    half4 lower = beyond.x ? colors[3] : colors[2];
    return Surroundings(color.rgb, beyond.y ? lower : upper, between - vec2(beyond),
                        motion_of_surface(motions, bilinear, closeness / most),
                        motion_of_surface(motions, bilinear, least / closeness), most);
}

// Across a single pixel a filtered fetch would touch what lies beside it, which in this format may be NaN.
float warp_alpha(ivec2 index, Footing footing, vec2 motion) {
    if (any(equal(geometry.display_size, ivec2(1)))) {
        return texelFetch(alpha_image, texel_of(clamp(index + ivec2(roundEven(motion)), ivec2(0), geometry.display_size - 1)), 0).x;
    }
    return fetch_cubic(alpha_image, footing).x;
}

struct Warped {
    vec3 color;
    vec3 far;  // the signed square root of what to add, if the pixel shows the far surface or the sharp filter rings
    float confidence;
    vec3 surprise;  // the nearest sample, less history just there
    float alpha;
};

Warped warp(ivec2 index, Pixel pixel, Surroundings seen, Exposure exposure) {
    vec2 previous_place = previous_place_of(pixel.place, seen.near_motion);
    vec2 sample_place = previous_place_of(previous_place, -seen.from_nearest * geometry.pixels_per_sample);
    Footing footing = footing_of(index, pixel, seen.near_motion);
    float confidence = textureLod(confidence_image, min(vec2(index) + 0.5 + seen.near_motion, grid.last_pixel) * grid.pixel_to_uv, 0.0).x;
    vec3 at_sample = fetch_at_place(history_image, sample_place).rgb;
    vec3 far = fetch_at_place(history_image, previous_place_of(pixel.place, seen.far_motion)).rgb;
    vec3 near = saturate(sharp_history(footing));
    float alpha = kUpscaleAlpha ? warp_alpha(index, footing, seen.near_motion) : 0.0;
    // Most frames keep the last one's exposure.
    [[branch]] if (!kToneMapped && exposure.knee_ratio != 1.0) {
        at_sample = saturate(reencode(at_sample, exposure));
        far = saturate(reencode(far, exposure));
        near = saturate(reencode(near, exposure));
    }
    near = to_ten_bits(near);
    far -= near;
    // Never 0 / 0: any difference that is smaller rounds to nothing.
    Warped warped = Warped(near, far * inversesqrt(max(abs(far), 1e-9)), confidence, vec3(seen.nearest.rgb) - at_sample, alpha);
    return was_on_screen(previous_place) ? warped : Warped(saturate(vec3(seen.bilinear)), vec3(0.0), 0.0, vec3(0.0), 0.0);
}

float companded(float difference) { return difference / (abs(difference) + kHalfContrast); }

// What a pixel adds to its cell.
struct Prepared {
    uvec4 features;  // the fourth is still its luma, for against_cell()
    uint notes;      // the reactive mask, and halvings of closeness
    uint motion;
};

Prepared prepare_pixel(SampleWindow window, ivec2 in_tile, Exposure exposure) {
    ivec2 index = index_of(in_tile);
    Pixel pixel = pixel_at(index);
    Surroundings seen = look_round(window, pixel);
    Warped warped = warp(index, pixel, seen, exposure);
    if (is_in_picture(in_tile)) {
        imageStore(warped_target, texel_of(index), vec4(warped.color, 0.0));
        imageStore(other_target, texel_of(index), vec4((warped.far + 1.0) * (kFarLevels / 255.0), warped.confidence));
        if (kUpscaleAlpha) {
            imageStore(warped_alpha_target, texel_of(index), vec4(warped.alpha));
        }
    }

    vec3 far = warped.far * abs(warped.far);
    half3 slope = seen.bilinear - seen.nearest.rgb;
    vec2 parting = abs(seen.far_motion - seen.near_motion);
    vec4 first = vec4(companded(luma_of(warped.surprise)), companded(hue_distance(to_half3(warped.surprise))),
                      companded((parting.x + parting.y) * (kHalfContrast / kHalfParting)), luma_of(warped.color));
    vec4 second = vec4(companded(luma_of(far)), companded(luma_of(vec3(slope))),
                       companded(hue_distance(slope)), warped.confidence);
    return Prepared(uvec4(pack_four(first), pack_four(second)),
                    packUnorm2x16(vec2(seen.nearest.a, -log2(seen.closeness) / kNotedOctaves)), packHalf2x16(seen.near_motion));
}

float luma_among(uvec4 features) { return unpackHalf2x16(features.y).y; }

uvec4 against_cell(uvec4 features, float brightness) {
    vec2 pair = unpackHalf2x16(features.y);
    return uvec4(features.x, packHalf2x16(vec2(pair.x, companded(pair.y - brightness))), features.zw);
}
