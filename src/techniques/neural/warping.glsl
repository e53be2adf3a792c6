// For each pixel: finds the motion of the near and the far surface, warps history by them, and makes the features.

// A sample further from the nearest (or the furthest) surface than this share of its closeness is another surface.
const float kSurfaceDepth = 0.1;
// Of a bilinear weight, so that a surface always has some.
const float kLeastShare = 1e-3;
const float kLeastCloseness = 1e-9;
// Display pixels a frame, summed over both axes. Below it the two surfaces move as one.
const float kSameMotion = 1.0 / 16.0;
// The difference in encoded colour at which a feature is half saturated.
const float kHalfContrast = 0.06;

// Halves of encoded colour, the reactive mask and motion; then closeness. None is NaN.
shared uvec4 shared_samples[NEURAL_PIXELS_WITH_HALO(kRows)];

void stage_samples(SampleWindow window, Exposure exposure) {
    for (int number = this_thread(); number < sample_count(window); number += kThreads) {
        vec2 in_window = sample_in_window(window, number);
        vec2 span = span_of_sample(window, in_window);
        float depth = fetch_span(depth_image, span, geometry.span_to_depth).x;
        vec2 motion = surface_motion(span, depth, transform(span, geometry.span_to_place));
        shared_samples[slot_of_sample(in_window)] =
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
        uvec4 word = shared_samples[slot_of_sample(corner) + i / 2 * kHaloPitch + i % 2];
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

struct Warped {
    vec3 color;
    vec3 far;  // what to add to it if the pixel shows the far surface, in kFarLevels
    float confidence;
    vec3 surprise;  // the nearest sample, less history just there
    float alpha;
};

Warped warp(Pixel pixel, Surroundings seen, Exposure exposure) {
    vec2 previous_place = previous_place_of(pixel.place, seen.near_motion);
    if (!was_on_screen(previous_place)) {
        return Warped(saturate(vec3(seen.bilinear)), vec3(0.0), 0.0, vec3(0.0), 0.0);
    }
    Warped warped;
    vec3 middle;
    Taps taps = taps_for(pixel.place, seen.near_motion);
    vec3 inner = filter_cross(history_image, taps, middle);
    vec3 history = saturate(inner + filter_rest(history_image, taps, middle));
    vec3 gain = history_gain(history, exposure);
    warped.color = saturate(history * gain);
    warped.confidence = fetch_at_place(confidence_image, previous_place).x;
    warped.alpha = kUpscaleAlpha ? filter_cross(alpha_image, taps, middle).x : 0.0;

    vec2 at_sample = previous_place_of(previous_place, -seen.from_nearest * geometry.pixels_per_sample);
    warped.surprise = vec3(seen.nearest.rgb) - saturate(reencode(fetch_at_place(history_image, at_sample).rgb, exposure));

    warped.far = vec3(0.0);
    vec2 parting = abs(seen.far_motion - seen.near_motion);
    [[branch]] if (parting.x + parting.y > kSameMotion) {
        vec3 far = (filter_cross(history_image, taps_for(pixel.place, seen.far_motion), middle) - inner) * gain;
        warped.far = sign(far) * roundEven(sqrt(saturate(abs(far))) * kFarLevels);
    }
    return warped;
}

float companded(float difference) { return difference / (abs(difference) + kHalfContrast); }

// What a pixel adds to its cell.
struct Prepared {
    uvec4 features;  // the fourth is still its luma, for against_cell()
    float reactive;
    float log2_closeness;
    vec2 motion;
};

Prepared prepare_pixel(SampleWindow window, ivec2 in_tile, Exposure exposure) {
    ivec2 index = index_of(in_tile);
    Pixel pixel = pixel_at(index);
    Surroundings seen = look_round(window, pixel);
    Warped warped = warp(pixel, seen, exposure);
    if (is_in_picture(in_tile)) {
        imageStore(warped_target, texel_of(index), vec4(warped.color, 0.0));
        imageStore(other_target, texel_of(index), vec4((warped.far + kFarLevels) / 255.0, warped.confidence));
        if (kUpscaleAlpha) {
            imageStore(warped_alpha_target, texel_of(index), vec4(warped.alpha));
        }
    }

    vec3 far = warped.far * abs(warped.far);
    half3 slope = seen.bilinear - seen.nearest.rgb;
    float luma = luma_of(warped.color);
    vec4 first = vec4(companded(luma_of(warped.surprise)), companded(hue_distance(to_half3(warped.surprise))),
                      companded(luma_of(vec3(seen.nearest.rgb)) - luma), luma);
    vec4 second = vec4(companded(luma_of(far) / (kFarLevels * kFarLevels)), companded(luma_of(vec3(slope))),
                       companded(hue_distance(slope)), warped.confidence);
    return Prepared(uvec4(pack_four(first), pack_four(second)), seen.nearest.a, log2(seen.closeness), seen.near_motion);
}

float luma_among(uvec4 features) { return unpackHalf2x16(features.y).y; }

uvec4 against_cell(uvec4 features, float brightness) {
    vec2 pair = unpackHalf2x16(features.y);
    return uvec4(features.x, packHalf2x16(vec2(pair.x, companded(pair.y - brightness))), features.zw);
}
