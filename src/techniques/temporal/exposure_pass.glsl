#version 450
#extension GL_GOOGLE_include_directive : require

// One texel, when the CPU does not know the exposure: the knee, its ratio to the last, and the knee without
// pre-exposure.

#define TEMPORAL_EXPOSURE_PASS
#include "techniques/temporal/shared_pass.glsl"

// Two Fibonacci numbers, which spread the meter's points evenly. They never move, so a still picture reads the same.
const int kMeterPoints = 55;
const int kMeterStride = 34;

const vec3 kLuminance = vec3(0.2126, 0.7152, 0.0722);
// The picture's typical luminance, as a share of display white.
const float kMiddleGrey = 0.25;
// How far from the typical luminance a point still counts in full, so that neither the sun nor a shadow decides.
const float kMeterStops = 3.0;
// The knee stays where it is while the meter reads within this factor of it.
const float kMeterSlack = 1.4;
// Outside these a point is black, or no colour at all.
const float kLeastLuminance = 1e-12;
const float kMostLuminance = 1e12;

// Zero if the picture is black.
float typical_luminance() {
    float stops[kMeterPoints];
    float counts[kMeterPoints];
    float count = 0.0;
    float sum_of_roots = 0.0;
    [[unroll]] for (int i = 0; i < kMeterPoints; ++i) {
        vec2 span = (vec2(i, (i * kMeterStride + kMeterPoints / 2) % kMeterPoints) + 0.5) / kMeterPoints;
        float luminance = dot(textureLod(color_image, transform(span, geometry.span_to_color), 0.0).rgb, kLuminance);
        counts[i] = float(luminance > kLeastLuminance && luminance < kMostLuminance);
        stops[i] = log2(clamp(luminance, kLeastLuminance, kMostLuminance));
        count += counts[i];
        sum_of_roots += counts[i] * exp2(stops[i] / 4.0);
    }
    // A first guess from fourth roots, which darkness cannot drag down as it does a mean of logarithms.
    float guess = 4.0 * log2(sum_of_roots / count);
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < kMeterPoints; ++i) {
        sum += counts[i] * clamp(stops[i], guess - kMeterStops, guess + kMeterStops);
    }
    return count > 0.0 ? exp2(sum / count) : 0.0;
}

float metered_knee(float last_knee, bool has_past) {
    float reading = typical_luminance() * (kHeadroom / kMiddleGrey);
    float slack = has_past ? kMeterSlack : 1.0;
    return reading > 0.0 ? clamp(last_knee, reading / slack, reading * slack) : last_knee;
}

float given_knee(float last_scene_knee) {
    float exposure = texelFetch(host_exposure_image, ivec2(0), 0).x;
    // Zero, NaN and infinity say nothing of the scene, so the last good exposure stands.
    bool usable = exposure > 0.0 && !isinf(exposure);
    return knee_of((usable ? exposure : kHeadroom / last_scene_knee) * geometry.exposure_scale);
}

void main() {
    bool has_past = geometry.reset == 0;
    float last_scene_knee = has_past ? texelFetch(previous_exposure_image, ivec2(0), 0).z : kHeadroom;
    float knee = kMeteredExposure ? metered_knee(last_scene_knee * geometry.pre_exposure, has_past)
                                  : given_knee(last_scene_knee);
    float scene_knee = knee / geometry.pre_exposure;
    VNR_STORE(exposure_target, ivec2(0), vec4(knee, scene_knee / last_scene_knee, scene_knee, 0.0));
}
