#version 450

// A status bar near the top left corner, in normalised device coordinates.
const vec2 kTopLeft = vec2(-0.95, -0.9);
const vec2 kBottomRight = vec2(-0.45, -0.8);

void main() { gl_Position = vec4(mix(kTopLeft, kBottomRight, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1)), 0.0, 1.0); }
