#version 450

layout(location = 0) out vec2 uv;

// One triangle that covers the viewport.
void main() {
    uv = vec2(gl_VertexIndex & 2, (gl_VertexIndex << 1) & 2);
    gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
