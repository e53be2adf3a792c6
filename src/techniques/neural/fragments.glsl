// Cooperative matrices, and the "fragments" of weights and biases: each thread's own elements of a matrix, in a row.
// coopMatLoad from a buffer makes the layers twice as slow on an H100, so one small pass does it for the others.
// The device chooses the shape, each side 8 or 16, and the size of a subgroup.

layout(constant_id = VNR_MATRIX_M_ID) const uint kM = 16;
layout(constant_id = VNR_MATRIX_N_ID) const uint kN = 16;
layout(constant_id = VNR_MATRIX_K_ID) const uint kK = 16;
layout(constant_id = VNR_SUBGROUP_SIZE_ID) const uint kSubgroupSize = 32;

#define InputMatrix coopmat<float16_t, gl_ScopeSubgroup, kM, kK, gl_MatrixUseA>
#define WeightMatrix coopmat<float16_t, gl_ScopeSubgroup, kK, kN, gl_MatrixUseB>
#define SumMatrix coopmat<float16_t, gl_ScopeSubgroup, kM, kN, gl_MatrixUseAccumulator>

// Of the packed weights.
const uint kWordsInWeightMatrix = kK * kN / kWordChannels;
const uint kWordsInBiases = kN / kWordChannels;
const uint kMatricesInChunk = kChunkChannels / kK;

const uint kWeightFragments = kWeightWords / kWordsInWeightMatrix;
const uint kBiasFragments = kBiasWords / kWordsInBiases;

// From where a matrix begins in the packed weights to its number, and back.
uint weight_fragment_at(uint word) { return word / kWordsInWeightMatrix + word % kMatricesInChunk; }
uint word_of_weight_fragment(uint number) {
    return (number - number % kMatricesInChunk) * kWordsInWeightMatrix + number % kMatricesInChunk;
}

uint words_for(int elements) { return (elements + kWordChannels - 1) / kWordChannels; }

// This thread's first word of a fragment. Its further ones lie kSubgroupSize apart.
uint word_of_weights(uint number) {
    WeightMatrix weights;
    return number * words_for(weights.length()) * kSubgroupSize + gl_SubgroupInvocationID;
}

uint word_of_biases(uint number) {
    SumMatrix biases;
    return word_of_weights(kWeightFragments) + number * words_for(biases.length()) * kSubgroupSize;
}

// Macros, as they serve both types of matrix.
#define NEURAL_READ_FRAGMENT(matrix, first)                                                                \
    [[unroll]] for (int word = 0; word < words_for(matrix.length()); ++word) {                             \
        uvec4 pairs = fragment_words[(first) + word * kSubgroupSize];                                      \
        [[unroll]] for (int i = 0; i < kWordChannels; ++i) {                                               \
            if (word * kWordChannels + i < matrix.length()) {                                              \
                matrix[word * kWordChannels + i] = unpack_pair(pairs[i / 2])[i % 2];                       \
            }                                                                                              \
        }                                                                                                  \
    }

#define NEURAL_WRITE_FRAGMENT(matrix, first)                                                               \
    [[unroll]] for (int word = 0; word < words_for(matrix.length()); ++word) {                             \
        uvec4 pairs;                                                                                       \
        [[unroll]] for (int pair = 0; pair < 4; ++pair) {                                                  \
            int i = min(word * kWordChannels + 2 * pair, matrix.length() - 2);                             \
            pairs[pair] = pack_pair(half2(matrix[i], matrix[i + 1]));                                      \
        }                                                                                                  \
        fragment_words[(first) + word * kSubgroupSize] = pairs;                                            \
    }
