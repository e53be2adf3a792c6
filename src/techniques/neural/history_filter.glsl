// History's filter has six taps on each axis, the middle two in one bilinear fetch. Of the 25 fetches it makes the 13
// that matter, or just the five of the inner cross.

const int kMiddleTap = 2;

struct Taps {
    vec2 places[5];  // each axis on its own
    vec2 shares[5];
};

Taps taps_for(vec2 place, vec2 motion) {
    vec2 between = fract(motion);
    vec2 arch = between - between * between;
    vec2 skew = arch * (between - 0.5);
    Taps taps;
    taps.shares[0] = arch * grid.taps.z + skew * grid.taps.w;
    taps.shares[1] = arch * grid.taps.x + skew * grid.taps.y;
    taps.shares[3] = arch * grid.taps.x - skew * grid.taps.y;
    taps.shares[4] = arch * grid.taps.z - skew * grid.taps.w;
    taps.shares[kMiddleTap] = 1.0 - arch * (2.0 * (grid.taps.x + grid.taps.z));

    // The middle fetch lies where the filter as a whole shifts nothing.
    vec2 moment = 3.0 * taps.shares[4] + 2.0 * taps.shares[3] - taps.shares[1] - 2.0 * taps.shares[0];
    vec2 pixels[5] = {vec2(-2.0), vec2(-1.0), (between - moment) / taps.shares[kMiddleTap], vec2(2.0), vec2(3.0)};
    vec2 origin = previous_place_of(place, motion - between);
    [[unroll]] for (int i = 0; i < 5; ++i) {
        taps.places[i] = origin + pixels[i] * geometry.places_per_pixel;
    }
    return taps;
}

vec3 fetch_tap(sampler2D image, Taps taps, int x, int y) {
    return fetch_at_place(image, vec2(taps.places[x].x, taps.places[y].y)).rgb;
}

// The weighted colour, and its weight.
vec4 weighted_tap(sampler2D image, Taps taps, int x, int y) {
    return vec4(fetch_tap(image, taps, x, y), 1.0) * (taps.shares[x].x * taps.shares[y].y);
}

// Taps count from 0 to 4, and `ring` is 1 or 2.
vec4 weighted_arms(sampler2D image, Taps taps, int ring) {
    return weighted_tap(image, taps, kMiddleTap - ring, kMiddleTap) + weighted_tap(image, taps, kMiddleTap + ring, kMiddleTap) +
           weighted_tap(image, taps, kMiddleTap, kMiddleTap - ring) + weighted_tap(image, taps, kMiddleTap, kMiddleTap + ring);
}

vec3 filter_cross(sampler2D image, Taps taps, out vec3 middle) {
    middle = fetch_tap(image, taps, kMiddleTap, kMiddleTap);
    vec4 arms = weighted_arms(image, taps, 1);
    return arms.rgb + middle * (1.0 - arms.a);
}

// What the other eight fetches add to the cross.
vec3 filter_rest(sampler2D image, Taps taps, vec3 middle) {
    vec4 rest = weighted_arms(image, taps, 2) + weighted_tap(image, taps, 1, 1) + weighted_tap(image, taps, 3, 1) +
                weighted_tap(image, taps, 1, 3) + weighted_tap(image, taps, 3, 3);
    return rest.rgb - middle * rest.a;
}
