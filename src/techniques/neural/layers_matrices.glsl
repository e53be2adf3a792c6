// Layers by VK_KHR_cooperative_matrix. A matrix holds a "strip" of kM cells of one row, and subgroups take the strips in
// turn. The device chooses the shape, each side 8 or 16, and the size of a subgroup.

layout(constant_id = VNR_MATRIX_M_ID) const uint kM = 16;
layout(constant_id = VNR_MATRIX_N_ID) const uint kN = 16;
layout(constant_id = VNR_MATRIX_K_ID) const uint kK = 16;
layout(constant_id = VNR_SUBGROUP_SIZE_ID) const uint kSubgroupSize = 32;

#define InputMatrix coopmat<float16_t, gl_ScopeSubgroup, kM, kK, gl_MatrixUseA>
#define WeightMatrix coopmat<float16_t, gl_ScopeSubgroup, kK, kN, gl_MatrixUseB>
#define SumMatrix coopmat<float16_t, gl_ScopeSubgroup, kM, kN, gl_MatrixUseAccumulator>

const uint kSubgroups = kThreads / kSubgroupSize;
const uint kStripsInRow = kColumns / kM;
const uint kMostTurns = (kMostRows * kStripsInRow + kSubgroups - 1) / kSubgroups;
const uint kMostSlices = kMostOutputs / kN;

SumMatrix sums[kMostTurns][kMostSlices];

void wait_for_cells() {
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
}

// The first test folds away, and spares the second in all but a last, partial turn.
bool has_strip(uint turn, int rows) {
    uint strips = rows * kStripsInRow;
    return (turn + 1) * kSubgroups <= strips || (turn * kSubgroups < strips && turn * kSubgroups + gl_SubgroupID < strips);
}

ivec2 first_cell_of_strip(uint turn) {
    uint strip = turn * kSubgroups + gl_SubgroupID;
    return ivec2(strip % kStripsInRow * kM, strip / kStripsInRow);
}

void begin_layer(Layer layer, int rows) {
    [[unroll]] for (uint slice = 0; slice < layer.outputs / kN; ++slice) {
        SumMatrix biases;  // a stride of 0 gives every cell the same
        coopMatLoad(biases, weight_words, layer.first_bias + slice * kN / kWordChannels, 0, gl_CooperativeMatrixLayoutRowMajor);
        [[unroll]] for (uint turn = 0; turn < kMostTurns; ++turn) {
            sums[turn][slice] = biases;
        }
    }
}

// kK inputs, which begin this many words into the weights and into each cell of `source`.
void add_products(Layer layer, int rows, uint first_weight, Tile source, uint first_word) {
    WeightMatrix weights[kMostSlices];
    [[unroll]] for (uint slice = 0; slice < layer.outputs / kN; ++slice) {
        coopMatLoad(weights[slice], weight_words, first_weight + slice * kN * kChunkWords, kChunkWords,
                    gl_CooperativeMatrixLayoutColumnMajor);
    }
    [[unroll]] for (uint turn = 0; turn < kMostTurns; ++turn) {
        if (turn == 0 || has_strip(turn, rows)) {
            InputMatrix inputs;
            coopMatLoad(inputs, shared_words, word_of(source, first_cell_of_strip(turn)) + first_word, source.cell_step,
                        gl_CooperativeMatrixLayoutRowMajor);
            [[unroll]] for (uint slice = 0; slice < layer.outputs / kN; ++slice) {
                sums[turn][slice] = coopMatMulAdd(inputs, weights[slice], sums[turn][slice]);
            }
        }
    }
}

void add_inputs(Layer layer, int rows, int first_input, Tile source, int channels, int window) {
    // Unrolled, a row of the window loads all at once. A narrow subgroup has no registers for that.
    uint row_inputs = window * channels;
    uint at_once = kSubgroupSize > kColumns ? row_inputs : kK;
    if (has_strip(0, rows)) {
        [[dont_unroll]] for (uint first = 0; first < window * row_inputs; first += at_once) {
            [[unroll]] for (uint offset = 0; offset < at_once; offset += kK) {
                uint in_row = (at_once == row_inputs ? 0 : first % row_inputs) + offset;
                uint word = in_row % channels / kWordChannels;
                uint chunk = (first_input + first - (in_row - offset)) / kChunkChannels + in_row / kChunkChannels;
                add_products(layer, rows, layer.first_weight + chunk * layer.chunk_step + word % kChunkWords, source,
                             in_row / channels * source.cell_step + first / row_inputs * source.row_step + word);
            }
        }
    }
}

void store_layer(Layer layer, int rows, Tile target, int activation) {
    [[unroll]] for (uint turn = 0; turn < kMostTurns; ++turn) {
        if (has_strip(turn, rows)) {
            [[unroll]] for (uint slice = 0; slice < layer.outputs / kN; ++slice) {
                SumMatrix outputs = sums[turn][slice];
                [[unroll]] for (int i = 0; i < outputs.length(); i += 2) {
                    half2 pair = activated(half2(outputs[i], outputs[i + 1]), activation);
                    outputs[i] = pair.x;
                    outputs[i + 1] = pair.y;
                }
                coopMatStore(outputs, shared_words, word_of(target, first_cell_of_strip(turn)) + slice * kN / kWordChannels,
                             target.cell_step, gl_CooperativeMatrixLayoutRowMajor);
            }
        }
    }
}
