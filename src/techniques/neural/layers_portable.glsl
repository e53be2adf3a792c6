// Layers without matrices. A thread takes a "share" of the outputs for a "stack" of cells in one column. So it loads each
// weight once for all of them, and a 3x3 window's rows overlap.

const int kMostWindow = 3;

// In groups: one, unless the threads are too few.
#define share_of(outputs) (((outputs) / kGroupOutputs * kColumns + kThreads - 1) / kThreads)
#define most_stacks_of(outputs) (kThreads * share_of(outputs) / ((outputs) / kGroupOutputs * kColumns))
const int kTallestStack = (kMostRows + most_stacks_of(kMostOutputs) - 1) / most_stacks_of(kMostOutputs);

Sum sums[kTallestStack][share_of(kMostOutputs)][kGroupSums];

void wait_for_cells() { barrier(); }

// A thread's work in a layer.
struct Stack {
    ivec2 top;
    int height;
    int first_group, share;
    bool exists;
};

Stack stack_of(Layer layer, int rows) {
    int share = share_of(layer.outputs);
    int shares = layer.outputs / kGroupOutputs / share;
    int height = (rows + most_stacks_of(layer.outputs) - 1) / most_stacks_of(layer.outputs);
    int stacks = (rows + height - 1) / height;
    uint index = gl_LocalInvocationIndex / kColumns;
    // If the stacks do not divide the rows, the last overlaps the one before, and stores the same values again.
    ivec2 top = ivec2(gl_LocalInvocationIndex % kColumns, min(int(index % stacks) * height, rows - height));
    return Stack(top, height, int(index / stacks) * share, share, stacks * shares * kColumns == kThreads || index < stacks * shares);
}

int first_group_of(Layer layer) { return layer.first_bias * (kWordChannels / kGroupOutputs); }

void begin_layer(Layer layer, int rows) {
    Stack stack = stack_of(layer, rows);
    [[unroll]] for (int group = 0; group < stack.share; ++group) {
        [[unroll]] for (int i = 0; i < kGroupSums; ++i) {
            Sum sum = first_sum(first_group_of(layer) + (stack.exists ? stack.first_group : 0) + group, i);
            [[unroll]] for (int cell = 0; cell < kTallestStack; ++cell) {
                sums[cell][group][i] = sum;
            }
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
        [[unroll]] for (int word = 0; word < stack.share * kWordParts; ++word) {
            uvec4 weights = weight_words[first_weight + y * weight_step + word];
            int group = word / kWordParts;
            [[unroll]] for (int cell = 0; cell < stack.height; ++cell) {
                [[unroll]] for (int i = 0; i < kGroupSums; ++i) {
                    sums[cell][group][i] = add_products(sums[cell][group][i], inputs[cell + y], word % kWordParts, weights[i]);
                }
            }
        }
    }
}

void add_inputs(Layer layer, int rows, int first_input, Tile source, int channels, int window) {
    Stack stack = stack_of(layer, rows);
    int words = words_of(channels);
    // A word of inputs has as many words of weights as the layer has outputs.
    int first_weight = words_of(layer.first_weight * kWordChannels + first_input * layer.outputs) + stack.first_group * kWordParts;
    if (stack.exists) {
        [[dont_unroll]] for (uint step = 0; step < window * words; ++step) {
            add_column(stack, window, source, int(step / words * source.cell_step + step % words),
                       first_weight + int(step) * layer.outputs, window * words * layer.outputs);
        }
    }
}

void store_outputs(Layer layer, int rows, int first_output, int count, Tile target, int activation) {
    Stack stack = stack_of(layer, rows);
    int in_target = stack.first_group - first_output / kGroupOutputs;
    if (stack.exists && (count == layer.outputs || uint(in_target) < count / kGroupOutputs)) {
        [[unroll]] for (int group = 0; group < stack.share; ++group) {
            [[unroll]] for (int cell = 0; cell < stack.height; ++cell) {
                store_group(word_of(target, stack.top + ivec2(0, cell)), in_target + group,
                            first_group_of(layer) + stack.first_group + group, sums[cell][group], activation);
            }
        }
    }
}
