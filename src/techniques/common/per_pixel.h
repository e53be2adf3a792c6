// For a pass that works out each pixel of the host's output on its own. Shared by C++ and per_pixel.glsl.

const int kGroupWidth = 16;
const int kGroupHeight = 8;
// A thread with one pixel has so little to do that a large GPU cannot launch groups fast enough.
const int kRowsPerThread = 4;

struct PixelGrid {
    vec4 transform;   // what the shader is given for a pixel: its uv in the output rectangle * xy + zw
    ivec4 rectangle;  // offset, size
    vec2 texel;       // one pixel in uv
};

#ifdef __cplusplus
constexpr ivec4 rectangle_of(const Region& region) {
    const ivec2 offset = to_ivec2(region.offset);
    const ivec2 size = to_ivec2(region.size);
    return {offset.x, offset.y, size.x, size.y};
}

inline PixelGrid pixel_grid(const Region& output, vec4 transform) {
    return {transform, rectangle_of(output), splat(1.0F) / to_vec2(output.size)};
}

constexpr std::array<Pass, 2> per_pixel_passes(const char* name, const Shader& vertex, const Shader& fragment,
                                               const Shader& compute, std::span<const Binding> bindings) {
    return {{{.name = name,
              .stage = VNR_STAGE_FRAGMENT,
              .vertex_shader = &vertex,
              .shader = &fragment,
              .bindings = bindings},
             {.name = name,
              .stage = VNR_STAGE_COMPUTE,
              .shader = &compute,
              .bindings = bindings,
              .group_size = {kGroupWidth, kGroupHeight},
              .rows_per_invocation = kRowsPerThread}}};
}
#endif
