// A perceptron's trained numbers, in the order of train/weights.py. Shared by C++ and GLSL. The member's interface.h
// first defines kFeatureCount, kHiddenUnits and kOutputCount.

const int kOutputVectors = (kOutputCount + 3) / 4;

struct HiddenUnit {
    VNR_MEDIUMP vec4 inputs[kFeatureCount / 4 + 1];  // a weight for each feature, then the bias
    VNR_MEDIUMP vec4 outputs[kOutputVectors];        // its share in each output
};

struct Network {
    HiddenUnit units[kHiddenUnits];
    VNR_MEDIUMP vec4 output_biases[kOutputVectors];
};
