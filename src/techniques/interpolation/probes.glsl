// For a pass of one group that judges the whole picture by a few hundred pixels.

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

const int kProbesPerThread = 4;
const int kProbes = kProbesPerThread * kGroupThreads;

// The centre of a pixel. The probes form a Fibonacci lattice, which no row or column of a pattern lines up with.
vec2 probe_position(int turn) {
    const float kGoldenFraction = 0.618034;
    float number = float(turn * kGroupThreads + int(gl_LocalInvocationIndex)) + 0.5;
    return floor(vec2(fract(number * kGoldenFraction), number / float(kProbes)) * constants.display) + 0.5;
}
