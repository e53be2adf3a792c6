#version 450
#extension GL_GOOGLE_include_directive : require

// Every view but rejection. Inputs are read with the family's own functions and constants, so what shows is what the
// upscaler understood. docs/debugging.md has the scales.

#define DEBUG_INPUTS_PASS
#define VNR_PLAIN_FETCH

#include "techniques/temporal/prelude.glsl"
#include "techniques/debug_views/interface.h"

layout(binding = 7) uniform sampler2D state_image;  // which the family's fetches name; nothing here reads it

#include "techniques/temporal/encoding.glsl"
#include "techniques/temporal/fetches.glsl"
#include "techniques/temporal/motion.glsl"
#include "techniques/debug_views/painting.glsl"

// Display pixels per frame: where the scale turns from linear to logarithmic, full colour, and white.
const float kSlowSpeed = 0.125;
const float kFullSpeed = 16.0;
const float kWhiteSpeed = 256.0;

// The difference in look that is white.
const float kWhiteError = 0.3;

// Doublings of distance from the near plane, which is red, to blue.
const float kShownOctaves = 12.0;
// Each doubling fades by this much, which draws contours.
const float kContourShade = 0.45;

const vec3 kMaskPaint = vec3(0.0, 1.0, 0.3);

vec3 motion_paint(vec2 motion, vec3 scene) {
    float speed = min(length(motion), kWhiteSpeed);
    if (speed == 0.0) {
        return scene;
    }
    // Motion points back to the last frame. The hue tells where the surface is going.
    vec3 hue = hue_paint(0.5 + atan(motion.y, motion.x == 0.0 ? kSlowSpeed * 1e-6 : motion.x) / radians(360.0));
    float strength = saturate(log2(1.0 + speed / kSlowSpeed) / log2(1.0 + kFullSpeed / kSlowSpeed));
    float whiteness = saturate(log2(speed / kFullSpeed) / log2(kWhiteSpeed / kFullSpeed));
    return mix(mix(scene, hue, strength), vec3(1.0), whiteness);
}

// The far plane is black.
vec3 depth_paint(float depth) {
    float closeness = kReversedDepth ? depth : 1.0 - depth;  // under perspective, about near / distance
    float octaves = -log2(closeness);
    vec3 hue = hue_paint(saturate(octaves / kShownOctaves) * (2.0 / 3.0));
    return closeness > 0.0 ? hue * (1.0 - kContourShade * fract(octaves)) : vec3(0.0);
}

// How far history lies outside the range of the four samples round a sample position. Aliasing stays within it.
float error_of(vec3 history, vec2 position, Exposure exposure) {
    vec3 least = vec3(1.0);
    vec3 most = vec3(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        vec2 span = transform(floor(position) + vec2(corner & 1, corner >> 1), geometry.sample_to_span);
        vec3 color = saturate(fetch_color(sample_image, span, exposure));
        least = min(least, color);
        most = max(most, color);
    }
    vec3 outside = abs(look_of(history) - look_of(clamp(history, least, most)));
    return max(max(outside.r, outside.g), outside.b);
}

vec3 paint(ivec2 index, Exposure exposure) {
    vec2 position = transform(vec2(index), geometry.pixel_to_sample);
    vec2 span = saturate(transform(roundEven(position), geometry.sample_to_span));
    vec3 invalid = invalid_paint(index);
    vec3 scene = dim_scene_paint(span, exposure);
    float depth = fetch_span(depth_image, span, geometry.span_to_depth).x;
    vec2 motion = surface_motion(span, depth, transform(span, geometry.span_to_place));
    bool has_motion = is_finite(motion.xyxy);

    if (view == kMotionView) {
        return encode_paint(has_motion ? motion_paint(motion, scene) : invalid);
    }
    if (view == kDepthView) {
        return encode_paint(is_finite(vec4(depth)) && depth >= 0.0 && depth <= 1.0 ? depth_paint(depth) : invalid);
    }
    if (view == kReprojectedView || view == kErrorView) {
        vec2 previous_place = previous_place_of(transform(vec2(index), geometry.pixel_to_place), motion);
        if (!has_motion || !is_finite(fetch_span(sample_image, span, geometry.span_to_color).rgbb)) {
            return encode_paint(invalid);
        }
        if (!was_on_screen(previous_place)) {
            return encode_paint(kNoHistoryPaint);
        }
        vec3 history = saturate(reencode(fetch_history(history_image, previous_place), exposure));
        return view == kErrorView ? encode_paint(heat_paint(error_of(history, position, exposure) / kWhiteError))
                                  : history;
    }
    float mask = fetch_reactive(span);
    return encode_paint(is_finite(vec4(mask)) ? mix(scene, kMaskPaint, sqrt(saturate(mask))) : invalid);
}
