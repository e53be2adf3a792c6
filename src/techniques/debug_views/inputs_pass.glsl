#version 450
#extension GL_GOOGLE_include_directive : require

// Every view but rejection. Inputs are read with the family's own functions and constants, so what shows is what the
// upscaler understood. docs/debugging.md has the scales.

#define DEBUG_INPUTS_PASS
#define VNR_PLAIN_FETCH

#include "techniques/temporal/prelude.glsl"
#include "techniques/debug_views/interface.h"

layout(binding = 8) uniform sampler2D state_image;  // which the family's fetches name; nothing here reads it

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
const float kContourShade = 0.6;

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

// The change since the last frame that motion does not explain. This frame's samples would show mostly their aliasing,
// so its upscaled picture stands in. Each fetch takes half of the motion's fraction, so that both are blurred alike.
float error_at(vec2 place, vec2 motion, Exposure exposure) {
    vec2 shifted = place - 0.5 * (motion - roundEven(motion)) * geometry.places_per_pixel;
    vec3 past = saturate(reencode(fetch_history(history_image, previous_place_of(shifted, motion)), exposure));
    vec3 error = abs(look_of(fetch_history(resolved_image, shifted)) - look_of(past));
    return max(max(error.r, error.g), error.b);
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
        vec2 place = transform(vec2(index), geometry.pixel_to_place);
        vec2 previous_place = previous_place_of(place, motion);
        if (!has_motion || !is_finite(fetch_span(sample_image, span, geometry.span_to_color).rgbb)) {
            return encode_paint(invalid);
        }
        if (!was_on_screen(previous_place)) {
            return encode_paint(kNoHistoryPaint);
        }
        return view == kErrorView ? encode_paint(heat_paint(error_at(place, motion, exposure) / kWhiteError))
                                  : saturate(reencode(fetch_history(history_image, previous_place), exposure));
    }
    float mask = fetch_reactive(span);
    return encode_paint(is_finite(vec4(mask)) ? mix(scene, kMaskPaint, sqrt(saturate(mask))) : invalid);
}
