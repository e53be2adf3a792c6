// For ratios near 1. There is no detail to add, so the picture is only as good as history is sharp and well judged:
// each pixel gets a wider filter and a larger network than a sample does in two passes.

// Render pixels, on each axis, from the pixel to the four filtered fetches that are its neighbourhood.
const float kCornerOffset = 0.7;

struct Verdict {
    half gain;   // this frame's weight
    half reach;  // how far history may lie from this frame's colour
    half unrest, calm;
    half spread;  // from the nearest sample (0) to the filtered colour (1)
    half blur;    // how much of the neighbourhood is added to that. Below zero it sharpens
    half lobe;    // added to the usual depth of the history filter's lobes
    half slope;   // how much of history's slope is added to it
};

// The mean of four colours round a fifth, and the range of all five's green.
struct Neighbourhood {
    half3 mean;
    half least, most;
};

Neighbourhood neighbourhood_of(half3 middle, half3 a, half3 b, half3 c, half3 d) {
    return Neighbourhood((a + b + c + d) * to_half(0.25), min(min(min(a.g, b.g), min(c.g, d.g)), middle.g),
                         max(max(max(a.g, b.g), max(c.g, d.g)), middle.g));
}

// Negative inside the range.
half distance_outside(half green, Neighbourhood around) { return max(around.least - green, green - around.most); }

struct Present {
    vec3 nearest, filtered;
    Neighbourhood around;
};

Present fetch_present(vec2 sample_span, vec2 pixel_span, Exposure exposure) {
    vec2 falling = geometry.half_sample * (2.0 * kCornerOffset);
    vec2 rising = vec2(falling.x, -falling.y);
    Present now;
    now.nearest = fetch_color(sample_image, sample_span, exposure);
    now.filtered = fetch_color(color_image, pixel_span, exposure);
    now.around = neighbourhood_of(to_half3(now.nearest),
                                  to_half3(fetch_color(color_image, pixel_span - falling, exposure)),
                                  to_half3(fetch_color(color_image, pixel_span + falling, exposure)),
                                  to_half3(fetch_color(color_image, pixel_span - rising, exposure)),
                                  to_half3(fetch_color(color_image, pixel_span + rising, exposure)));
    return now;
}

// Encoded for this frame's exposure. All of it takes the gain of the pixel itself.
struct Past {
    vec3 color;    // at the pixel, with the usual lobes
    half3 detail;  // what lobes of depth 1 add
    half3 slope;   // at the pixel, less at the sample
    Neighbourhood around;
};

Past fetch_past(Pixel pixel, vec2 place, vec2 sample_place, vec2 between, Exposure exposure) {
    half3 middle = kStillCamera ? fetch_still_history(pixel) : fetch_history(history_image, place);
    Arms arms = fetch_arms(history_image, place, between, 1.0);
    half3 detail = to_half3(vec3(0.0));
    if (!kStillCamera) {
        Arms outer_arms = fetch_arms(history_image, place, between, 2.0);
        detail = lobes(middle, arms, between, 1.0, weights.lobe_skew) +
                 lobes(middle, outer_arms, between, weights.outer_lobe, weights.outer_skew);
    }
    Neighbourhood around = neighbourhood_of(middle, arms.left, arms.right, arms.above, arms.below);
    vec3 gain = history_gain(vec3(middle), exposure);

    Past past;
    past.detail = detail * to_half3(gain);
    past.color = vec3(middle) * gain + vec3(past.detail) * weights.usual_lobe;
    past.slope = to_half3(past.color - vec3(fetch_history(history_image, sample_place)) * gain);
    past.around =
        Neighbourhood(around.mean * to_half3(gain), around.least * to_half(gain.g), around.most * to_half(gain.g));
    return past;
}

// `sample_distance` is on each axis, in render pixels.
Verdict judge(Present now, Past past, half4 state, Surface surface, vec2 between, vec2 sample_distance, half reactive,
              out half drift) {
    half3 color = to_half3(now.nearest);
    half3 history = to_half3(past.color);
    half3 surprise = color - history + past.slope;
    half3 contrast = now.around.mean - color;
    drift = next_drift(surprise.g, contrast.g, state, to_half(0.0));
    float speed = abs(surface.motion.x) + abs(surface.motion.y);
    half features[kFeatureCount] = {abs(surprise.g),
                                    surprise.g,
                                    abs(contrast.g),
                                    contrast.g,
                                    now.around.most - now.around.least,
                                    hue_distance(now.around.mean - history),
                                    hue_distance(contrast),
                                    history.g,
                                    to_half(saturate(speed / kCreepingSpeed)),
                                    to_half(saturate(speed / kRushingSpeed)),
                                    uncovering(state, surface),
                                    state.x,
                                    state.y,
                                    abs(drift),
                                    reactive,
                                    hue_distance(surprise),
                                    abs(to_half(now.filtered.g) - history.g),
                                    abs(now.around.mean.g - past.around.mean.g),
                                    distance_outside(history.g, now.around),
                                    distance_outside(color.g, past.around),
                                    past.around.most - past.around.least,
                                    to_half(dot(between, 1.0 - between)),
                                    to_half(dot(sample_distance, sample_distance))};
    half4 outputs[kOutputVectors];
    run_network(features, kHiddenUnits, outputs);
    half3 first = saturate_half(outputs[0].xyz);
    half calm = saturate_half(outputs[0].w + state.y * to_half(weights.calm_memory));
    return Verdict(first.x * first.x, first.y * first.y, first.z, calm, outputs[1].x, outputs[1].y, outputs[1].z,
                   outputs[1].w);
}

// It stays between the colours that it is made of, so sharpening leaves no halo.
vec3 shape_color(Present now, Verdict verdict) {
    vec3 mean = vec3(now.around.mean);
    vec3 shaped = mix(now.nearest, now.filtered, float(verdict.spread)) + (mean - now.filtered) * float(verdict.blur);
    return clamp(shaped, min(min(now.nearest, now.filtered), mean), max(max(now.nearest, now.filtered), mean));
}

Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state) {
    vec2 sample_span = saturate(transform(pixel.nearest, geometry.sample_to_span));
    vec2 pixel_span = transform(pixel.position, geometry.sample_to_span);
    vec2 from_sample = pixel.position - pixel.nearest;
    Surface surface = find_surface(sample_span, pixel.place);
    vec2 between = fract(surface.motion);

    Resolved resolved;
    resolved.previous_place = previous_place_of(pixel.place, surface.motion);
    vec2 sample_place = resolved.previous_place - from_sample * geometry.pixels_per_sample * geometry.places_per_pixel;
    Present now = fetch_present(sample_span, pixel_span, exposure);
    Past past = fetch_past(pixel, resolved.previous_place, sample_place, between, exposure);
    half drift;
    Verdict verdict = judge(now, past, fetch_state(resolved.previous_place), surface, between, abs(from_sample),
                            fetch_reactive(sample_span), drift);

    bool on_screen = was_on_screen(resolved.previous_place);
    state = next_state(on_screen, verdict.unrest, verdict.calm, drift, surface);
    resolved.keep = on_screen ? 1.0 - float(verdict.gain) : 0.0;
    resolved.trust = resolved.keep;
    resolved.color_span = mix(sample_span, pixel_span, on_screen ? saturate(float(verdict.spread)) : 1.0);
    resolved.past_alpha = kUpscaleAlpha ? fetch_cubic_alpha(resolved.previous_place, between, weights.usual_lobe) : 0.0;

    vec3 color = on_screen ? shape_color(now, verdict) : now.filtered;
    vec3 history = past.color + past.color * float(drift * to_half(weights.drift_correction)) +
                   vec3(past.detail * verdict.lobe + past.slope * verdict.slope);
    blend(color, history - color, kMostReach * float(verdict.reach), resolved);
    return resolved;
}
