// The corners of one triangle that covers clip space, at depth 0.
vec4 full_screen_corner() { return vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0); }
