// What every temporal pass knows of its frame. Shared by C++ and GLSL; geometry.cpp fills it.
//
// A "sample position" counts render pixels so that sample n lies at n. A "span" runs from 0 to 1 between a rectangle's
// first and last texel centres: saturating it, which is free on most GPUs, keeps a fetch inside the rectangle. A
// "place" is a span of the history. Every transform is `position * xy + zw`.

// The samples that one work group of the fused pass takes.
const int kTileWidth = 16;
const int kTileHeight = 8;
// In the output pass. With one, a large GPU cannot launch groups fast enough.
const int kPixelsPerThread = 4;

// Texels round the guide and state images. Display pixels at the picture's edge can be nearest to a sample outside it.
const int kBorder = 1;

struct Geometry {
    vec4 texel_to_span;  // from the guide and state images, border included, to the render rectangle
    vec4 span_to_place;  // without the jitter
    vec4 span_to_color;
    vec4 span_to_depth;
    vec4 span_to_motion;
    vec4 span_to_reactive;
    vec4 place_to_history;
    vec4 place_to_state;  // last frame's
    vec4 pixel_to_sample;
    vec4 pixel_to_place;
    vec4 sample_to_guide;
    vec4 sample_to_span;
    vec4 motion_decoding;  // a motion texel to display pixels
    vec4 row_x;            // Reprojection, between places
    vec4 row_y;
    vec4 row_w;

    vec2 block_offset;  // spans: from a sample to the middle of a 2x2 block that holds it
    vec2 half_sample;   // spans
    vec2 pixels_per_place;
    vec2 places_per_pixel;
    vec2 pixels_per_sample;
    vec2 on_screen_margin;  // places: how far beyond 0 and 1 history still counts; very negative after a reset
    ivec2 display_size;
    ivec2 guide_size;  // with the border
    ivec2 output_offset;
    ivec2 history_offset;

    float motion_sentinel;
    float exposure_scale;
    float knee;  // these two serve where there is no exposure pass
    float knee_ratio;
    float pre_exposure;
    float sharpness;
    int reset;
    int after_single_pass;  // the last frame ran it
};

// HDR colour c is held as sqrt(c / (c + knee)). The knee lies this far above display white, which keeps highlights.
const float kHeadroom = 4.0F;

// No half-precision picture needs a host's exposure outside these, and the encoding would lose it.
const float kLeastExposure = 1.0F / 16384.0F;
const float kMostExposure = 256.0F;

VNR_INLINE float knee_of(float exposure_scale) {
    return kHeadroom / clamp(exposure_scale, kLeastExposure, kMostExposure);
}
