// Layers by VK_KHR_cooperative_matrix. A matrix holds a "strip" of kM cells of one row, and a "slice" of kN outputs.

#include "techniques/neural/fragments.glsl"

const uint kStripsInRow = kColumns / kM;
const uint kSubgroups = kThreads / kSubgroupSize;
#define turns_for(rows) (((rows) * kStripsInRow + kSubgroups - 1) / kSubgroups)
const uint kMostTurns = turns_for(kMostRows);
const uint kMostSlices = kMostOutputs / kN;

SumMatrix sums[kMostTurns][kMostSlices];

void wait_for_cells() {
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

// Words of weights from one chunk of inputs to the next.
int chunk_step(Layer layer) { return layer.outputs * kChunkWords; }

bool has_strips(int rows) { return gl_SubgroupID * turns_for(rows) < rows * kStripsInRow; }

// For a subgroup that has any. The test mostly folds away.
bool has_turn(uint turn, int rows) {
    uint strips = rows * kStripsInRow;
    return turn == 0 || strips % turns_for(rows) == 0 || (turn < strips && gl_SubgroupID * turns_for(rows) + turn < strips);
}

ivec2 first_cell_of_strip(uint turn, int rows) {
    uint strip = gl_SubgroupID * turns_for(rows) + turn;
    return ivec2(strip % kStripsInRow * kM, strip / kStripsInRow);
}

void begin_layer(Layer layer, int rows) {
    if (has_strips(rows)) {
        [[unroll]] for (uint slice = 0; slice < layer.outputs / kN; ++slice) {
            SumMatrix biases;
            NEURAL_READ_FRAGMENT(biases, word_of_biases(layer.first_bias / kWordsInBiases + slice))
            [[unroll]] for (uint turn = 0; turn < turns_for(rows); ++turn) {
                sums[turn][slice] = biases;
            }
        }
    }
}

// kK inputs, which begin this many words into the weights and into each cell of `source`.
void add_products(Layer layer, int rows, uint first_weight, Tile source, uint first_word) {
    InputMatrix inputs[kMostTurns];
    [[unroll]] for (uint turn = 0; turn < turns_for(rows); ++turn) {
        if (has_turn(turn, rows)) {
            coopMatLoad(inputs[turn], shared_words, word_of(source, first_cell_of_strip(turn, rows)) + first_word,
                        source.cell_step, gl_CooperativeMatrixLayoutRowMajor);
        }
    }
    [[unroll]] for (uint slice = 0; slice < layer.outputs / kN; ++slice) {
        WeightMatrix weights;
        NEURAL_READ_FRAGMENT(weights, word_of_weights(weight_fragment_at(first_weight) + slice * kMatricesInChunk))
        [[unroll]] for (uint turn = 0; turn < turns_for(rows); ++turn) {
            if (has_turn(turn, rows)) {
                sums[turn][slice] = coopMatMulAdd(inputs[turn], weights, sums[turn][slice]);
            }
        }
    }
}

void add_inputs(Layer layer, int rows, int first_input, Tile source, int channels, int window) {
    // Unrolled, a row of the window loads all at once. A narrow subgroup has no registers for that.
    uint row_inputs = window * channels;
    uint at_once = kSubgroupSize > kColumns ? row_inputs : kK;
    if (has_strips(rows)) {
        [[dont_unroll]] for (uint first = 0; first < window * row_inputs; first += at_once) {
            [[unroll]] for (uint offset = 0; offset < at_once; offset += kK) {
                uint in_row = (at_once == row_inputs ? 0 : first % row_inputs) + offset;
                uint word = in_row % channels / kWordChannels;
                uint chunk = (first_input + first - (in_row - offset)) / kChunkChannels + in_row / kChunkChannels;
                add_products(layer, rows, layer.first_weight + chunk * chunk_step(layer) + word % kChunkWords, source,
                             in_row / channels * source.cell_step + first / row_inputs * source.row_step + word);
            }
        }
    }
}

void store_outputs(Layer layer, int rows, int first_output, int count, Tile target, int activation) {
    if (has_strips(rows)) {
        [[unroll]] for (uint turn = 0; turn < turns_for(rows); ++turn) {
            [[unroll]] for (uint slice = 0; slice < count / kN; ++slice) {
                SumMatrix outputs = sums[turn][first_output / kN + slice];
                [[unroll]] for (int i = 0; i < outputs.length(); i += 2) {
                    half2 pair = activated(half2(outputs[i], outputs[i + 1]), activation);
                    outputs[i] = pair.x;
                    outputs[i + 1] = pair.y;
                }
                if (has_turn(turn, rows)) {
                    coopMatStore(outputs, shared_words, word_of(target, first_cell_of_strip(turn, rows)) + slice * kWordsInBiases,
                                 target.cell_step, gl_CooperativeMatrixLayoutRowMajor);
                }
            }
        }
    }
}
