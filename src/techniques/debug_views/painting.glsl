// What the views share: their colours, and main(). A shader includes this and then defines paint().

#include "techniques/debug_views/paints.glsl"

const vec3 kNoHistoryPaint = vec3(0.0, 0.15, 0.6);
const int kStripePixels = 4;
// The scene shows through this brightly, to tell what lies where.
const float kSceneBrightness = 0.25;

// The encoded colour of a display pixel of the upright picture.
vec3 paint(ivec2 index, Exposure exposure);

// How an encoded colour looks: for HDR, after the curve c / (1 + c).
vec3 look_of(vec3 encoded) {
    return kToneMapped ? encoded : encoded * sqrt(kHeadroom / (1.0 + (kHeadroom - 1.0) * encoded * encoded));
}

// By the bits of the exponent, as a compiler may assume that there is no NaN.
bool is_finite(vec4 values) {
    const uvec4 kExponent = uvec4(0x7f800000u);
    return all(notEqual(floatBitsToUint(values) & kExponent, kExponent));
}

// No scale has this pattern.
vec3 invalid_paint(ivec2 index) { return vec3(1.0, (index.x + index.y) / kStripePixels % 2, 1.0); }

// Red at 0, green at a third and blue at two thirds.
vec3 hue_paint(float turns) { return saturate(abs(fract(turns + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0); }

vec3 dim_scene_paint(vec2 span, Exposure exposure) {
    return vec3(kSceneBrightness * look_of(saturate(fetch_color(sample_image, span, exposure))).g);
}

#ifdef VNR_FRAGMENT

void main() {
    ivec2 index = upright_pixel(ivec2(gl_FragCoord.xy) - geometry.history_offset, geometry.display_size);
    view_target = vec4(to_ten_bits(paint(index, current_exposure())), 0.0);
}

#else

layout(local_size_x = kTileWidth, local_size_y = kTileHeight) in;

void main() {
    ivec2 index = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(index, geometry.display_size))) {
        ivec2 texel = rotated_pixel(index, geometry.display_size) + geometry.history_offset;
        imageStore(view_target, texel, vec4(paint(index, current_exposure()), 0.0));
    }
}

#endif
