#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "targets.glsl"

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 color;

// All three targets blend as premultiplied colour, so zeros leave the motion as it is.
void main() {
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    out_color = color * (falloff * falloff);
    out_motion = vec4(0.0);
    // Added light hides what lies behind it about as well as opacity does.
    float light = max(out_color.r, max(out_color.g, out_color.b));
    out_reactive = vec4(max(out_color.a, light / (1.0 + light)));
}
