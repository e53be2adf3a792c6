#version 450
#extension GL_GOOGLE_include_directive : require

// The frame at half size, for matching: perceived colour, and its brightness in alpha.

#include "common.glsl"
#include "scene.glsl"

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(thumbnail_target);
    if (all(lessThan(texel, size))) {
        reads_frames_with_ui = ui_is_mismatched();
        vec3 color = perceived(current_scene(fetch_current((vec2(texel) + 0.5) * texel_span(size))), read_exposure());
        VNR_STORE(thumbnail_target, texel, vec4(color, dot(color, vec3(0.3, 0.5, 0.2))));
    }
}
