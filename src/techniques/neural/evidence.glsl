// What the last pass sees of the samples and of warped history, and the features that it makes of them.

// The encoded contrast below which the features fade out.
const float kFaintContrast = 0.01;
// Display pixels: the range of the features that say where the nearest sample lies.
const float kFurthestSample = 2.0;

shared uvec2 shared_surprises_and_blue[NEURAL_SAMPLES(kRows, kSampleHalo)];
shared uint shared_red_and_green[NEURAL_SAMPLES(kRows, kSampleHalo)];

// A sample's surprise is its colour less history's just there.
void stage_sample(SampleWindow window, int number, Exposure exposure) {
    vec2 in_window = sample_in_window(window, number);
    vec2 span = span_of_sample(window, in_window);
    vec3 color = saturate(fetch_color(sample_image, span, exposure));
    vec3 surprise = color - fetch_at_place(history_image, transform(span, geometry.span_to_place)).rgb;
    shared_surprises_and_blue[slot_of_sample(in_window)] = pack_four(vec4(surprise, color.b));
    shared_red_and_green[slot_of_sample(in_window)] = packHalf2x16(color.rg);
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

vec3 sample_color(Nearest nearest, int x, int y) { return vec3(red_and_green(nearest, x, y), surprise_and_blue(nearest, x, y).w); }

// What the network may add to history, each by a share of its choosing. The first four are a neighbour less the pixel.
const int kLeft = 0;
const int kRight = 1;
const int kAbove = 2;
const int kBelow = 3;
const int kTwist = 4;  // one diagonal's neighbours less the other's
const int kWash = 5;   // the surprise round the pixel
const int kFar = 6;    // if the pixel shows the far surface
const int kChanges = 7;

// What a thread keeps of its pair while the layers run.
struct Evidence {
    vec3 warped[kPair];
    vec2 confidence;
    half2 changes[kChanges][3];  // red, green and blue
};

void set_change(inout Evidence evidence, int change, vec3 upper, vec3 lower) {
    [[unroll]] for (int channel = 0; channel < 3; ++channel) {
        evidence.changes[change][channel] = halves_of(vec2(upper[channel], lower[channel]));
    }
}

// All but the wash.
Evidence fetch_evidence(Pair pair) {
    ivec2 upper = pair.indices[0];
    ivec2 last = geometry.display_size - 1;
    ivec3 columns = ivec3(max(upper.x - 1, 0), upper.x, min(upper.x + 1, last.x));
    ivec4 rows = ivec4(max(upper.y - 1, 0), upper.y, pair.indices[1].y, min(upper.y + 2, last.y));
    vec3 left[4], middle[4], right[4];
    [[unroll]] for (int row = 0; row < 4; ++row) {
        left[row] = texelFetch(history_image, texel_of(ivec2(columns[0], rows[row])), 0).rgb;
        middle[row] = texelFetch(history_image, texel_of(ivec2(columns[1], rows[row])), 0).rgb;
        right[row] = texelFetch(history_image, texel_of(ivec2(columns[2], rows[row])), 0).rgb;
    }
    Evidence evidence;
    vec3 roots[kPair];
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        vec4 other = texelFetch(other_image, texel_of(pair.indices[row]), 0);
        roots[row] = other.rgb * (255.0 / kFarLevels) - 1.0;
        evidence.confidence[row] = other.a;
        evidence.warped[row] = middle[1 + row];
    }
    set_change(evidence, kLeft, left[1] - middle[1], left[2] - middle[2]);
    set_change(evidence, kRight, right[1] - middle[1], right[2] - middle[2]);
    set_change(evidence, kAbove, middle[0] - middle[1], middle[1] - middle[2]);
    set_change(evidence, kBelow, middle[2] - middle[1], middle[3] - middle[2]);
    set_change(evidence, kTwist, (right[2] - left[2]) - (right[0] - left[0]), (right[3] - left[3]) - (right[1] - left[1]));
    set_change(evidence, kFar, roots[0], roots[1]);
    [[unroll]] for (int channel = 0; channel < 3; ++channel) {
        evidence.changes[kFar][channel] *= abs(evidence.changes[kFar][channel]);
    }
    return evidence;
}

// The quadratic B-spline's weights for three samples in a line.
vec3 spline_at(float offset) {
    float before = 0.125 + offset * (0.5 * offset - 0.5);
    return vec3(before, 0.75 - offset * offset, before + offset);
}

// The pair's samples lie in the same three columns, and in four rows at most: the upper pixel's, and the lower's last.
half2[3] wash_round(Nearest upper, Nearest lower) {
    vec3 x = spline_at(upper.to_pixel.x);
    half4 across = to_half4(halves_of(x.xy), halves_of(x.zz));
    vec4 upper_y = vec4(spline_at(upper.to_pixel.y), 0.0);
    vec4 lower_y = vec4(spline_at(lower.to_pixel.y), 0.0);
    lower_y = lower.slot == upper.slot ? lower_y.xywz : lower_y.wxyz;

    half2 wash[3];
    [[unroll]] for (int row = 0; row < 4; ++row) {
        Nearest from = row < 3 ? upper : lower;
        int y = min(row - 1, 1);
        half4 line = surprise_and_blue(from, -1, y) * across.x + surprise_and_blue(from, 0, y) * across.y +
                     surprise_and_blue(from, 1, y) * across.z;
        half2 down = halves_of(vec2(upper_y[row], lower_y[row]));
        [[unroll]] for (int channel = 0; channel < 3; ++channel) {
            wash[channel] = row == 0 ? down * line[channel] : down * line[channel] + wash[channel];
        }
    }
    return wash;
}

// Four times the luma.
half2 brightness_of(half2 color[3]) { return color[0] + color[2] + to_half(2.0) * color[1]; }

// Differences in units of their own size, which the first pass has already told of.
uvec4[kPair] features_of(Pair pair, Nearest nearest[kPair], Evidence evidence) {
    vec2 surprise;
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        surprise[row] = 4.0 * luma_of(sample_color(nearest[row], 0, 0) - evidence.warped[row]);
    }
    half2 differences[5] = {halves_of(surprise), brightness_of(evidence.changes[kWash]), brightness_of(evidence.changes[kFar]),
                            brightness_of(evidence.changes[kLeft]) + brightness_of(evidence.changes[kRight]),
                            brightness_of(evidence.changes[kAbove]) + brightness_of(evidence.changes[kBelow])};
    // The last row of an odd picture stands in for the next, with its own neighbours.
    differences[4] = pair.indices[1].y > pair.indices[0].y ? differences[4] : differences[4].xx;

    half2 size = abs(differences[0]) + abs(differences[1]) + abs(differences[2]) + abs(differences[3]) + abs(differences[4]);
    half2 scale = halves_of(1.0 / (0.5 * vec2(size) + 4.0 * kFaintContrast));
    [[unroll]] for (int i = 0; i < 5; ++i) {
        differences[i] *= scale;
    }
    uvec4 features[kPair];
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        vec2 offset = clamp(nearest[row].to_pixel * geometry.pixels_per_sample, -kFurthestSample, kFurthestSample);
        features[row] = uvec4(pack_pair(to_half2(differences[0][row], differences[1][row])),
                              pack_pair(to_half2(differences[2][row], differences[3][row])),
                              pack_pair(to_half2(differences[4][row], halves_of(offset.xx).x)),
                              packHalf2x16(vec2(offset.y, evidence.confidence[row])));
    }
    return features;
}
