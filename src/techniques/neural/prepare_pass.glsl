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

// From the pixels to their cells: their notes, and the first pixel's motion.
shared uint shared_notes[kTilePixels.y][kTilePixels.x];
shared uint shared_motions[kRows][kColumns];

Tile cell_tile() { return tile_at(0, kRows, kPrepareChannels); }

// A block's four cells lie one above another, so that pooling finds each in a row of its own.
int word_of_cell(ivec2 cell) {
    ivec2 at = in_rows_of(kColumns, (cell.y >> 1) * kBlockColumns + (cell.x >> 1));
    return word_of(cell_tile(), ivec2(at.x, at.y * kBlockCells + (cell.y & 1) * 2 + (cell.x & 1)));
}

// Waits for every thread, as the features overwrite the samples.
void prepare_pixels(SampleWindow window, Exposure exposure) {
    Prepared prepared[kPixelTurns];
    [[dont_unroll]] for (int turn = 0; turn < kPixelTurns; ++turn) {
        prepared[0] = prepared[1];  // so that no index varies
        prepared[1] = prepare_pixel(window, pixel_of_turn(turn), exposure);
    }
    barrier();
    [[unroll]] for (int turn = 0; turn < kPixelTurns; ++turn) {
        ivec2 in_tile = pixel_of_turn(turn);
        shared_words[word_of_cell(in_tile >> 1) + number_of_pixel(in_tile)] = prepared[turn].features;
        shared_notes[in_tile.y][in_tile.x] = prepared[turn].notes;
        if (number_of_pixel(in_tile) == 0) {
            shared_motions[in_tile.y >> 1][in_tile.x >> 1] = prepared[turn].motion;
        }
    }
}

// Any motion that is resampled at all counts as a whole unit.
float speed_feature(float pixels) {
    float units = pixels >= kRestingOffset ? max(pixels / kSpeedUnit, 1.0) : 0.0;
    return min(log2(1.0 + units) / kSpeedOctaves, 1.0);
}

// `notes` is the mean of its pixels'. A cell moves as its first pixel does.
void prepare_cell(ivec2 cell, vec2 notes, vec2 motion) {
    int word = word_of_cell(cell);
    uvec4 pixels[kCellPixels];
    float brightness = 0.0;
    [[unroll]] for (int i = 0; i < kCellPixels; ++i) {
        pixels[i] = shared_words[word + i];
        brightness += luma_among(pixels[i]) / kCellPixels;
    }
    [[unroll]] for (int i = 0; i < kCellPixels; ++i) {
        shared_words[word + i] = against_cell(pixels[i], brightness);
    }

    ivec2 in_picture = first_cell() + cell;
    float level = level_of(-kNotedOctaves * notes.y);
    if (is_within(in_picture, grid.cells)) {
        imageStore(level_target, in_picture, vec4(level));
    }
    uvec4 state = uvec4(0);
    float uncovering = 0.0;
    if (was_on_screen(previous_place_of(pixel_at(2 * in_picture).place, motion))) {
        vec2 uv = min(vec2(in_picture) + 0.5 + 0.5 * motion, grid.last_cell) * grid.cell_to_uv;
        state = uvec4(pack_four(2.0 * textureLod(state_image, uv, 0.0) - 1.0),
                      pack_four(2.0 * textureLod(second_state_image, uv, 0.0) - 1.0));
        uncovering = 2.0 * uncovering_between(textureLod(level_image, uv, 0.0).x, level) - 1.0;
    }
    vec2 between = fract(motion);
    float speed = speed_feature(abs(motion.x) + abs(motion.y));
    shared_words[word + kCellPixels] = state;
    shared_words[word + kCellPixels + 1] =
        uvec4(pack_four(vec4(brightness, 2.0 * dot(between, 1.0 - between), speed, uncovering)),
              pack_four(vec4(notes.x, grid.octaves, grid.youth, float(kMotionImage))));
}

vec2 mean_notes(ivec2 cell) {
    vec2 notes = vec2(0.0);
    [[unroll]] for (int i = 0; i < kCellPixels; ++i) {
        notes += unpackUnorm2x16(shared_notes[2 * cell.y + i / 2][2 * cell.x + i % 2]) / kCellPixels;
    }
    return notes;
}

// Beyond the picture, pooling finds zeros.
void clear_beyond_picture() {
    if (has_cell() && !is_within(first_cell() + own_cell(), grid.cells)) {
        [[unroll]] for (int word = 0; word < kDetailWidth / kWordChannels; ++word) {
            shared_words[word_of_cell(own_cell()) + word] = uvec4(0);
        }
    }
}

uvec2 bytes_of(uvec4 halves) {
    return uvec2(packUnorm4x8(vec4(unpack_four(halves.xy)) / kMostActivation),
                 packUnorm4x8(vec4(unpack_four(halves.zw)) / kMostActivation));
}

void write_detail() {
    // The last threads, as the first go on to pool.
    for (int number = kThreads - 1 - this_thread(); number < kCellsInTile * kStoredDetailWords; number += kThreads) {
        ivec2 item = in_rows_of(kStoredDetailWords, number);
        ivec2 cell = in_rows_of(kColumns, item.y);
        int word = word_of_cell(cell) + item.x * kChunkWords;
        if (is_within(first_cell() + cell, grid.cells)) {
            detail_words[buffer_word(first_cell() + cell, grid.cells, kStoredDetailWords) + item.x] =
                uvec4(bytes_of(shared_words[word]), bytes_of(shared_words[word + 1]));
        }
    }
}

// Of each block, one cell.
Tile block_tile(int cell) {
    Tile cells = cell_tile();
    return Tile(word_of(cells, ivec2(0, cell)), cells.cell_step, kBlockCells * cells.row_step, 0);
}

// In the words that detail leaves free.
Tile pooled_tile() {
    Tile tile = block_tile(0);
    tile.first += kDetailWidth / kWordChannels;
    return tile;
}

void pool() {
    begin_layer(kPool, kPoolRows);
    [[dont_unroll]] for (int cell = 0; cell < kBlockCells; ++cell) {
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
    prepare_pixels(window, exposure);
    barrier();
    if (has_cell()) {
        prepare_cell(own_cell(), mean_notes(own_cell()), unpackHalf2x16(shared_motions[own_cell().y][own_cell().x]));
    }
    barrier();

    sum_layer(kSense, kRows, cell_tile());
    store_layer(kSense, kRows, cell_tile(), kRectified);
    wait_for_cells();
    sum_layer(kSqueeze, kRows, cell_tile());
    store_layer(kSqueeze, kRows, cell_tile(), kRectified);
    barrier();
    if (!is_within(first_cell() + kTileCells - 1, grid.cells)) {
        clear_beyond_picture();
        barrier();
    }
    write_detail();
    pool();
    barrier();
    write_pooled();
}
