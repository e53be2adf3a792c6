#version 450
#extension GL_GOOGLE_include_directive : require
// For a user's draw that brings no vertex shader. Validation warns of an output that nothing reads.

#include "techniques/common/shared.h"

#include "techniques/common/full_screen.glsl"
#include "techniques/common/rotation.glsl"

#ifdef WITH_UV
layout(location = 0) out vec2 uv;
#else
vec2 uv;
#endif

void main() {
    uv = place_full_screen_vertex();
#ifdef AT_DISPLAY_SIZE
    uv = upright_uv(uv);
#endif
}
