// The fragment form's second pass, at display size.

void main() {
    Exposure exposure = current_exposure();
    Pixel pixel = drawn_pixel();
    vec2 uv = transform(pixel.nearest, geometry.sample_to_guide);
    vec4 guide[TEMPORAL_GUIDE_TEXELS];
    guide[0] = textureLod(guide_image, uv, 0.0);
    TEMPORAL_IF_SECOND_GUIDE(guide[1] = textureLod(second_guide_image, uv, 0.0);)
    finish_pixel(ivec2(0), pixel, resolve_pixel(pixel, guide, exposure), exposure);
}
