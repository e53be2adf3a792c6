// Does to a pixel what the network has decided. The small numbers here only place and scale the network's outputs, so
// that zeros give a plain running average; train/neural/model.py has the same.

// The most that history can weigh, in samples that fell right on the pixel.
const float kMostWeight = 64.0;
// Frames. Whatever the network decides, history fades this fast, or rounding and small biases would pile up in it.
const float kLongestMemory = 48.0;
// The nearest sample keeps this weight, however far it lies.
const float kLeastWeight = 1e-4;
const float kMostTap = 0.5;
// From this unrest up, history is taken to have moved.
const float kRingingUnrest = 0.25;
// Above this encoded colour, ten times display white, rounding to a half would move the light by over 0.2%.
const float kBrightestHalf = 0.85;

// A pixel's decisions are sixteen halves, in this order.
const int kNarrowness = 0;  // of the Gaussian over the samples
const int kStretch = 1;     // upright, and then diagonal
const int kGain = 3;        // of the samples' weight
const int kDoubt = 4;       // the variance that history has gained since the last frame
const int kTransfer = 5;    // how far history's detail is trusted to carry a sample to the pixel
const int kWashShare = 6;
const int kFarShare = 7;
const int kReach = 8;    // how far history may lie from this frame's colour
const int kCurves = 9;   // across, and then down. These five filter history
const int kTwistTap = 11;
const int kSlopes = 12;  // likewise
const int kState = 14;   // and the next

struct Decisions {
    uvec4 words[kChunkWords];
};

half half_decision(Decisions decided, int number) {
    return unpack_pair(decided.words[number / kWordChannels][number % kWordChannels / 2])[number % 2];
}

float decision(Decisions decided, int number) { return float(half_decision(decided, number)); }

half2 of_both(Decisions decided[kPair], int number) {
    return to_half2(half_decision(decided[0], number), half_decision(decided[1], number));
}

// In tenths, as the network gives it.
half2 tap_of(Decisions decided[kPair], int number) {
    return clamp(of_both(decided, number), to_half(-10.0 * kMostTap), to_half(10.0 * kMostTap));
}

// 0 where history is not in doubt, as in a still picture.
half2 unrest_of(half2 doubt) { return saturate_half(to_half(1.0) + to_half(0.5) * doubt); }

// What history gains from its 3x3 filter, the wash and the far surface.
half2[3] history_change(Evidence evidence, Decisions decided[kPair]) {
    half2 shares[kFar];
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        shares[kLeft + 2 * axis] = tap_of(decided, kCurves + axis) - tap_of(decided, kSlopes + axis);
        shares[kRight + 2 * axis] = tap_of(decided, kCurves + axis) + tap_of(decided, kSlopes + axis);
    }
    shares[kTwist] = to_half(0.5) * tap_of(decided, kTwistTap);
    shares[kWash] = to_half(2.5) * clamp(of_both(decided, kWashShare), to_half(-4.0), to_half(4.0));
    // History that is not in doubt is not filtered, or a still picture would drift.
    half2 unrest = to_half(0.1) * unrest_of(of_both(decided, kDoubt));
    half2 far = saturate_half(to_half(0.15) + to_half(0.5) * of_both(decided, kFarShare));

    half2 change[3];
    [[unroll]] for (int channel = 0; channel < 3; ++channel) {
        half2 tenths = evidence.changes[0][channel] * shares[0];
        [[unroll]] for (int i = 1; i < kFar; ++i) {
            tenths += evidence.changes[i][channel] * shares[i];
        }
        change[channel] = tenths * unrest + evidence.changes[kFar][channel] * far;
    }
    return change;
}

// The 3x3 nearest samples under a Gaussian that is stretched along an edge.
struct Filtered {
    vec3 color, surprise;
    float weight;
    vec2 centre;  // from the nearest sample
};

Filtered filter_samples(Pixel pixel, Nearest nearest, Decisions decided, Exposure exposure) {
    float narrowness = exp2(clamp(1.5 + decision(decided, kNarrowness), -3.0, 4.0));
    vec2 stretch = vec2(decision(decided, kStretch), decision(decided, kStretch + 1));
    stretch *= narrowness * inversesqrt(1.0 + dot(stretch, stretch));
    vec3 x = (nearest.to_pixel.x - vec3(-1.0, 0.0, 1.0)) * geometry.pixels_per_sample.x;
    vec3 y = (nearest.to_pixel.y - vec3(-1.0, 0.0, 1.0)) * geometry.pixels_per_sample.y;
    vec3 across = (narrowness + stretch.x) * (x * x);
    vec3 down = (narrowness - stretch.x) * y;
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
        half2 share = halves_of(vec2(shares[1 + dy][1 + dx], shares[1 - dy][1 - dx]) * per_total);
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
    float gain = exp2(clamp(decision(decided, kGain), -8.0, 6.0));
    vec2 centre = vec2(columns.z - columns.x, dot(shares[2] - shares[0], vec3(1.0))) * per_total;
    return Filtered(color + vec3(rest, sum.w), vec3(own.rgb + sum.rgb), total * gain, centre);
}

// Sharpening may go as far as history is believed, and history that has moved rings. So it is believed only within the
// range of the samples. At rest it does not ring, and holds thin lines that the samples miss.
void leave_out_ringing(inout Resolved resolved, Nearest nearest, float unrest) {
    vec3 least = resolved.color;
    vec3 most = resolved.color;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        vec3 color = sample_color(nearest, i % 3 - 1, i / 3 - 1);
        least = min(least, color);
        most = max(most, color);
    }
    float rings = saturate(unrest / kRingingUnrest);
    resolved.least = max(resolved.least, least * rings);
    resolved.most = min(resolved.most, mix(vec3(1.0), most, rings));
}

struct Blended {
    Resolved resolved;
    float confidence;
};

Blended blend_pixel(ivec2 index, Nearest nearest, Decisions decided, vec3 warped, vec3 change, float confidence, Exposure exposure) {
    Pixel pixel = pixel_at(index);
    Filtered now = filter_samples(pixel, nearest, decided, exposure);
    float transfer = saturate(0.3 + 0.5 * decision(decided, kTransfer));
    vec3 target = saturate(now.color + transfer * (warped + now.surprise - now.color));

    float doubt = exp2(clamp(3.0 * decision(decided, kDoubt) - 4.0, -14.0, 14.0));
    float past_weight = kMostWeight * confidence * confidence;
    float kept = past_weight / (1.0 + 1.0 / kLongestMemory + past_weight * doubt);
    float reach = saturate(0.7 + 0.5 * decision(decided, kReach));
    reach *= reach;

    Resolved resolved;
    resolved.least = saturate(now.color - reach);
    resolved.most = saturate(now.color + reach);
    vec3 history = min(max(warped + change, resolved.least), resolved.most);
    resolved.keep = kept / (kept + now.weight);
    // Squares are close to linear light, in which the truth is an average.
    vec3 squared = target * target;
    resolved.color = sqrt(saturate(squared + (history * history - squared) * resolved.keep));
    if (kSharpen) {
        leave_out_ringing(resolved, nearest, float(unrest_of(to_half2(half_decision(decided, kDoubt))).x));
    }

    resolved.previous_place = pixel.place;
    resolved.trust = kept / (kept + 1.0);
    resolved.color_span = transform(pixel.position - nearest.to_pixel + now.centre, geometry.sample_to_span);
    resolved.past_alpha = kUpscaleAlpha ? texelFetch(alpha_image, texel_of(index), 0).x : 0.0;
    return Blended(resolved, sqrt(saturate((kept + now.weight) / kMostWeight)));
}
