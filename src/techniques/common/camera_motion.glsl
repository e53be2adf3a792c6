// The least distance, as a share of the present one, at which a surface counts as having been in front of the camera.
// Dividing by no less sends whatever was behind it off the screen.
const float kLeastDistanceRatio = 1e-4;

// Previous minus current position, in rectangle uv, of the still surface at an unjittered uv and device depth.
// The rows are those of Reprojection in core/frame.hpp.
vec2 camera_motion(vec2 uv, float depth, vec4 row_x, vec4 row_y, vec4 row_w) {
    vec4 point = vec4(uv, depth, 1.0);
    return vec2(dot(row_x, point), dot(row_y, point)) / max(dot(row_w, point), kLeastDistanceRatio) - uv;
}
