// Shared by camera_motion.cpp and the shaders.

const int kGroupWidth = 16;
const int kGroupHeight = 8;

struct Constants {
    vec4 row_x;  // Reprojection
    vec4 row_y;
    vec4 row_w;
    vec4 depth_transform;  // Region::uv_transform
    vec4 encoding;         // motion texel = motion in uv * xy + zw
    vec2 jitter;           // rectangle uv
    vec2 output_texel;     // one output pixel in rectangle uv
    ivec2 output_offset;
    ivec2 output_size;
};
VNR_CONSTANTS(Constants)

VNR_BINDINGS_BEGIN(kBindings)
VNR_SAMPLED(1, highp, depth_image, kHostDepth, kNearest)
VNR_TARGET(0, highp, motion_target, kHostOutput, rg16f)
VNR_BINDINGS_END
