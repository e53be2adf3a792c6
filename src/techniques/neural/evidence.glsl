// What the last pass sees of the samples and of warped history, and the features that it makes of them.

// The encoded contrast below which the features fade out.
const float kFaintContrast = 0.01;
// Display pixels: the range of the features that say where the nearest sample lies.
const float kFurthestSample = 2.0;

shared uvec2 shared_surprises_and_blue[NEURAL_SAMPLES(kRows, kSampleHalo)];
shared uint shared_red_and_green[NEURAL_SAMPLES(kRows, kSampleHalo)];

// A sample's surprise is its colour less history's just there.
void stage_samples(SampleWindow window, Exposure exposure) {
    for (int number = this_thread(); number < sample_count(window); number += kThreads) {
        vec2 in_window = sample_in_window(window, number);
        vec2 span = span_of_sample(window, in_window);
        vec3 color = saturate(fetch_color(sample_image, span, exposure));
        vec3 surprise = color - fetch_at_place(history_image, transform(span, geometry.span_to_place)).rgb;
        shared_surprises_and_blue[slot_of_sample(in_window)] = pack_four(vec4(surprise, color.b));
        shared_red_and_green[slot_of_sample(in_window)] = packHalf2x16(color.rg);
    }
}

struct Nearest {
    int slot;
    vec2 to_pixel;  // render pixels
};

// The clamp only settles a pixel that lies midway between two samples.
Nearest nearest_sample(SampleWindow window, Pixel pixel) {
    vec2 in_window = clamp(pixel.nearest - window.first, vec2(1.0), window.size - 2.0);
    return Nearest(slot_of_sample(in_window), pixel.position - window.first - in_window);
}

half4 surprise_and_blue(Nearest nearest, int x, int y) {
    return unpack_four(shared_surprises_and_blue[nearest.slot + y * kSamplePitch + x]);
}

half2 red_and_green(Nearest nearest, int x, int y) {
    return unpack_pair(shared_red_and_green[nearest.slot + y * kSamplePitch + x]);
}

// The picture's edge repeats.
vec3 history_beside(ivec2 index, int x, int y) {
    ivec2 step = ivec2(x, y);
    ivec2 within = mix(max(index + step, 0), min(index + step, geometry.display_size - 1), greaterThan(step, ivec2(0)));
    return texelFetch(history_image, texel_of(mix(within, index, equal(step, ivec2(0)))), 0).rgb;
}

struct Other {
    vec3 far;  // what to add to history, if the pixel shows the far surface
    float confidence;
};

Other fetch_other(ivec2 index) {
    vec4 texel = texelFetch(other_image, texel_of(index), 0);
    vec3 root = (texel.rgb - kFarLevels / 255.0) * (255.0 / kFarLevels);
    return Other(root * abs(root), texel.a);
}

// The surprise round a pixel, by a quadratic B-spline.
half4 wash_round(Nearest nearest) {
    vec2 offset = nearest.to_pixel;
    half2 shares[3] = {unpack_pair(packHalf2x16(0.5 * (0.5 - offset) * (0.5 - offset))),
                       unpack_pair(packHalf2x16(0.75 - offset * offset)),
                       unpack_pair(packHalf2x16(0.5 * (0.5 + offset) * (0.5 + offset)))};
    half4 wash = to_half4(0.0);
    [[unroll]] for (int y = -1; y <= 1; ++y) {
        wash += shares[y + 1].y * (surprise_and_blue(nearest, -1, y) * shares[0].x + surprise_and_blue(nearest, 0, y) * shares[1].x +
                                   surprise_and_blue(nearest, 1, y) * shares[2].x);
    }
    return wash;
}

half half_luma_of(half3 color) { return to_half(0.25) * (color.r + color.b) + to_half(0.5) * color.g; }

// Differences in units of their own size, which the first pass has already told of.
uvec4 features_of(ivec2 index, Nearest nearest, half3 wash) {
    Other other = fetch_other(index);
    half3 color = to_half3(red_and_green(nearest, 0, 0), surprise_and_blue(nearest, 0, 0).w);
    float history = luma_of(history_beside(index, 0, 0));
    vec4 first = vec4(luma_of(vec3(color)) - history, half_luma_of(wash), luma_of(other.far),
                      luma_of(history_beside(index, -1, 0) + history_beside(index, 1, 0)) - 2.0 * history);
    float last = luma_of(history_beside(index, 0, -1) + history_beside(index, 0, 1)) - 2.0 * history;
    float scale = 1.0 / (0.5 * (abs(first.x) + abs(first.y) + abs(first.z) + abs(first.w) + abs(last)) + kFaintContrast);
    vec2 offset = clamp(nearest.to_pixel * geometry.pixels_per_sample, -kFurthestSample, kFurthestSample);
    return uvec4(pack_four(first * scale), pack_four(vec4(last * scale, offset, other.confidence)));
}
