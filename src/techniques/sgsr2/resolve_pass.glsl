#version 450
#extension GL_GOOGLE_include_directive : require

// At display size: estimates each pixel from the samples round it, holds its history to what they make plausible, and
// blends the two.

#include "techniques/sgsr2/common.glsl"

SGSR2_RESOLVE_TARGETS

#include "techniques/common/output.glsl"
#include "techniques/sgsr2/neighbourhood.glsl"

// Display pixels per frame. Below the first a pixel is at rest; at each of the others, a rule has its full effect.
const float kRestingSpeed = 1.0 / 256.0;
const float kCreepingSpeed = 0.05;
const float kRushingSpeed = 10.0;
const float kBlurringSpeed = 25.0;

// How far the window's negative lobe may carry the estimate beyond the samples' range.
const float kOvershoot = 0.05;
// History's weight is 1 at rest, and this many times the estimate's in slow motion ...
const float kMovingHistory = 10.0;
// ... and no more than this once it has had to be clamped.
const float kClampedHistory = 0.1;
// The share of implausible history that stands: with two passes at rest, with three per deviation of flickering luma.
const float kRestingLeniency = 0.3;
const float kFlickerLeniency = 10.0;
// A full reactive mask takes this share of history's weight.
const float kReactiveDistrust = 0.35;

#ifdef VNR_COMPUTE
const bool kCornersAtRest = true;
#else
const bool kCornersAtRest = false;
#endif

// What the passes at render size found out.
struct Situation {
    vec2 motion;
    float speed;
    float edge;
    float distrust;  // of history, 0 to 1
    bool flickers;
};

Situation situation_at(vec2 position, ivec2 texel) {
    vec3 guide = textureLod(guide_image, transform(position, geometry.sample_to_guide), 0.0).xyz;
    float marks = kThreePasses ? texelFetch(guide_image, texel, 0).w : 0.0;
    bool flickers = marks >= kFlickerMark;
    float reactive = kReactiveMask ? marks - (flickers ? kFlickerMark : 0.0) : 0.0;
    return Situation(guide.xy, length(guide.xy), guide.z, geometry.reset != 0 ? 1.0 : kReactiveDistrust * reactive,
                     flickers);
}

// `share` is the estimate's own weight, which is negative for a pixel far from every sample.
float history_weight(Situation now, float share) {
    float weight = (1.0 - now.distrust) * (1.0 - now.edge);
    weight -= max(weight - kMovingHistory * share, 0.0) * saturate(now.speed / kCreepingSpeed);
    return weight - max(weight - share, 0.0) * saturate(now.speed / kRushingSpeed);
}

// Returns encoded colour.
vec3 resolve(vec2 position, vec2 place, Exposure exposure) {
    vec2 nearest = clamp(roundEven(position), vec2(0.0), last_sample);
    ivec2 texel = ivec2(nearest) + kBorder;
    Situation now = situation_at(position, texel);
    vec3 history = fetch_history(history_image, previous_place_of(place, now.motion));
    history = to_working_space(reencode(history, exposure));
    bool at_rest = geometry.reset == 0 && now.speed < kRestingSpeed;

    // The less history there is to fill the gaps between samples, the wider the window.
    float narrowness = mix(narrowest_window * (1.0 - now.distrust), 1.0, max(0.25 * now.edge, now.distrust));
    Lens lens = Lens(texel, position - nearest, narrowness, 2.0 + saturate(now.speed / kBlurringSpeed));
    Neighbourhood around = survey(lens, kThreePasses || (kCornersAtRest && at_rest));

    // HDR's overshoot shrinks towards white, where a small step of the encoding would be a huge one in light.
    float overshoot = kOvershoot * (kToneMapped ? kWorkingScale : kWorkingScale - around.most.x);
    vec3 estimate = clamp(around.windowed.rgb / around.windowed.a, around.least - overshoot, around.most + overshoot);
    float share = around.windowed.a / 3.0;

    vec3 mean = around.gaussian.rgb / around.gaussian.a;
    vec3 deviation = sqrt(abs(around.squares / around.gaussian.a - mean * mean));
    vec3 slack = deviation * mix(widest_deviations, 1.0, max(now.edge, saturate(now.speed / kRushingSpeed)));
    vec3 plausible = clamp(history, max(around.least, mean - slack), min(around.most, mean + slack));

    float flicker = now.flickers ? saturate(deviation.x * (kFlickerLeniency / kWorkingScale)) : 0.0;
    float leniency = kThreePasses ? flicker * (1.0 - now.distrust) : at_rest ? kRestingLeniency : 0.0;
    float belief = all(equal(plausible, history)) ? 1.0 : leniency;
    belief *= kReactiveMask ? 1.0 - sqrt(now.distrust) : 1.0;

    float weight = history_weight(now, share);
    weight = mix(min(weight, kClampedHistory), weight, belief);
    vec3 blended = mix(mix(plausible, history, belief), estimate, saturate(share / max(share + weight, 0.0)));
    // A choice, since mix() at 1 may keep a rounding error of stale history.
    return saturate(from_working_space(geometry.reset != 0 ? estimate : blended));
}

#ifdef VNR_FRAGMENT
layout(location = 0) in vec4 where;
#endif

void shade(ivec2 pixel) {
#ifdef VNR_COMPUTE
    vec4 where = position_and_place(vec2(pixel));
    pixel = rotated_pixel(pixel, geometry.display_size);
#endif
    Exposure exposure = current_exposure();
    vec3 color = resolve(where.xy, where.zw, exposure);
    VNR_STORE(history_target, pixel + geometry.history_offset, vec4(color, 0.0));
    if (!kOffScreen) {
        write_output(pixel + geometry.output_offset, decode(color, exposure), 1.0);
    }
}

SGSR2_MAIN(geometry.history_offset, geometry.display_size)
