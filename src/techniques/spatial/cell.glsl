// Analyses a cell from the green of twelve texels: its own four, and the two beyond each side.

const float kDarkest = 1e-9;
// These are shares of the cell's level.
const float kFaintestEdge = 0.16;  // a weaker one has little direction
const float kContrastKnee = 4.0;   // the strength of an edge whose contrast is a half
const float kLeastSlope = 0.06;    // below it, steps uphill shorten
const float kHdrHeadroom = 0.1;    // how much brighter than a flat cell its neighbours may count

// A polynomial is (1, u, v, u v), where u and v run from -0.5 to 0.5 across the cell.
struct Cell {
    vec4 bilinear;    // green, as a polynomial
    vec4 correction;  // what to add to it
    vec2 range;       // the least and the most green of the four texels
    vec3 hue;         // their mean colour, over its brightest channel
    float damping;    // a squared slope
    vec2 to_green;    // the scale and offset from the units of the polynomials and the range
};

// Four texels that the cell's two mirrors exchange, split by how each part behaves in those mirrors. Weights for the
// parts are a quarter as many as for texels, and a flipped picture gives the flipped result.
struct Quartet {
    half sum;
    half x;
    half y;
    half twist;
};

// All in textureGather's order.
struct Greens {
    vec4 inner;
    vec4 beside;
    vec4 over;
};

#ifdef VNR_PLAIN_FETCH

vec4 fetch_greens(ivec2 low, ivec2 high) {
    return vec4(fetch_texel(ivec2(low.x, high.y)).g, fetch_texel(high).g, fetch_texel(ivec2(high.x, low.y)).g,
                fetch_texel(low).g);
}

Greens greens_of(vec2 cell, vec2 middle_uv) {
    ivec2 first = ivec2(cell);
    return Greens(fetch_greens(first, first + 1), fetch_greens(first + ivec2(-1, 0), first + ivec2(2, 1)),
                  fetch_greens(first + ivec2(0, -1), first + ivec2(1, 2)));
}

#else

// The outer half of each neighbouring cell. At the picture's edge the cell is its own neighbour, so the edge repeats.
// The order of the fetches decides the count on an Adreno.
Greens greens_of(vec2 cell, vec2 middle_uv) {
    vec2 scaled = cell * constants.position_to_color.xy;
    vec2 before = max(scaled + constants.neighbour_offsets.xy, constants.gather_bounds.xy);
    vec2 after = min(scaled + constants.neighbour_offsets.zw, constants.gather_bounds.zw);
    vec4 left = textureGather(color_image, vec2(before.x, middle_uv.y), 1);
    vec4 inner = textureGather(color_image, middle_uv, 1);
    vec4 above = textureGather(color_image, vec2(middle_uv.x, before.y), 1);
    vec4 right = textureGather(color_image, vec2(after.x, middle_uv.y), 1);
    vec4 below = textureGather(color_image, vec2(middle_uv.x, after.y), 1);
    return Greens(inner, vec4(left.x, right.yz, left.w), vec4(below.xy, above.zw));
}

#endif

Quartet mirror_parts(vec4 greens, float unit) {
    half4 texels = to_half4(kToneMapped ? greens : saturate(greens * (1.0 / unit)));
    half2 sums = texels.xw + texels.yz;
    half2 steps = texels.yz - texels.xw;
    return Quartet(sums.x + sums.y, steps.x + steps.y, sums.x - sums.y, steps.x - steps.y);
}

// What the correction is a weighted sum of.
struct Features {
    half3 xs;              // slopes: the inner one, that of the texels in line with it, and that of those alongside
    half3 ys;
    half2 twists;          // inner and outer
    half bend;             // how much brighter the outer texels are than the inner
    half bend_difference;  // and those beside than those over and under
};

Features features_of(Quartet inner, Quartet beside, Quartet over) {
    return Features(to_half3(inner.x, beside.x, over.x), to_half3(inner.y, over.y, beside.y),
                    to_half2(inner.twist, beside.twist + over.twist),
                    beside.sum + over.sum - to_half(2.0) * inner.sum, beside.sum - over.sum);
}

// What those weights depend on. All fade to 0 on flat colour.
struct Edge {
    half upright;     // positive for a vertical edge or line, negative for a horizontal one
    half diagonal;    // the same for the two diagonals
    half contrast;    // 0 to 1, against the level
    half steep_bend;  // the bend, where the cell is steeper than its neighbours: it says where in the cell an edge lies
};

float squared(float value) { return value * value; }

// In 32 bits, as the square of a faint slope is too small for a half.
Edge edge_of(Features features, float level) {
    vec2 inner = vec2(features.xs.x, features.ys.x);
    vec2 outer = vec2(features.xs.y, features.ys.y);
    vec2 gradient = inner + constants.weights.outer_slope_in_gradient * outer;
    vec2 steepness = inner * (inner + constants.weights.outer_slope_in_steepness * outer);
    float ridge = constants.weights.bends_in_ridge.x * features.bend;
    float upright_ridge = constants.weights.bends_in_ridge.y * features.bend_difference;
    float diagonal_ridge = dot(constants.weights.twists_in_ridge, vec2(features.twists));

    float energy = squared(gradient.x) + squared(gradient.y) + squared(ridge) + squared(upright_ridge) +
                   squared(diagonal_ridge);
    float per_energy = 1.0 / (energy + squared(kFaintestEdge) * squared(level));
    return Edge(to_half((squared(gradient.x) - squared(gradient.y) + ridge * upright_ridge) * per_energy),
                to_half((gradient.x * gradient.y + ridge * diagonal_ridge) * per_energy),
                to_half(energy / (energy + squared(kContrastKnee) * squared(level))),
                to_half(dot(steepness, vec2(ridge + upright_ridge, ridge - upright_ridge)) * per_energy));
}

#define weight(name) to_half(constants.weights.name)
#define weights(name) to_half2(constants.weights.name)

half4 correction_of(Features features, Edge edge, half level) {
    // Darkening is the one term that a negative picture does not negate. The eye sees errors in the dark more.
    half middle = weight(middle) * features.bend +
                  weight(middle_by_steepness) * edge.steep_bend +
                  edge.contrast * (weight(middle_by_contrast) * features.bend - weight(darkening) * level) +
                  edge.upright * (weight(middle_by_upright) * features.bend_difference) +
                  edge.diagonal * (weight(middle_by_diagonal) * features.twists.x);

    half2 own = weights(slope) + edge.contrast * weights(slope_by_contrast);
    half2 other = edge.diagonal * weights(slope_by_diagonal);
    half per_u = weight(slope_alongside) * features.xs.z + dot(other, features.ys.xz) +
                 dot(own + edge.upright * weights(slope_by_upright), features.xs.xy);
    half per_v = weight(slope_alongside) * features.ys.z + dot(other, features.xs.xz) +
                 dot(own - edge.upright * weights(slope_by_upright), features.ys.xy);

    half per_uv = (weight(twist) + edge.contrast * weight(twist_by_contrast)) * features.twists.x +
                  edge.diagonal * (weight(twist_by_diagonal) * features.bend);
    return to_half4(middle, per_u, per_v, per_uv);
}

Cell analyse_cell(vec2 cell) {
    vec2 middle_uv = uv_of(cell + 0.5);
    vec3 mean = textureLod(color_image, middle_uv, 0.0).rgb;
    Greens greens = greens_of(cell, middle_uv);
    // The brightest channel, so that noise in the green of a red or blue surface is not taken for edges.
    float level = max(max(mean.r, mean.g), max(mean.b, kDarkest));
    vec2 least = min(greens.inner.xy, greens.inner.zw);
    vec2 most = max(greens.inner.xy, greens.inner.zw);
    vec2 range = vec2(min(least.x, least.y), max(most.x, most.y));

    // HDR green is cut off at one unit, so that a highlight nearby does not swamp the cell, and halves hold any light.
    float unit = kToneMapped ? 1.0 : 2.0 * range.y - range.x + kHdrHeadroom * level;
    float level_in_units = level / unit;

    Quartet inner = mirror_parts(greens.inner, unit);
    Features features = features_of(inner, mirror_parts(greens.beside, unit), mirror_parts(greens.over, unit));
    half4 correction = correction_of(features, edge_of(features, level_in_units), to_half(level_in_units));

    return Cell(vec4(inner.sum, inner.x, inner.y, inner.twist) * vec4(0.25, 0.5, 0.5, 1.0) * unit,
                vec4(correction) * unit, range, mean * (1.0 / level),
                squared(kLeastSlope) * squared(level), vec2(1.0, 0.0));
}
