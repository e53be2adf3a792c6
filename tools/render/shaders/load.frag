#version 450

layout(push_constant) uniform Load { uint rounds; };

layout(location = 0) out vec4 out_color;

// The logistic map in its chaotic range: bounded, and with no short cut that a compiler could take.
vec4 scramble(vec4 x) { return 3.9 * x * (1.0 - x); }

void main() {
    vec4 x = 0.25 + 0.5 * fract(gl_FragCoord.xyxy * vec4(0.013, 0.017, 0.019, 0.023));
    for (uint done = 0; done < rounds; ++done) x = scramble(x);
    out_color = vec4(x.x + x.y + x.z + x.w);
}
