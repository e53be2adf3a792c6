#version 450
#extension GL_GOOGLE_include_directive : require

#include "techniques/common/shared.h"
#include "interface.h"

#ifndef VNR_VERTEX
#include "techniques/common/camera_motion.glsl"

// Motion of more than a whole picture says no more than "from off screen", and could overflow a half.
const float kLongestMotionUv = 1.0;

vec4 shade(vec2 uv) {
    float depth = textureLod(depth_image, uv * constants.depth_transform.xy + constants.depth_transform.zw, 0.0).x;
    depth = clamp(depth, 0.0, 1.0);  // built so that NaN gives the lower bound
    vec2 motion = camera_motion(uv - constants.jitter, depth, constants.row_x, constants.row_y, constants.row_w);
    motion = clamp(motion, -kLongestMotionUv, kLongestMotionUv);
    return vec4(motion * constants.encoding.xy + constants.encoding.zw, 0.0, 0.0);
}
#endif

#include "techniques/common/per_pixel.glsl"
