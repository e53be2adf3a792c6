// main() of every stage, for a pass with a PixelGrid `constants.grid`, an `output_target`, and outside the vertex stage
// a function `vec4 shade(vec2 position)`.

#include "techniques/common/rotation.glsl"

vec2 position_of(vec2 uv) { return uv * constants.grid.transform.xy + constants.grid.transform.zw; }

#if defined(VNR_VERTEX)

#include "techniques/common/full_screen.glsl"

layout(location = 0) out vec2 position;

void main() { position = position_of(upright_uv(place_full_screen_vertex())); }

#elif defined(VNR_FRAGMENT)

layout(location = 0) in vec2 position;

void main() { VNR_STORE_OUTPUT(output_target, ivec2(gl_FragCoord.xy), shade(position)); }

#else

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

void main() {
    ivec2 first = ivec2(gl_WorkGroupID.xy) * ivec2(kGroupWidth, kGroupHeight * kRowsPerThread);
    for (int row = 0; row < kRowsPerThread; ++row) {
        ivec2 pixel = first + ivec2(gl_LocalInvocationID.xy) + ivec2(0, row * kGroupHeight);
        if (all(lessThan(pixel, constants.grid.rectangle.zw))) {
            vec2 uv = (vec2(pixel) + 0.5) * constants.grid.texel;
            ivec2 texel = rotated_pixel(pixel, constants.grid.rectangle.zw) + constants.grid.rectangle.xy;
            VNR_STORE_OUTPUT(output_target, texel, shade(position_of(uv)));
        }
    }
}

#endif
