#version 450
#extension GL_GOOGLE_include_directive : require

// The reactive mask as the FidelityFX API defines it: how far transparent drawing changed each pixel. Games have tuned
// its numbers and may use it elsewhere, so the library's own mask cannot stand in.

#include "techniques/common/shared.h"
#include "passes.h"
#include "techniques/common/ranges.glsl"

layout(push_constant) uniform Block { MaskConstants constants; };

float greatest(vec3 color) { return max(color.r, max(color.g, color.b)); }

vec3 compared_color(sampler2D image, ivec2 pixel) {
    vec3 color = texelFetch(image, pixel, 0).rgb;
    if (constants.tone_map != 0) {
        color /= 1.0 + max(greatest(color), 0.0);
    }
    if (constants.undo_tone_map != 0) {
        color /= max(1.0 - greatest(color), 1.0 / kLargestHalf);
    }
    return color;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, constants.size))) {
        vec3 change = abs(compared_color(second_image, pixel) - compared_color(first_image, pixel));
        float value = constants.scale * (constants.largest_channel != 0 ? greatest(change) : length(change));
        if (constants.has_threshold != 0) {
            value = value < constants.threshold ? 0.0 : constants.value_over_threshold;
        }
        imageStore(target, pixel, vec4(value, 0.0, 0.0, 0.0));
    }
}
