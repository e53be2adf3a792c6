#version 450
#extension GL_GOOGLE_include_directive : require

// Halves a thumbnail. The filter is 1 3 3 1 on each axis, since what aliases cannot be matched.

#include "common.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(thumbnail_target);
    if (all(lessThan(texel, size))) {
        vec4 taps = ((vec2(texel) + 0.5).xyxy + vec4(-0.375, -0.375, 0.375, 0.375)) / vec2(size).xyxy;
        vec4 sum = textureLod(finer_image, taps.xy, 0.0) + textureLod(finer_image, taps.zy, 0.0) +
                   textureLod(finer_image, taps.xw, 0.0) + textureLod(finer_image, taps.zw, 0.0);
        VNR_STORE(thumbnail_target, texel, 0.25 * sum);
    }
}
