// Layers by plain arithmetic. A thread takes one word of outputs for a "stack" of cells in one column. So it loads each
// weight once for all of them, and a 3x3 window's rows overlap.

const int kMostWindow = 3;
const int kMostStacks = kThreads / (kColumns * kMostOutputs / kWordChannels);
const int kTallestStack = (kMostRows + kMostStacks - 1) / kMostStacks;

#ifdef VNR_HALF_FLOAT16

// Even and odd inputs are summed apart, so that every multiply-add works on a pair just as it was loaded.
#define Sum f16vec2
Sum first_sum(half bias) { return Sum(bias, 0.0); }
half total_of(Sum sum) { return sum.x + sum.y; }
Sum add_pair(Sum sum, half2 inputs, half2 weights) { return fma(inputs, weights, sum); }

#else

#define Sum float
Sum first_sum(half bias) { return bias; }
half total_of(Sum sum) { return sum; }
Sum add_pair(Sum sum, half2 inputs, half2 weights) { return fma(inputs.y, weights.y, fma(inputs.x, weights.x, sum)); }

#endif

Sum sums[kTallestStack][kWordChannels];

void wait_for_cells() { barrier(); }

// A thread's share of a layer.
struct Stack {
    ivec2 top;
    int height;
    int word;  // of the outputs
    bool exists;
};

Stack stack_of(Layer layer, int rows) {
    int words = layer.outputs / kWordChannels;
    int most_stacks = kThreads / (kColumns * words);
    int height = (rows + most_stacks - 1) / most_stacks;
    int stacks = (rows + height - 1) / height;
    uint index = gl_LocalInvocationIndex / kColumns;
    // If the stacks do not divide the rows, the last overlaps the one before, and stores the same values again.
    ivec2 top = ivec2(gl_LocalInvocationIndex % kColumns, min(int(index % stacks) * height, rows - height));
    return Stack(top, height, int(index / stacks), stacks * words * kColumns == kThreads || index < stacks * words);
}

void begin_layer(Layer layer, int rows) {
    Stack stack = stack_of(layer, rows);
    uvec4 biases = weight_words[kWeightWords + layer.first_bias + (stack.exists ? stack.word : 0)];
    [[unroll]] for (int cell = 0; cell < kTallestStack; ++cell) {
        [[unroll]] for (int i = 0; i < kWordChannels; ++i) {
            sums[cell][i] = first_sum(unpack_pair(biases[i / 2])[i % 2]);
        }
    }
}

// One word of inputs from one column of the window. The weights of its rows lie `weight_step` apart.
void add_column(Stack stack, int window, Tile source, int first_word, int first_weight, int weight_step) {
    uvec4 inputs[kTallestStack + kMostWindow - 1];
    [[unroll]] for (int row = 0; row < stack.height + window - 1; ++row) {
        inputs[row] = shared_words[word_of(source, stack.top + ivec2(0, row)) + first_word];
    }
    [[unroll]] for (int y = 0; y < window; ++y) {
        [[unroll]] for (int i = 0; i < kWordChannels; ++i) {
            uvec4 weights = weight_words[first_weight + y * weight_step + i * kChunkWords];
            [[unroll]] for (int cell = 0; cell < stack.height; ++cell) {
                [[unroll]] for (int pair = 0; pair < 4; ++pair) {
                    sums[cell][i] = add_pair(sums[cell][i], unpack_pair(inputs[cell + y][pair]), unpack_pair(weights[pair]));
                }
            }
        }
    }
}

void add_inputs(Layer layer, int rows, int first_input, Tile source, int channels, int window) {
    Stack stack = stack_of(layer, rows);
    int words = channels / kWordChannels;
    int first_weight = layer.first_weight + first_input / kChunkChannels * chunk_step(layer) +
                       stack.word * kWordChannels * kChunkWords;
    if (stack.exists) {
        [[dont_unroll]] for (uint step = 0; step < window * words; ++step) {
            add_column(stack, window, source, int(step / words * source.cell_step + step % words),
                       first_weight + int(step / kChunkWords * chunk_step(layer) + step % kChunkWords),
                       window * channels / kChunkChannels * chunk_step(layer));
        }
    }
}

void store_outputs(Layer layer, int rows, int first_output, int count, Tile target, int activation) {
    Stack stack = stack_of(layer, rows);
    int in_target = stack.word - first_output / kWordChannels;
    if (stack.exists && (count == layer.outputs || uint(in_target) < count / kWordChannels)) {
        [[unroll]] for (int cell = 0; cell < stack.height; ++cell) {
            uvec4 word;
            [[unroll]] for (int pair = 0; pair < 4; ++pair) {
                half2 outputs = to_half2(total_of(sums[cell][2 * pair]), total_of(sums[cell][2 * pair + 1]));
                word[pair] = pack_pair(activated(outputs, activation));
            }
            shared_words[word_of(target, stack.top + ivec2(0, cell)) + in_target] = word;
        }
    }
}
