// What a member's code builds on, and what it hands back. Its shader is:
//
//     prelude.glsl, its own interface.h, this file, its own functions, main.glsl
//
// and its functions are:
//
//     Guide guide_sample(vec2 unclamped_span, Exposure exposure)
//     Resolved resolve_pixel(Pixel pixel, vec4 guide[TEMPORAL_GUIDE_TEXELS], Exposure exposure)
//     Resolved resolve_alone(Pixel pixel, Exposure exposure, out vec4 state)     if it has a single pass

#include "techniques/temporal/member_bindings.h"

#include "techniques/temporal/encoding.glsl"
#include "techniques/temporal/fetches.glsl"
#include "techniques/temporal/motion.glsl"

struct Guide {
    vec4 texels[TEMPORAL_GUIDE_TEXELS];  // for the resolve, which gets them rounded to halves
    vec4 states[TEMPORAL_STATE_TEXELS];  // for the next frame
};

// A display pixel.
struct Pixel {
    vec2 position;  // its sample position
    vec2 nearest;   // that rounded
    vec2 place;
};

// All but the colour serve an option, and cost nothing without it.
struct Resolved {
    vec3 color;  // encoded, 0 to 1

    // For sharpening.
    vec2 previous_place;
    vec3 least, most;  // the range within which history is believed
    float trust;       // 0 to 1: how well history's detail stands for this frame's. Best if it ignores the jitter

    // For upscaled alpha.
    vec2 color_span;   // where a bilinear fetch finds this frame's share
    float past_alpha;  // alpha_image, filtered as history is; fetch it only under kUpscaleAlpha
    float keep;        // history's weight, 0 to 1
};
