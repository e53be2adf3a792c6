// Rasterises captured triangles against the scene's finished depth. A triangle claims the pixels where it has that
// depth, so whatever hid it or cut it out in the game's own pass does so here too.
//
// Edges are homogeneous, which needs no clipping: Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous
// Coordinates", 1997.

const uint kNumberBits = 22;
const float kWorstRank = 1022.0;  // of ten bits, and below an unclaimed pixel's
// Of a depth, for the rounding of the game's rasteriser and this one.
const float kRelativeDepthError = 2e-6;
// In pixels, for the rounding of positions.
const float kPositionError = 1e-3;
const float kHuge = 1e30;

// Functions of a pixel's offset from `origin`, which is kept near so that small triangles lose no precision.
struct Triangle {
    ivec2 origin;
    vec3 weights, weights_dx, weights_dy;  // each corner's barycentric coordinate / w
    vec3 edge_margins;                     // of weights, as the game's rasteriser snapped the corners
    float base_depth;
    vec3 depth_weights;
    vec2 depth_bounds;
    float depth_margin;
};

mat3x4 corners_of(uint object, uint triangle) {
    return mat3x4(vertex_of(object, triangle, 0), vertex_of(object, triangle, 1), vertex_of(object, triangle, 2));
}

// The first pixel whose centre may be covered, and the one past the last.
ivec4 bounds_of(mat3x4 corners, Projection projection) {
    vec2 least = vec2(kHuge), most = vec2(-kHuge);
    for (int index = 0; index < 3; ++index) {
        vec4 corner = corners[index], next = corners[(index + 1) % 3];
        if (corner.w > 0.0) {
            vec2 place = projection.center + projection.half_size * corner.xy / corner.w;
            least = min(least, place);
            most = max(most, place);
        }
        // An edge that passes the camera runs off to infinity.
        if ((corner.w > 0.0) != (next.w > 0.0)) {
            vec2 way = projection.half_size * mix(corner.xy, next.xy, corner.w / (corner.w - next.w));
            least = mix(least, vec2(-kHuge), lessThanEqual(way, vec2(0.0)));
            most = mix(most, vec2(kHuge), greaterThanEqual(way, vec2(0.0)));
        }
    }
    vec2 first = vec2(scene.xy), end = vec2(scene.xy + scene.zw);
    ivec4 bounds = ivec4(clamp(ceil(least - 0.5 - snap), first, end), clamp(floor(most + 0.5 + snap), first, end));
    return clamp(bounds, scene.xyxy, scene.xyxy + scene.zwzw);  // which holds for a NaN too
}

Triangle set_up(mat3x4 corners, Projection projection, ivec2 origin) {
    mat4x3 rows = transpose(corners);
    vec3 w = rows[3];
    vec2 shift = projection.center - (vec2(origin) + 0.5);
    vec3 x = rows[0] * projection.half_size.x + shift.x * w, y = rows[1] * projection.half_size.y + shift.y * w;
    vec3 z = rows[2] * projection.depth_range + projection.least_depth * w;
    float scale = 1.0 / dot(cross(x, y), w);

    Triangle triangle;
    triangle.origin = origin;
    triangle.weights = cross(x, y) * scale;
    triangle.weights_dx = cross(y, w) * scale;
    triangle.weights_dy = cross(w, x) * scale;
    float slack = snap + kPositionError;
    triangle.edge_margins = slack * (abs(triangle.weights_dx) + abs(triangle.weights_dy));

    // Counting from the farthest corner's depth keeps the weights' errors out of it.
    vec3 depths = z / w;
    triangle.base_depth = w.x > max(w.y, w.z) ? depths.x : (w.y > w.z ? depths.y : depths.z);
    triangle.depth_weights = z - triangle.base_depth * w;
    triangle.depth_bounds = min(w.x, min(w.y, w.z)) > 0.0
                                ? vec2(min(depths.x, min(depths.y, depths.z)), max(depths.x, max(depths.y, depths.z)))
                                : vec2(0.0, 1.0);
    float slope = abs(dot(triangle.weights_dx, triangle.depth_weights)) +
                  abs(dot(triangle.weights_dy, triangle.depth_weights));
    triangle.depth_margin = min(slack * slope, triangle.depth_bounds.y - triangle.depth_bounds.x) + depth_step;
    return triangle;
}

// Every test fails for a NaN, which is what a triangle without area comes to.
void claim(Triangle triangle, uint number, ivec2 pixel) {
    vec2 offset = vec2(pixel - triangle.origin);
    vec3 weights = triangle.weights + offset.x * triangle.weights_dx + offset.y * triangle.weights_dy;
    if (!all(greaterThan(weights, -triangle.edge_margins))) return;
    float depth = clamp(triangle.base_depth + dot(weights, triangle.depth_weights), triangle.depth_bounds.x,
                        triangle.depth_bounds.y);
    float miss = abs(texelFetch(depth_image, pixel, 0).r - depth) / (triangle.depth_margin + kRelativeDepthError * depth);
    if (!(miss <= 1.0 && miss >= 0.0)) return;
    vec3 outside = max(-weights, 0.0) / triangle.edge_margins;
    float rank = kWorstRank * 0.5 * (miss + max(outside.x, max(outside.y, outside.z)));
    imageAtomicMin(claim_image, pixel - scene.xy, uint(rank) << kNumberBits | number);
}
