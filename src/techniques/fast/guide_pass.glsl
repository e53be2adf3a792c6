#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// The fragment form's first pass, at render size.

#define FAST_GUIDE_PASS
#include "techniques/common/shared.h"
#include "interface.h"

#ifdef VNR_VERTEX

#include "techniques/common/full_screen.glsl"

layout(location = 0) out vec2 span;

void main() {
    vec2 texel = place_full_screen_vertex() * vec2(constants.state_size) - 0.5;
    span = transform(texel, constants.texel_to_span);
}

#else

#include "encoding.glsl"
#include "guide.glsl"

layout(location = 0) in vec2 span;

void main() {
    Guide guide = guide_sample(span, current_exposure());
    guide_target = guide.texel;
    state_target.xy = guide.state;
}

#endif
