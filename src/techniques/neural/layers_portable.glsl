// Layers by plain arithmetic. A thread takes one word of outputs for a "stack" of cells in one column. So it loads each
// weight once for all of them, and a 3x3 window's rows overlap.

const int kMostWindow = 3;
const int kMostStacks = kThreads / (kColumns * kMostOutputs / kWordChannels);
const int kTallestStack = (kMostRows + kMostStacks - 1) / kMostStacks;

half2 sums[kTallestStack][kWordChannels / 2];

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
        [[unroll]] for (int pair = 0; pair < 4; ++pair) {
            sums[cell][pair] = unpack_pair(biases[pair]);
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
                half2 twice = unpack_pair(inputs[cell + y][i / 2])[i % 2].xx;
                [[unroll]] for (int pair = 0; pair < 4; ++pair) {
                    sums[cell][pair] = fma(twice, unpack_pair(weights[pair]), sums[cell][pair]);
                }
            }
        }
    }
}

void add_inputs(Layer layer, int rows, int first_input, Tile source, int channels, int window) {
    Stack stack = stack_of(layer, rows);
    int words = channels / kWordChannels;
    int first_weight = kFirstPortableWeight + layer.first_weight + first_input / kChunkChannels * chunk_step(layer) +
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
                word[pair] = pack_pair(activated(sums[cell][pair], activation));
            }
            shared_words[word_of(target, stack.top + ivec2(0, cell)) + in_target] = word;
        }
    }
}
