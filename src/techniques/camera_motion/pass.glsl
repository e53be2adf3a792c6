#version 450
#extension GL_GOOGLE_include_directive : require

#include "techniques/common/shared.h"
#include "interface.h"

#ifdef VNR_VERTEX

#include "techniques/common/full_screen.glsl"

layout(location = 0) out vec2 output_uv;

void main() { output_uv = place_full_screen_vertex(); }

#else

#include "techniques/common/camera_motion.glsl"

// Motion of more than a whole picture says no more than "from off screen", and could overflow a half.
const float kLongestMotionUv = 1.0;

vec4 encoded_motion(vec2 uv) {
    float depth = textureLod(depth_image, uv * constants.depth_transform.xy + constants.depth_transform.zw, 0.0).x;
    depth = depth > 0.0 ? min(depth, 1.0) : 0.0;  // NaN too
    vec2 motion = camera_motion(uv - constants.jitter, depth, constants.row_x, constants.row_y, constants.row_w);
    motion = clamp(motion, -kLongestMotionUv, kLongestMotionUv);
    return vec4(motion * constants.encoding.xy + constants.encoding.zw, 0.0, 0.0);
}

#ifdef VNR_FRAGMENT

layout(location = 0) in vec2 output_uv;

void main() { motion_target = encoded_motion(output_uv); }

#else

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, constants.output_size))) {
        vec2 uv = (vec2(pixel) + 0.5) * constants.output_texel;
        imageStore(motion_target, pixel + constants.output_offset, encoded_motion(uv));
    }
}

#endif
#endif
