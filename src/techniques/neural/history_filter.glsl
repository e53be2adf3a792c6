// Two ways to resample history. Every frame repeats it, so in motion its blur is most of the error.

// Display pixels from a texel's centre, summed over both axes. Within it history is copied, so that it can rest.
const float kRestingOffset = 1.0 / 256.0;

// Where a pixel was, held within the picture.
struct Footing {
    vec2 texel;    // the place of the centre before it
    vec2 between;  // how far beyond that
};

Footing footing_of(ivec2 index, Pixel pixel, vec2 motion) {
    vec2 within = clamp(motion, -vec2(index), vec2(geometry.display_size - 1 - index));
    vec2 between = fract(within);
    return Footing(previous_place_of(pixel.place, within - between), between);
}

// `offset` is in display pixels.
vec3 fetch_beside(sampler2D image, Footing footing, vec2 offset) {
    return fetch_at_place(image, previous_place_of(footing.texel, offset)).rgb;
}

// `later` is the weight of `after`.
vec3 fetch_four(sampler2D image, Footing footing, vec2 before, vec2 after, vec2 later) {
    vec2 earlier = 1.0 - later;
    return fetch_beside(image, footing, before) * (earlier.x * earlier.y) +
           fetch_beside(image, footing, vec2(after.x, before.y)) * (later.x * earlier.y) +
           fetch_beside(image, footing, vec2(before.x, after.y)) * (earlier.x * later.y) +
           fetch_beside(image, footing, after) * (later.x * later.y);
}

// The sharp kernel's weight for the texel before the footing's.
vec2 outer_tap(vec2 between) {
    return (1.0 - between) * (kSideTap + between * (grid.kernel_shape.x + grid.kernel_shape.y * (between - 0.5)));
}

// Generalised interpolation (Blu, Thevenaz and Unser, 1999): a smooth kernel, on coefficients from which its blur has
// been divided out. The kernel is positive, so four filtered fetches cover its 4x4 taps.
vec3 sharp_history(Footing footing) {
    vec2 first = outer_tap(footing.between);
    vec2 last = outer_tap(1.0 - footing.between);
    vec2 later = footing.between + first - last;  // so that the kernel shifts nothing
    // No branch, which would keep the pixel's fetches from starting together.
    vec2 nearest = step(0.5, footing.between);
    vec2 off_centre = abs(footing.between - nearest);
    bool rests = off_centre.x + off_centre.y < kRestingOffset;
    vec2 before = rests ? nearest : -first / (1.0 - later);
    vec2 after = rests ? nearest : 1.0 + last / later;
    return fetch_four(history_image, footing, before, after, later) +
           (fetch_four(boost_image, footing, before, after, later) - kNoBoost) * (rests ? 0.0 : 1.0 / kBoostScale);
}

// For alpha, which has no boost: Catmull-Rom without its corners.
vec3 fetch_cubic(sampler2D image, Footing footing) {
    vec2 arch = footing.between - footing.between * footing.between;
    vec2 first = -0.5 * arch * (1.0 - footing.between);
    vec2 last = -0.5 * arch * footing.between;
    vec2 middle = 1.0 - first - last;
    vec2 centre = (footing.between + first - 2.0 * last) / middle;
    first *= middle.yx;
    last *= middle.yx;
    return fetch_beside(image, footing, centre) * (1.0 - first.x - first.y - last.x - last.y) +
           fetch_beside(image, footing, vec2(-1.0, centre.y)) * first.x +
           fetch_beside(image, footing, vec2(2.0, centre.y)) * last.x +
           fetch_beside(image, footing, vec2(centre.x, -1.0)) * first.y +
           fetch_beside(image, footing, vec2(centre.x, 2.0)) * last.y;
}
