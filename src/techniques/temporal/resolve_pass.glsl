// The fragment form's second pass, at display size.

layout(location = 0) in vec4 position_and_place;

void main() {
    Exposure exposure = current_exposure();
    Pixel pixel = Pixel(position_and_place.xy, roundEven(position_and_place.xy), position_and_place.zw);
    vec2 uv = transform(pixel.nearest, geometry.sample_to_guide);
    vec4 guide[TEMPORAL_GUIDE_TEXELS];
    guide[0] = textureLod(guide_image, uv, 0.0);
    TEMPORAL_IF_SECOND_GUIDE(guide[1] = textureLod(second_guide_image, uv, 0.0);)
    finish_pixel(ivec2(0), pixel, resolve_pixel(pixel, guide, exposure), exposure);
}
