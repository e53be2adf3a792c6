// History's filter: a bilinear fetch, and lobes on the texels beyond it in each direction. `between` is how far the
// place lies past a texel's centre, 0 to 1. On a centre the lobes have no weight.

struct Arms {
    half3 left, right, above, below;
};

// `ring` is 1 for the texels next to the bilinear fetch's own, and 2 for those after them.
Arms fetch_arms(VNR_MEDIUMP sampler2D image, vec2 place, vec2 between, float ring) {
    vec2 before = place + (-ring - between) * geometry.places_per_pixel;
    vec2 after = before + (2.0 * ring + 1.0) * geometry.places_per_pixel;
    return Arms(fetch_history(image, vec2(before.x, place.y)), fetch_history(image, vec2(after.x, place.y)),
                fetch_history(image, vec2(place.x, before.y)), fetch_history(image, vec2(place.x, after.y)));
}

// What lobes of this depth add to `middle`. `skew` is how much deeper the nearer one is.
half3 lobes(half3 middle, Arms arms, vec2 between, float lobe, float skew) {
    vec2 depth = (between - between * between) * lobe;
    vec2 difference = depth * (between * skew - 0.5 * skew);
    half2 before = to_half2(depth - difference);
    half2 after = to_half2(depth + difference);
    half3 sum = arms.left * before.x + arms.right * after.x + arms.above * before.y + arms.below * after.y;
    return middle * to_half(2.0 * (depth.x + depth.y)) - sum;
}

half3 fetch_cubic(VNR_MEDIUMP sampler2D image, vec2 place, vec2 between, float lobe) {
    half3 middle = fetch_history(image, place);
    return middle + lobes(middle, fetch_arms(image, place, between, 1.0), between, lobe, weights.lobe_skew);
}

float fetch_cubic_alpha(vec2 place, vec2 between, float lobe) {
    return trusted_alpha(fetch_cubic(alpha_image, place, between, lobe).x, alpha_image, place);
}
