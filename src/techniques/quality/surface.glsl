// Which surface a sample belongs to, from the depth of itself and its four neighbours.

// How much closer a neighbour must be to lend its motion. On one slanted surface, each sample's own is more exact.
const float kInFront = 1.02;

struct Surface {
    vec2 motion;
    float level;  // of the closest of the five
};

Surface find_surface(vec2 span, vec2 place) {
    vec4 before = gather_block(depth_image, saturate(span - geometry.half_sample), geometry.span_to_depth, 0);
    vec4 after = gather_block(depth_image, saturate(span + geometry.half_sample), geometry.span_to_depth, 0);
    float own = closeness_of(before.y);
    vec2 left_and_above = closeness_of(before.xz);
    vec2 right_and_below = closeness_of(after.zx);

    vec2 on_each_axis = max(left_and_above, right_and_below);
    float neighbour = max(on_each_axis.x, on_each_axis.y);
    bool borrows = neighbour > own * kInFront;
    vec2 sides = mix(-geometry.half_sample, geometry.half_sample, greaterThan(right_and_below, left_and_above));
    vec2 half_step = on_each_axis.x > on_each_axis.y ? vec2(sides.x, 0.0) : vec2(0.0, sides.y);

    float closeness = borrows ? neighbour : own;
    vec2 motion = surface_motion(span + half_step * (borrows ? 2.0 : 0.0), closeness_of(closeness), place);
    return Surface(motion, level_of(log2(max(own, neighbour))));
}
