// Does to a pixel what the network has decided. The small numbers here only place and scale the network's outputs, so
// that zeros give a plain running average; train/neural/model.py has the same.

// The most that history can weigh, in samples that fell right on the pixel.
const float kMostWeight = 64.0;
// The nearest sample keeps this weight, however far it lies.
const float kLeastWeight = 1e-4;
const float kMostTap = 0.5;
// Above this encoded colour, ten times display white, rounding to a half would move the light by over 0.2%.
const float kBrightestHalf = 0.85;

struct Decisions {
    float narrowness;  // of the Gaussian over the samples
    vec2 stretch;      // upright and diagonal
    float gain;        // of the samples' weight
    float doubt;       // the variance that history has gained since the last frame
    float unrest;      // history that is not in doubt is not filtered, or a still picture would drift
    float transfer;    // how far history's detail is trusted to carry a sample to the pixel
    half wash;         // how much of the surprise round the pixel is added to its history
    float far;         // how much of the pixel takes the far surface's history
    float reach;       // how far history may lie from this frame's colour
    half2 curves;      // these five filter history
    half twist;
    half2 slopes;
};

// The last pair is state.
Decisions decisions_in(uvec4 first, uvec4 second) {
    half4 a = unpack_four(first.xy);
    half4 b = unpack_four(first.zw);
    half4 c = unpack_four(second.xy);
    half2 slopes = unpack_pair(second.z);
    half4 taps = clamp(c * to_half(0.1), to_half(-kMostTap), to_half(kMostTap));
    return Decisions(exp2(clamp(1.5 + float(a.x), -3.0, 4.0)), vec2(a.yz), exp2(clamp(float(a.w), -8.0, 6.0)),
                     exp2(clamp(3.0 * float(b.x) - 4.0, -14.0, 14.0)), saturate(1.0 + 0.5 * float(b.x)),
                     saturate(0.3 + 0.5 * float(b.y)),
                     clamp(b.z * to_half(0.25), to_half(-1.0), to_half(1.0)), saturate(0.15 + 0.5 * float(b.w)),
                     saturate(0.7 + 0.5 * float(c.x)), taps.yz, taps.w,
                     clamp(slopes * to_half(0.1), to_half(-kMostTap), to_half(kMostTap)));
}

// The 3x3 nearest samples under a Gaussian that is stretched along an edge.
struct Filtered {
    vec3 color, surprise;
    float weight;
    vec2 centre;  // from the nearest sample
};

Filtered filter_samples(Pixel pixel, Nearest nearest, Decisions decided, Exposure exposure) {
    vec2 stretch = decided.stretch * (decided.narrowness * inversesqrt(1.0 + dot(decided.stretch, decided.stretch)));
    vec3 x = (nearest.to_pixel.x - vec3(-1.0, 0.0, 1.0)) * geometry.pixels_per_sample.x;
    vec3 y = (nearest.to_pixel.y - vec3(-1.0, 0.0, 1.0)) * geometry.pixels_per_sample.y;
    vec3 across = (decided.narrowness + stretch.x) * (x * x);
    vec3 down = (decided.narrowness - stretch.x) * y;
    vec3 askew = 2.0 * stretch.y * x;
    vec3 shares[3];
    [[unroll]] for (int row = 0; row < 3; ++row) {
        shares[row] = exp2(-(across + (askew + down[row]) * y[row]));
    }
    vec3 columns = shares[0] + shares[1] + shares[2];
    float total = columns.x + columns.y + columns.z + kLeastWeight;
    float per_total = 1.0 / total;

    // Halves sum only the differences from the nearest sample, so a flat colour stays exact.
    half4 own = surprise_and_blue(nearest, 0, 0);
    half2 own_rest = red_and_green(nearest, 0, 0);
    half4 sum = to_half4(0.0);
    half2 rest = to_half2(0.0);
    [[unroll]] for (int pair = 0; pair < 4; ++pair) {
        // A sample, and the one opposite.
        int dx = pair % 3 - 1;
        int dy = pair / 3 - 1;
        half2 share = unpack_pair(packHalf2x16(vec2(shares[1 + dy][1 + dx], shares[1 - dy][1 - dx]) * per_total));
        sum += (surprise_and_blue(nearest, dx, dy) - own) * share.x;
        sum += (surprise_and_blue(nearest, -dx, -dy) - own) * share.y;
        rest += (red_and_green(nearest, dx, dy) - own_rest) * share.x;
        rest += (red_and_green(nearest, -dx, -dy) - own_rest) * share.y;
    }
    vec3 color = vec3(own_rest, own.w);
    [[branch]] if (!kToneMapped && max(max(color.r, color.g), color.b) > kBrightestHalf) {
        vec2 span = transform(roundEven(pixel.position - nearest.to_pixel), geometry.sample_to_span);
        color = saturate(fetch_color(sample_image, span, exposure));
    }
    vec2 centre = vec2(columns.z - columns.x, dot(shares[2] - shares[0], vec3(1.0))) * per_total;
    return Filtered(color + vec3(rest, sum.w), vec3(own.rgb + sum.rgb), total * decided.gain, centre);
}

// What history gains from its 3x3 filter.
vec3 history_change(ivec2 index, Decisions decided) {
    vec2 before = vec2(decided.curves - decided.slopes);
    vec2 after = vec2(decided.curves + decided.slopes);
    vec3 twist = history_beside(index, -1, -1) - history_beside(index, 1, -1) + history_beside(index, 1, 1) -
                 history_beside(index, -1, 1);
    return twist * float(decided.twist * to_half(0.5)) + history_beside(index, -1, 0) * before.x +
           history_beside(index, 1, 0) * after.x + history_beside(index, 0, -1) * before.y +
           history_beside(index, 0, 1) * after.y - history_beside(index, 0, 0) * (before.x + after.x + before.y + after.y);
}

struct Blended {
    Resolved resolved;
    float confidence;
};

Blended blend_pixel(ivec2 index, Pixel pixel, Nearest nearest, Decisions decided, half4 wash, Exposure exposure) {
    Other other = fetch_other(index);
    Filtered now = filter_samples(pixel, nearest, decided, exposure);
    vec3 warped = history_beside(index, 0, 0);
    vec3 target = saturate(now.color + decided.transfer * (warped + now.surprise - now.color));

    float past_weight = kMostWeight * other.confidence * other.confidence;
    float kept = past_weight / (1.0 + past_weight * decided.doubt);
    vec3 history = warped + other.far * decided.far +
                   (history_change(index, decided) + vec3((wash * decided.wash).rgb)) * decided.unrest;
    float reach = decided.reach * decided.reach;

    Resolved resolved;
    resolved.least = saturate(now.color - reach);
    resolved.most = saturate(now.color + reach);
    history = min(max(history, resolved.least), resolved.most);
    resolved.keep = kept / (kept + now.weight);
    // Squares are close to linear light, in which the truth is an average.
    vec3 squared = target * target;
    resolved.color = sqrt(saturate(squared + (history * history - squared) * resolved.keep));

    resolved.previous_place = pixel.place;
    resolved.trust = kept / (kept + 1.0);
    resolved.color_span = transform(pixel.position - nearest.to_pixel + now.centre, geometry.sample_to_span);
    resolved.past_alpha = kUpscaleAlpha ? texelFetch(alpha_image, texel_of(index), 0).x : 0.0;
    return Blended(resolved, sqrt(saturate((kept + now.weight) / kMostWeight)));
}
