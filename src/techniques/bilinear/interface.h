// Shared by bilinear.cpp and the shaders.

const int kGroupWidth = 16;
const int kGroupHeight = 8;

struct Constants {
    vec4 color_transform;  // colour image uv = output rectangle uv * xy + zw, with the jitter taken out
    vec4 color_bounds;     // Region::uv_bounds
    vec2 output_texel;     // one output pixel in rectangle uv
    ivec2 output_offset;
    ivec2 output_size;
};
VNR_CONSTANTS(Constants)

VNR_BINDINGS_BEGIN(kBindings)
VNR_SAMPLED(1, mediump, color_image, kHostColor, kLinear)
VNR_OUTPUT(0, mediump, output_target)
VNR_BINDINGS_END
