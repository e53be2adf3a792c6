// What a member's code builds on, and what it hands back. Its shader is:
//
//     prelude.glsl, its own interface.h, this file, its own functions, main.glsl
//
// and its functions are:
//
//     Guide guide_sample(vec2 unclamped_span, Exposure exposure)
//     Resolved resolve_pixel(Pixel pixel, vec4 guide[TEMPORAL_GUIDE_TEXELS], Exposure exposure)
//     Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state)     if it has a single pass

#ifdef TEMPORAL_REJECTION_PASS
#include "techniques/debug_views/interface.h"
#endif
#include "techniques/temporal/member_bindings.h"

#include "techniques/temporal/encoding.glsl"
#include "techniques/temporal/fetches.glsl"
#include "techniques/temporal/motion.glsl"
#include "techniques/temporal/pixel.glsl"

struct Guide {
    vec4 texels[TEMPORAL_GUIDE_TEXELS];  // for the resolve, which gets them rounded to halves
    vec4 state;                          // for the next frame
};

// fetch_history for a pixel that has not moved. Without filtering it needs no clamp.
half3 fetch_still_history(Pixel pixel) { return to_half3(textureLod(still_history_image, pixel.history_uv, 0.0).rgb); }

#if defined(VNR_FRAGMENT) && !defined(TEMPORAL_GUIDE_PASS) && !defined(TEMPORAL_REJECTION_PASS)
layout(location = 0) in vec4 position_and_place;
layout(location = 1) in vec2 history_uv;

Pixel drawn_pixel() {
    return Pixel(position_and_place.xy, roundEven(position_and_place.xy), position_and_place.zw, history_uv);
}
#endif

#include "techniques/temporal/judging.glsl"
