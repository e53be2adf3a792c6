#version 450
#extension GL_GOOGLE_include_directive : require

// The last pass: the layers that decide for each pixel, and the filters and the blend that carry that out.

#define NEURAL_RESOLVE_PASS
#include "techniques/neural/prelude.glsl"

const int kThreads = kResolveThreads;
const int kRows = kResolveRows;
const int kSampleHalo = kHalo;
const int kLayerWords = kResolveWords;
const int kMostRows = kRows;
const int kMostOutputs = kHiddenChannels;

// The family's fetches name these; nothing here reads them.
layout(binding = 7) uniform sampler2D state_image;
layout(binding = 8) uniform sampler2D reactive_image;

// clang-format off
#include "techniques/temporal/encoding.glsl"
#include "techniques/temporal/fetches.glsl"
#include "techniques/temporal/pixel.glsl"
#include "techniques/temporal/finish.glsl"
#include "techniques/debug_views/paints.glsl"
#include "techniques/neural/layers.glsl"
#include "techniques/neural/pixels.glsl"
#include "techniques/neural/evidence.glsl"
#include "techniques/neural/blending.glsl"
// clang-format on

// The features, then each layer's outputs in turn.
Tile hidden_tile() { return tile_at(0, kRows, kHiddenChannels); }
Tile detail_tile() { return tile_at(kHiddenWords, kRows + kHalo, kDetailWidth); }
Tile block_rows_tile() { return tile_at(kHiddenWords + kDetailWords, kRows / 2, kContextWidth); }
// Of the cells' upper pixels, in place of the last two. Those of the lower pixels end in hidden_tile().
Tile upper_tile() { return tile_at(kHiddenWords, kRows, kHalfOfDecisions); }

// Each cell finds its block's.
Tile context_tile() {
    Tile tile = block_rows_tile();
    tile.row_halvings = 1;
    return tile;
}

// Each pixel's wash waits in its thread's registers while the layers run. A queue needs no index that varies.
half4 washes[kPixelTurns];

half4 shift_washes(half4 newest) {
    half4 oldest = washes[0];
    [[unroll]] for (int turn = 0; turn + 1 < kPixelTurns; ++turn) {
        washes[turn] = washes[turn + 1];
    }
    washes[kPixelTurns - 1] = newest;
    return oldest;
}

uvec2 widened_detail(uint bytes) { return pack_four(unpackUnorm4x8(bytes) * kMostDetail); }

void put_detail(int first, int number, uvec4 bytes) {
    put_halves(first, 2 * number, uvec4(widened_detail(bytes.x), widened_detail(bytes.y)));
    put_halves(first, 2 * number + 1, uvec4(widened_detail(bytes.z), widened_detail(bytes.w)));
}

void stage_detail() {
    NEURAL_STAGE(detail_tile(), kTileCells + kHalo, detail_words, kStoredDetailWords, grid.cells, first_cell() - 1, 0, put_detail)
}

void stage_context() {
    const ivec2 kSize = ivec2(kColumns, kRows / 2);
    NEURAL_STAGE(block_rows_tile(), kSize, context_words, kStoredContextWords, grid.blocks, first_cell() >> 1, 1, put_halves)
}

void make_features(SampleWindow window) {
    [[dont_unroll]] for (int turn = 0; turn < kPixelTurns; ++turn) {
        ivec2 in_tile = pixel_of_turn(turn);
        Nearest nearest = nearest_sample(window, pixel_at(index_of(in_tile)));
        half4 wash = wash_round(nearest);
        shared_words[word_of(hidden_tile(), in_tile >> 1) + number_of_pixel(in_tile)] =
            features_of(index_of(in_tile), nearest, wash.rgb);
        shift_washes(wash);
    }
}

void decide() {
    begin_layer(kGather, kRows);
    add_inputs(kGather, kRows, 0, detail_tile(), kDetailWidth, 3);
    add_inputs(kGather, kRows, 9 * kDetailWidth, context_tile(), kContextWidth, 1);
    add_inputs(kGather, kRows, 9 * kDetailWidth + kContextWidth, hidden_tile(), kResolveFeatures, 1);
    barrier();  // for upper_tile() too
    store_layer(kGather, kRows, hidden_tile(), kRectified);
    wait_for_cells();
    run_layer(kThink, kRows, hidden_tile(), hidden_tile(), kRectified);
    wait_for_cells();
    run_layer(part_of(kDecide, 0, kHalfOfDecisions), kRows, hidden_tile(), upper_tile(), kLinear);
    run_layer(part_of(kDecide, kHalfOfDecisions, kHalfOfDecisions), kRows, hidden_tile(), hidden_tile(), kLinear);
}

int word_of_decisions(ivec2 in_tile) {
    int cell = (in_tile.y & 1) == 0 ? word_of(upper_tile(), in_tile >> 1) : word_of(hidden_tile(), in_tile >> 1);
    return cell + (in_tile.x & 1) * kChunkWords;
}

// Of two pixels side by side.
vec4 state_from(ivec2 in_tile) {
    int word = word_of_decisions(in_tile) + 1;
    return saturate(0.5 + 0.5 * vec4(unpack_four(uvec2(shared_words[word].w, shared_words[word + kChunkWords].w))));
}

void write_state() {
    for (int number = this_thread(); number < kCellsInTile; number += kThreads) {
        ivec2 cell = in_rows_of(kColumns, number);
        if (is_within(first_cell() + cell, grid.cells)) {
            imageStore(state_target, first_cell() + cell, state_from(2 * cell));
            imageStore(second_state_target, first_cell() + cell, state_from(2 * cell + ivec2(0, 1)));
        }
    }
}

void resolve_pixel(SampleWindow window, ivec2 in_tile, half4 wash, Exposure exposure) {
    ivec2 index = index_of(in_tile);
    Pixel pixel = pixel_at(index);
    int word = word_of_decisions(in_tile);
    Blended blended = blend_pixel(index, pixel, nearest_sample(window, pixel),
                                  decisions_in(shared_words[word], shared_words[word + 1]), wash, exposure);
    imageStore(confidence_target, texel_of(index), vec4(blended.confidence));
    finish_pixel(stored_pixel(index), pixel, blended.resolved, Exposure(exposure.knee, 1.0));
    // Only a frame that shows rejection has this target. Trust does not depend on where the samples fell.
    if (kOffScreen) {
        imageStore(view_target, texel_of(index), vec4(encode_paint(heat_paint(1.0 - blended.resolved.trust)), 0.0));
    }
}

void main() {
    Exposure exposure = current_exposure();
    SampleWindow window = sample_window();
    stage_detail();
    stage_context();
    stage_samples(window, exposure);
    barrier();
    make_features(window);
    barrier();
    decide();
    barrier();

    write_state();
    [[dont_unroll]] for (int turn = 0; turn < kPixelTurns; ++turn) {
        half4 wash = shift_washes(to_half4(0.0));
        if (is_in_picture(pixel_of_turn(turn))) {
            resolve_pixel(window, pixel_of_turn(turn), wash, exposure);
        }
    }
}
