#version 450
#extension GL_GOOGLE_include_directive : require

// Turns the packed weights into fragments. Only the device knows which thread holds which element of a matrix.

#define NEURAL_ARRANGE_PASS
#include "techniques/neural/prelude.glsl"

#include "techniques/neural/fragments.glsl"

layout(local_size_x = kArrangeThreads) in;

void main() {
    const uint kSubgroups = kArrangeThreads / kSubgroupSize;
    uint first = gl_WorkGroupID.x * kSubgroups + gl_SubgroupID;
    for (uint number = first; number < kWeightFragments; number += kArrangeGroups * kSubgroups) {
        WeightMatrix weights;
        coopMatLoad(weights, weight_words, word_of_weight_fragment(number), kChunkWords, gl_CooperativeMatrixLayoutColumnMajor);
        NEURAL_WRITE_FRAGMENT(weights, word_of_weights(number))
    }
    for (uint number = first; number < kBiasFragments; number += kArrangeGroups * kSubgroups) {
        SumMatrix biases;  // a stride of 0 gives every cell the same
        coopMatLoad(biases, weight_words, kWeightWords + number * kWordsInBiases, 0, gl_CooperativeMatrixLayoutRowMajor);
        NEURAL_WRITE_FRAGMENT(biases, word_of_biases(number))
    }
}
