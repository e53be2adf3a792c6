// Runs layers on a tile in shared memory. A pass first defines kThreads, kLayerWords, and the most rows and outputs of
// any of its layers: kMostRows and kMostOutputs. Then each layer is:
//
//     begin_layer(layer, rows)
//     add_inputs(layer, rows, first_input, source, channels, window)      once for each tile that it reads
//     store_layer(layer, rows, target, activation)                        or store_outputs, for some of them
//
// The sums stay in registers in between, so a layer may overwrite its inputs once all have been read. A layer covers
// `rows` rows of kColumns cells. With a window of 3, a cell's inputs begin at the same position in `source`, which is
// two cells wider and higher. Every thread must make every call, with constants.

layout(local_size_x = kThreads) in;

shared uvec4 shared_words[kLayerWords];

// Cells, each with its channels in a run of words.
struct Tile {
    int first, cell_step, row_step;
};

// It takes NEURAL_TILE_WORDS. Columns lie an odd number of words apart, which puts a row's cells in different banks.
Tile tile_of(int rows, int channels) { return Tile(0, NEURAL_TILE_WORDS(1, rows, channels), channels / kWordChannels); }

int word_of(Tile tile, ivec2 cell) { return tile.first + cell.x * tile.cell_step + cell.y * tile.row_step; }

int words_of(int channels) { return channels / kActivationsInWord; }

const int kLinear = 0;
const int kRectified = 1;

#ifdef NEURAL_INT8
const int kGroupOutputs = kGroupSums;
const int kWordParts = kActivationsInWord / kBytesInPart;
#include "techniques/neural/numbers_bytes.glsl"
#else
const int kGroupOutputs = kHalvesInGroup;
const int kWordParts = kActivationsInWord;
#include "techniques/neural/numbers_halves.glsl"
#endif

// These also define wait_for_cells(): a barrier for layers of the same rows that touch nothing but each cell's own words.
#ifdef NEURAL_MATRICES
#include "techniques/neural/layers_matrices.glsl"
#else
#include "techniques/neural/layers_portable.glsl"
#endif

void store_layer(Layer layer, int rows, Tile target, int activation) {
    store_outputs(layer, rows, 0, layer.outputs, target, activation);
}

// Sums a layer that reads only the cell itself, after which its inputs may be overwritten.
void sum_layer(Layer layer, int rows, Tile source) {
    begin_layer(layer, rows);
    add_inputs(layer, rows, 0, source, layer.inputs, 1);
    wait_for_cells();
}
