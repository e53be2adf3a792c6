#version 450
// The layer's two passes round an upscale. Its parameters are written at submission, when the camera is known.

layout(local_size_x = 16, local_size_y = 8) in;  // as in own_passes.cpp

// As in own_passes.hpp. Pixels are the game's; the images written here begin at the scene's corner.
layout(binding = 0) uniform Parameters {
    mat4 to_last_frame;  // from (x, y, depth, 1)
    ivec4 scene;         // x, y, width, height
    ivec2 output_size;
    vec2 jitter;
    vec2 pixels_per_velocity;  // zero without a velocity target
    float attached_depth;
    float mask_strength;  // negative without a mask
    bool is_cut;
    bool is_depth_reversed;
    bool is_zero_velocity_the_cameras;
    bool repeats_last;  // the result stays as the last frame left it
};
layout(binding = 1) uniform sampler2D color_image;
layout(binding = 2) uniform sampler2D depth_image;
layout(binding = 3) uniform sampler2D velocity_image;

#ifndef OUTPUT_FORMAT
layout(binding = 4, rg16f) uniform writeonly image2D motion_image;
layout(binding = 5, r32f) uniform writeonly image2D nearness_image;
layout(binding = 6, r16f) uniform image2D mask_image;

// The upscale was recorded before a cut could be known. A place outside the picture has no history either.
const vec2 kOutside = vec2(-16000.0);

vec2 motion_at(ivec2 pixel, float depth, float nearness) {
    if (is_cut) return kOutside;
    if (pixels_per_velocity != vec2(0.0)) {
        vec2 velocity = texelFetch(velocity_image, pixel, 0).xy;
        if (velocity != vec2(0.0) || !is_zero_velocity_the_cameras) return velocity * pixels_per_velocity;
    }
    if (1.0 - nearness < attached_depth) return vec2(0.0);
    vec2 center = vec2(pixel) + 0.5;
    vec4 last = to_last_frame * vec4(center, depth, 1.0);
    return last.w > 0.0 ? clamp(last.xy / last.w - center, kOutside, -kOutside) : kOutside;
}

// Writes the upscaler's inputs: motion in pixels, reversed depth, and the mask at its strength.
void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(place, scene.zw))) return;
    float depth = texelFetch(depth_image, scene.xy + place, 0).r;
    float nearness = is_depth_reversed ? depth : 1.0 - depth;
    imageStore(motion_image, place, vec4(motion_at(scene.xy + place, depth, nearness), 0.0, 0.0));
    imageStore(nearness_image, place, vec4(nearness));
    if (mask_strength >= 0.0) imageStore(mask_image, place, min(imageLoad(mask_image, place) * mask_strength, 1.0));
}

#else
layout(binding = 7, OUTPUT_FORMAT) uniform readonly image2D output_image;
layout(binding = 8, OUTPUT_FORMAT) uniform writeonly image2D result_image;  // may be the same

// Gives the output the game's alpha: exactly, or filtered as a stretch would have done without jitter.
void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (repeats_last || any(greaterThanEqual(place, output_size))) return;
    vec2 size = vec2(scene.zw);
    vec2 jittered = (vec2(place) + 0.5) * size / vec2(output_size) + jitter;
    vec2 position = vec2(scene.xy) + clamp(jittered, vec2(0.5), size - 0.5);
    float alpha = output_size == scene.zw ? texelFetch(color_image, scene.xy + place, 0).a
                                          : textureLod(color_image, position / vec2(textureSize(color_image, 0)), 0.0).a;
    imageStore(result_image, place, vec4(imageLoad(output_image, place).rgb, alpha));
}
#endif
