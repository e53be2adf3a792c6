// Places one of the three vertices of a triangle that covers the viewport, and returns its uv in that viewport.
vec2 place_full_screen_vertex() {
    vec2 uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    return uv;
}
