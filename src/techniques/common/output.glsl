// The one way in which a picture reaches the host's output, `output_target`. VNR_STORE_OUTPUT runs the host's hook.

// `pixel` counts from the output image's corner. `alpha` is used only where alpha is upscaled.
void write_output(ivec2 pixel, vec3 color, float alpha) {
    VNR_STORE_OUTPUT(output_target, pixel, vec4(color, kUpscaleAlpha ? alpha : 1.0));
}
