#version 450
// A user's temporal upscaler, as a draw or with COMPUTE as a dispatch. With BLEND it keeps the mean of the frames since
// a reset; without, it shows that mean.

layout(binding = 0) uniform Constants {
    ivec4 output_rectangle;  // offset, size
    vec2 render_size;
    float new_share;
};
layout(binding = 1) uniform sampler2D source_image;

#ifdef BLEND
layout(binding = 2) uniform sampler2D previous_image;
#define FORMAT rgba32f
#else
#define FORMAT rgba16f
#endif

#ifdef COMPUTE
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 16, FORMAT) writeonly uniform image2D target;
#define PIXEL ivec2(gl_GlobalInvocationID.xy)
#define STORE(offset, value) imageStore(target, PIXEL + (offset), value)
#else
layout(location = 0) out vec4 target;
#define PIXEL ivec2(gl_FragCoord.xy)
#define STORE(offset, value) target = (value)
#endif

void main() {
#ifdef BLEND
    vec4 color = texelFetch(source_image, PIXEL, 0);
    STORE(0, new_share == 1.0 ? color : mix(texelFetch(previous_image, PIXEL, 0), color, new_share));
#else
    ivec2 texel = PIXEL * ivec2(render_size) / output_rectangle.zw;
    STORE(output_rectangle.xy, texelFetch(source_image, texel, 0));
#endif
}
