#version 450
#extension GL_GOOGLE_include_directive : require

// Warps all that is remembered, and runs the layers that need no neighbours. So the last pass can
// overwrite the only copy of history.

#define NEURAL_PREPARE_PASS
#include "techniques/neural/prelude.glsl"

const int kThreads = kPrepareThreads;
const int kRows = kPrepareRows;
const int kSampleHalo = 1;
const int kLayerWords = kPrepareWords;
const int kMostRows = kRows;
const int kMostOutputs = NEURAL_MAX(kSensedWidth, NEURAL_MAX(kDetailWidth, kPooledWidth));

// clang-format off
#include "techniques/temporal/encoding.glsl"
#include "techniques/temporal/fetches.glsl"
#include "techniques/temporal/motion.glsl"
#include "techniques/temporal/pixel.glsl"
#include "techniques/temporal/judging.glsl"
#include "techniques/temporal/levels.glsl"
#include "techniques/neural/layers.glsl"
#include "techniques/neural/pixels.glsl"
#include "techniques/neural/history_filter.glsl"
#include "techniques/neural/warping.glsl"
// clang-format on

// Display pixels a frame, and doublings of that, over which the speed feature runs.
const float kSpeedUnit = 1.0 / 8.0;
const float kSpeedOctaves = 8.0;

const int kBlockColumns = kColumns / 2;
const int kPoolRows = kRows / kBlockCells;

// Cell after cell, an odd number of words apart. So every other cell of two rows makes a row as well.
const int kCellStep = kPrepareChannels / kWordChannels + 1;
Tile cell_tile() { return Tile(0, kCellStep, kColumns * kCellStep); }

// The layers have the tile's even rows first and then the odd ones. So pooling finds each cell of a block in a row.
ivec2 cell_of_tile(ivec2 in_layers) {
    ivec2 row = in_rows_of(kRows / 2, in_layers.y);
    return ivec2(in_layers.x, 2 * row.x + row.y);
}

// What a pair tells the other of its cell: halves of its sums of luma and of the reactive mask, and its closenesses' product.
shared uvec2 shared_notes[kThreads];

// Any motion that is resampled at all counts as a whole unit.
float speed_feature(float pixels) {
    float units = pixels >= kRestingOffset ? max(pixels / kSpeedUnit, 1.0) : 0.0;
    return min(log2(1.0 + units) / kSpeedOctaves, 1.0);
}

// A cell moves as its first pixel does, so only the left pair's is used.
struct CellsPast {
    vec4 left_state, right_state;
    float level;
    bool on_screen;
};

CellsPast fetch_cells_past(ivec2 cell, vec2 motion, bool on_screen) {
    vec2 uv = min(vec2(cell) + 0.5 + 0.5 * motion, grid.last_cell) * grid.cell_to_uv;
    return CellsPast(textureLod(state_image, uv, 0.0), textureLod(second_state_image, uv, 0.0),
                     textureLod(level_image, uv, 0.0).x, on_screen);
}

void prepare_cell(ivec2 cell, vec2 motion, CellsPast past, float brightness, float reactive, float log2_closeness) {
    float level = level_of(log2_closeness);
    if (is_within(cell, grid.cells)) {
        imageStore(level_target, cell, vec4(level));
    }
    vec4 left = past.on_screen ? 2.0 * past.left_state - 1.0 : vec4(0.0);
    vec4 right = past.on_screen ? 2.0 * past.right_state - 1.0 : vec4(0.0);
    float uncovering = past.on_screen ? 2.0 * uncovering_between(past.level, level) - 1.0 : 0.0;
    vec2 between = fract(motion);
    float speed = speed_feature(abs(motion.x) + abs(motion.y));
    int word = word_of(cell_tile(), own_cell());
    put_features(word, kCellPixels, vec4(left.xy, right.xy), vec4(left.zw, right.zw), kSenseRange);
    put_features(word, kCellPixels + 1, vec4(brightness, 2.0 * dot(between, 1.0 - between), speed, uncovering),
                 vec4(reactive, grid.octaves, grid.youth, grid.object_motion), kSenseRange);
}

// Warps the pair, and leaves the features in the tile.
void prepare_pair(Pair pair, Surroundings seen[kPair], Exposure exposure) {
    Past past[kPair] = {fetch_past(pair.indices[0], seen[0]), fetch_past(pair.indices[1], seen[1])};
    CellsPast cells_past = fetch_cells_past(pair.cell, seen[0].near_motion, past[0].on_screen);
    // Most frames keep the last one's exposure.
    [[branch]] if ((!kToneMapped && exposure.knee_ratio != 1.0) || !past[0].on_screen || !past[1].on_screen) {
        [[unroll]] for (int row = 0; row < kPair; ++row) {
            past[row] = brought_up_to_date(past[row], seen[row], exposure);
        }
    }
    vec4 first[kPair], second[kPair];
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        warp_pixel(pair.indices[row], pair.exists[row], seen[row], past[row], first[row], second[row]);
    }

    vec2 sums = vec2(first[0].w + first[1].w, seen[0].nearest.a + seen[1].nearest.a);
    float closeness = seen[0].closeness * seen[1].closeness;
    shared_notes[pair_number()] = uvec2(packHalf2x16(sums), floatBitsToUint(closeness));
    wait_for_pairs();
    uvec2 note = shared_notes[pair_number() ^ 1];
    vec2 means = (sums + unpackHalf2x16(note.x)) / kCellPixels;

    [[unroll]] for (int row = 0; row < kPair; ++row) {
        first[row].w = companded(first[row].w - means.x);
        put_features(word_of(cell_tile(), own_cell()), number_of_pixel(row), first[row], second[row], kSenseRange);
    }
    if (own_column() == 0) {
        prepare_cell(pair.cell, seen[0].near_motion, cells_past, means.x, means.y,
                     log2(closeness * uintBitsToFloat(note.y)) / kCellPixels);
    }
    wait_for_pairs();
}

// Beyond the picture, pooling finds zeros.
void clear_beyond_picture(Pair pair) {
    if (own_column() == 0 && !is_within(pair.cell, grid.cells)) {
        [[unroll]] for (int word = 0; word < words_of(kDetailWidth); ++word) {
            shared_words[word_of(cell_tile(), own_cell()) + word] = kBlankWord;
        }
    }
}

void write_detail() {
    // The last threads, as the first go on to pool.
    for (int number = kThreads - 1 - this_thread(); number < kCellsInTile * kStoredDetailWords; number += kThreads) {
        ivec2 item = in_rows_of(kStoredDetailWords, number);
        ivec2 cell = cell_of_tile(in_rows_of(kColumns, item.y));
        if (is_within(first_cell() + cell, grid.cells)) {
            detail_words[buffer_word(first_cell() + cell, grid.cells, kStoredDetailWords) + item.x] =
                uvec4(eight_bytes(item.y * kCellStep, 2 * item.x), eight_bytes(item.y * kCellStep, 2 * item.x + 1));
        }
    }
}

// Of each block, one cell.
Tile block_tile(int cell) {
    return Tile(word_of(cell_tile(), ivec2(cell & 1, (cell >> 1) * kRows / 2)), 2 * kCellStep, 2 * kColumns * kCellStep);
}

// In the words that detail leaves free.
Tile pooled_tile() {
    Tile tile = block_tile(0);
    tile.first += words_of(kDetailWidth);
    return tile;
}

void pool() {
    begin_layer(kPool, kPoolRows);
    [[unroll]] for (int cell = 0; cell < kBlockCells; ++cell) {
        add_inputs(kPool, kPoolRows, cell * kDetailWidth, block_tile(cell), kDetailWidth, 1);
    }
    store_layer(kPool, kPoolRows, pooled_tile(), kRectified);
}

void write_pooled() {
    for (int number = this_thread(); number < kPoolRows * kColumns * kStoredPooledWords; number += kThreads) {
        ivec2 item = in_rows_of(kStoredPooledWords, number);
        ivec2 block = (first_cell() >> 1) + in_rows_of(kBlockColumns, item.y);
        if (is_within(block, grid.blocks)) {
            detail_words[grid.first_pooled + buffer_word(block, grid.blocks, kStoredPooledWords) + item.x] =
                shared_words[word_of(pooled_tile(), in_rows_of(kColumns, item.y)) + item.x];
        }
    }
}

void main() {
    Exposure exposure = current_exposure();
    SampleWindow window = sample_window();
    stage_samples(window, exposure);
    barrier();
    Pair pair = pair_in(cell_of_tile(own_cell()));
    Surroundings seen[kPair] = {look_round(window, pixel_at(pair.indices[0])), look_round(window, pixel_at(pair.indices[1]))};
    barrier();  // the features overwrite the samples
    prepare_pair(pair, seen, exposure);

    sum_layer(kSense, kRows, cell_tile());
    store_layer(kSense, kRows, cell_tile(), kRectified);
    wait_for_cells();
    sum_layer(kSqueeze, kRows, cell_tile());
    store_layer(kSqueeze, kRows, cell_tile(), kRectified);
    barrier();
    if (!is_within(first_cell() + kTileCells - 1, grid.cells)) {
        clear_beyond_picture(pair);
        barrier();
    }
    write_detail();
    pool();
    barrier();
    write_pooled();
}
