#version 450
// Scale2x, also known as EPX (Eric Johnston; Andrea Mazzoleni). Each texel becomes four quarters. A quarter takes the
// colour of the two neighbours that it touches, if they agree and the texel is on a diagonal edge between them.

layout(binding = 0) uniform Constants { ivec4 color_rectangle; };  // offset, size
layout(binding = 1) uniform sampler2D color_image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 output_target;

vec3 color_at(ivec2 texel) {
    return texelFetch(color_image, color_rectangle.xy + clamp(texel, ivec2(0), color_rectangle.zw - 1), 0).rgb;
}

void main() {
    vec2 position = uv * vec2(color_rectangle.zw);
    ivec2 texel = ivec2(position);
    ivec2 toward = ivec2(step(0.5, fract(position))) * 2 - 1;  // the quarter's corner
    ivec2 across = ivec2(toward.x, 0);
    ivec2 along = ivec2(0, toward.y);

    vec3 beside = color_at(texel + across);
    bool on_diagonal = beside == color_at(texel + along) && beside != color_at(texel - across) &&
                       beside != color_at(texel - along);
    output_target = vec4(on_diagonal ? beside : color_at(texel), 1.0);
}
