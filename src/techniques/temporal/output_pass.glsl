#version 450
#extension GL_GOOGLE_include_directive : require

// The off-screen forms' last pass: decodes this frame's history to the output, and sharpens on the way.

#define TEMPORAL_OUTPUT_PASS
#include "techniques/temporal/shared_pass.glsl"

#include "techniques/common/output.glsl"
#include "techniques/temporal/encoding.glsl"
#include "techniques/temporal/sharpening.glsl"

// History's last step holds all HDR colour from about 1000 knees up. It stands for the least of that, not infinity.
const float kBrightestHistory = 1022.5 / 1023.0;

vec3 fetch_resolved(ivec2 pixel) { return texelFetch(resolved_image, pixel + geometry.history_offset, 0).rgb; }

// History is rotated as the output is, and `pixel` counts within both.
void show(ivec2 pixel, Exposure exposure) {
    vec4 color_and_trust = texelFetch(resolved_image, pixel + geometry.history_offset, 0);
    vec3 color = color_and_trust.rgb;
    if (kSharpen) {
        ivec2 before = max(pixel - 1, 0);
        ivec2 after = min(pixel + 1, swap_if_turned(geometry.display_size) - 1);
        Cross cross = Cross(fetch_resolved(ivec2(before.x, pixel.y)), fetch_resolved(ivec2(after.x, pixel.y)),
                            fetch_resolved(ivec2(pixel.x, before.y)), fetch_resolved(ivec2(pixel.x, after.y)));
        color = sharpen_encoded(color, color, cross, color_and_trust.a);
    }
    float alpha = kUpscaleAlpha ? texelFetch(alpha_image, pixel + geometry.history_offset, 0).x : 1.0;
    color = kToneMapped ? color : min(color, kBrightestHistory);
    write_output(pixel + geometry.output_offset, decode(color, exposure), alpha);
}

#ifdef VNR_FRAGMENT

void main() { show(ivec2(gl_FragCoord.xy) - geometry.output_offset, current_exposure()); }

#else

layout(local_size_x = kTileWidth, local_size_y = kTileHeight) in;

void main() {
    Exposure exposure = current_exposure();
    ivec2 first = ivec2(gl_WorkGroupID.xy) * ivec2(kTileWidth, kTileHeight * kPixelsPerThread);
    for (int row = 0; row < kPixelsPerThread; ++row) {
        ivec2 pixel = first + ivec2(gl_LocalInvocationID.xy) + ivec2(0, row * kTileHeight);
        if (all(lessThan(pixel, geometry.display_size))) {
            show(rotated_pixel(pixel, geometry.display_size), exposure);
        }
    }
}

#endif
