#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

#if defined(BOX) || defined(SHADOW)
layout(location = 0) out vec3 local;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 clip;
layout(location = 3) out vec4 previous_clip;

void main() {
    int face = gl_VertexIndex / 6;
    vec3 corner = vec3(quad_corner(gl_VertexIndex), face < 3 ? 1.0 : -1.0);
    normal = vec3(0.0, 0.0, corner.z);
    for (int turn = 0; turn < face % 3; ++turn) {
        corner = corner.zxy;
        normal = normal.zxy;
    }
    local = corner * object.half_size.xyz;
    vec3 world = object.center.xyz + local;
    clip = frame.projection * vec4(to_view(world), 1.0);
    previous_clip = frame.previous_view_projection * vec4(world - object.step.xyz, 1.0);
#ifdef SHADOW
    gl_Position = frame.light * vec4(world, 1.0);
#else
    gl_Position = with_jitter(clip);
#endif
}

#elif defined(SPRITE)
layout(location = 0) out vec2 corner;

void main() {
    corner = quad_corner(gl_VertexIndex);
    vec3 position = to_view(object.center.xyz) + vec3(corner * object.half_size.xy, 0.0);
    gl_Position = with_jitter(frame.projection * vec4(position, 1.0));
}

#elif defined(PANEL)
void main() { gl_Position = vec4(object.center.xy + quad_corner(gl_VertexIndex) * object.half_size.xy, 0.5, 1.0); }

#elif defined(SCREEN)
// A quad, like a sprite, and on the far plane.
void main() { gl_Position = vec4(quad_corner(gl_VertexIndex), 0.0, 1.0); }
#endif
