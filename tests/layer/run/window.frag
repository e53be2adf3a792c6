#version 450

layout(set = 0, binding = 1) uniform Left { vec4 left; };
layout(set = 0, binding = 0) uniform Unused { vec4 unused; };
layout(set = 1, binding = 0) uniform Right { vec4 right; };
layout(push_constant) uniform Edge { float edge; };

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = uv.x < edge ? left : right; }
