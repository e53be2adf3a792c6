// The images that an upscaler needs, besides depth.

layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_motion;
layout(location = 2) out vec4 out_reactive;

// `clip` and `previous_clip` are the point's x, y and w in this frame and the last, without jitter.
void write_opaque(vec3 radiance, vec3 clip, vec3 previous_clip) {
    const float kLargestHalf = 65504.0;
    const float kSmallestW = 1e-6;  // A point that was behind the camera moves far out of the picture.
    vec2 in_ndc = previous_clip.xy / max(previous_clip.z, kSmallestW) - clip.xy / max(clip.z, kSmallestW);
    vec2 in_pixels = in_ndc * vec2(0.5 * frame.width, -0.5 * frame.height);
    out_color = vec4(clamp(radiance, 0.0, kLargestHalf), 1.0);
    out_motion = vec4(clamp(in_pixels, -kLargestHalf, kLargestHalf), 0.0, 0.0);
    out_reactive = vec4(0.0);
}
