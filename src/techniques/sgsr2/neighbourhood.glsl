// What the samples round a display pixel say of its colour.

#if defined(VNR_COMPUTE) || defined(SGSR2_THREE_PASSES)
// Luma and two colour differences, whose ranges bound a colour more tightly than those of R, G and B.
vec3 to_working_space(vec3 color) {
    float purple = 0.5 * (color.r + color.b);
    return vec3(color.g + purple, color.r - color.b, color.g - purple);
}
vec3 from_working_space(vec3 color) {
    float purple = color.x - color.z;
    return 0.5 * vec3(purple + color.y, color.x + color.z, purple - color.y);
}
const float kWorkingScale = 2.0;
#else
vec3 to_working_space(vec3 color) { return color; }
vec3 from_working_space(vec3 color) { return color; }
const float kWorkingScale = 1.0;
#endif

// The nearest sample, the four beside it, and the four at its corners.
const int kAllTaps = 9;
const ivec2 kTaps[kAllTaps] = {ivec2(0, 0),   ivec2(-1, 0), ivec2(1, 0),  ivec2(0, -1), ivec2(0, 1),
                               ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1), ivec2(1, 1)};
const int kCrossTaps = 5;

// Where a pixel looks, and through which two filters.
struct Lens {
    ivec2 texel;       // of the nearest sample
    vec2 from_sample;  // to the pixel, in render pixels
    float narrowness;  // of the window that estimates the colour: see narrowest_window
    float falloff;     // of the Gaussian that weighs the statistics, as exp(-falloff * distance²)
};

struct Neighbourhood {
    vec4 windowed;  // the weighted sum of colours, and of weights
    vec4 gaussian;  // the same
    vec3 squares;   // under the Gaussian
    vec3 least, most;
};

// Close to a quarter of Lanczos 2: zero at half of its reach, negative beyond, and zero from its reach on.
float window(float squared_share_of_reach) {
    float rest = saturate(1.0 - squared_share_of_reach);
    return rest * rest * rest * (rest - 0.75);
}

Neighbourhood tap(Lens lens, ivec2 offset) {
    vec3 color = to_working_space(texelFetch(samples_image, lens.texel + offset, 0).rgb);
    vec2 away = lens.from_sample - vec2(offset);
    float squared_distance = dot(away, away);
    vec4 gaussian = vec4(color, 1.0) * exp(-lens.falloff * squared_distance);
    float weight = window(squared_distance * (0.25 * lens.narrowness * lens.narrowness));
    return Neighbourhood(vec4(color, 1.0) * weight, gaussian, gaussian.rgb * color, color, color);
}

Neighbourhood merge(Neighbourhood a, Neighbourhood b) {
    return Neighbourhood(a.windowed + b.windowed, a.gaussian + b.gaussian, a.squares + b.squares, min(a.least, b.least),
                         max(a.most, b.most));
}

Neighbourhood survey(Lens lens, bool with_corners) {
    Neighbourhood all_taps = tap(lens, kTaps[0]);
    [[unroll]] for (int i = 1; i < kCrossTaps; ++i) { all_taps = merge(all_taps, tap(lens, kTaps[i])); }
    if (with_corners) {
        [[unroll]] for (int i = kCrossTaps; i < kAllTaps; ++i) {
            all_taps = merge(all_taps, tap(lens, kTaps[i]));
        }
    }
    return all_taps;
}
