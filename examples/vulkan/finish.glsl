// The game's output hook: Vernier's last pass calls it for every pixel, after it has written the history.

layout(push_constant) uniform Finish {
    float exposure;
    uint frame_index;
} finish;

// -0.5 to 0.5, and different on each frame: the R2 low-discrepancy sequence, along both axes and time.
float dither_noise(ivec2 pixel) {
    return fract(dot(vec3(pixel, finish.frame_index % 64u), vec3(0.7548777, 0.5698403, 0.6180340))) - 0.5;
}

vec4 vnr_output_hook(vec4 color, ivec2 pixel) {
    vec3 exposed = color.rgb * finish.exposure;
    vec3 shown = pow(exposed / (1.0 + exposed), vec3(1.0 / 2.2));
    return vec4(shown + dither_noise(pixel) / 255.0, color.a);
}
