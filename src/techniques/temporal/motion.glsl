// Motion, always in display pixels, previous minus current. With a still camera it is zero, and nothing is fetched.

#include "techniques/common/camera_motion.glsl"

// A device depth that grows towards the camera, and back again.
#define nearness_of(depth) (kReversedDepth ? (depth) : -(depth))

// Of the surface that has its motion texel at `span` and this device depth, if it lay at `place`.
vec2 surface_motion(vec2 span, float depth, vec2 place) {
    if (kStillCamera) {
        return vec2(0.0);
    }
    vec2 object = kMotionImage ? fetch_span(motion_image, span, geometry.span_to_motion).xy : vec2(0.0);
    vec2 camera = camera_motion(place, depth, geometry.row_x, geometry.row_y, geometry.row_w);
    bool from_camera = kCameraMotion && (!kMotionImage || object.x >= geometry.motion_sentinel);
    return from_camera ? camera * geometry.pixels_per_place : transform(object, geometry.motion_decoding);
}

// The nearest surface of a 2x2 block lends its motion, so that an edge moves with the object in front.
vec2 dilated_motion(vec2 block, vec2 place) {
    if (kStillCamera) {
        return vec2(0.0);
    }
    vec4 depths = gather_block(depth_image, block, geometry.span_to_depth, 0);
    vec4 nearness = nearness_of(depths);
    vec2 right_and_below = max(nearness.yx, nearness.zy);
    vec2 left_and_above = max(nearness.xz, nearness.ww);
    vec2 corner = mix(-geometry.half_sample, geometry.half_sample, greaterThan(right_and_below, left_and_above));
    float nearest = max(right_and_below.x, left_and_above.x);
    return surface_motion(block + corner, nearness_of(nearest), place);
}

vec2 previous_place_of(vec2 place, vec2 motion) {
    return kStillCamera ? place : place + motion * geometry.places_per_pixel;
}

// Whether history exists there. False for NaN, and after a reset, which never counts as a still camera.
bool was_on_screen(vec2 previous_place) {
    return kStillCamera || all(lessThanEqual(abs(previous_place - 0.5), 0.5 + geometry.on_screen_margin));
}
