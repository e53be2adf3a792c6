// A perceptron's trained numbers, in the order of train/weights.py. Shared by C++ and GLSL. The member's interface.h
// first defines kFeatureCount, kHiddenUnits and kOutputCount.

const int kOutputVectors = (kOutputCount + 3) / 4;

// For float16_t each number's 32 bits hold a pair of halves: see pair_halves.
#ifdef VNR_HALF_FLOAT16
#define TEMPORAL_FOUR_WEIGHTS uvec4
#else
#define TEMPORAL_FOUR_WEIGHTS VNR_MEDIUMP vec4
#endif

struct HiddenUnit {
    TEMPORAL_FOUR_WEIGHTS inputs[kFeatureCount / 4 + 1];  // a weight for each feature, then the bias
    TEMPORAL_FOUR_WEIGHTS outputs[kOutputVectors];        // its share in each output
};

struct Network {
    HiddenUnit units[kHiddenUnits];
    TEMPORAL_FOUR_WEIGHTS output_biases[kOutputVectors];
};
