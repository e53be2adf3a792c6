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
const int kMostOutputs = NEURAL_MAX(kHiddenChannels, kDecisions);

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

Tile detail_tile() { return tile_at(0, kRows + kHalo, kDetailWidth); }
Tile block_rows_tile() { return tile_at(kDetailWords, kRows / 2, kContextWidth); }
// In their place: the features, then each layer's outputs in turn.
Tile hidden_tile() { return tile_at(0, kRows, kHiddenChannels); }

// Each cell finds its block's.
Tile context_tile() {
    Tile tile = block_rows_tile();
    tile.row_halvings = 1;
    return tile;
}

void stage_detail() {
    NEURAL_STAGE(detail_tile(), kTileCells + kHalo, detail_words, 0, kStoredDetailWords, grid.cells, first_cell() - 1, 0, put_bytes)
}

void stage_context() {
    const ivec2 kSize = ivec2(kColumns, kRows / 2);
    NEURAL_STAGE(block_rows_tile(), kSize, context_words, 0, kStoredContextWords, grid.blocks, first_cell() >> 1, 1, put_word)
}

// The first layer's inputs from the other passes. Waits for every thread, as the features then overwrite them.
void gather_detail() {
    begin_layer(kGather, kRows);
    add_inputs(kGather, kRows, 0, detail_tile(), kDetailWidth, 3);
    add_inputs(kGather, kRows, 9 * kDetailWidth, context_tile(), kContextWidth, 1);
    barrier();
}

Decisions[kPair] decide(uvec4 features[kPair]) {
    int cell = word_of(hidden_tile(), own_cell());
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        put_features(cell, number_of_pixel(row), features[row], kResolveRange);
    }
    wait_for_pairs();
    add_inputs(kGather, kRows, 9 * kDetailWidth + kContextWidth, hidden_tile(), kResolveFeatures, 1);
    wait_for_cells();
    store_layer(kGather, kRows, hidden_tile(), kRectified);
    wait_for_cells();
    sum_layer(kThink, kRows, hidden_tile());
    store_layer(kThink, kRows, hidden_tile(), kRectified);
    wait_for_cells();
    sum_layer(kDecide, kRows, hidden_tile());

    Decisions decided[kPair];
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        if (row > 0) {
            wait_for_pairs();
        }
        store_outputs(kDecide, kRows, row * kHalfOfDecisions, kHalfOfDecisions, hidden_tile(), kLinear);
        wait_for_pairs();
        int word = cell + own_column() * kChunkWords;
        decided[row] = Decisions(uvec4[](shared_words[word], shared_words[word + 1]));
    }
    return decided;
}

// Each column of a cell has an image.
void keep_state(Pair pair, Decisions decided[kPair]) {
    vec4 state = vec4(of_both(decided, kState), of_both(decided, kState + 1)).xzyw;
    state = saturate(0.5 + 0.5 * state);
    if (is_within(pair.cell, grid.cells)) {
        if (own_column() == 0) {
            imageStore(state_target, pair.cell, state);
        } else {
            imageStore(second_state_target, pair.cell, state);
        }
    }
}

void write_pixel(ivec2 index, Blended blended, Exposure exposure) {
    imageStore(confidence_target, index, vec4(blended.confidence));
    finish_pixel(stored_pixel(index), pixel_at(index), blended.resolved, Exposure(exposure.knee, 1.0));
    // Only a frame that shows rejection has this target. Trust does not depend on where the samples fell.
    if (kOffScreen) {
        imageStore(view_target, texel_of(index), vec4(encode_paint(heat_paint(1.0 - blended.resolved.trust)), 0.0));
    }
}

void main() {
    Exposure exposure = current_exposure();
    SampleWindow window = sample_window();
    Pair pair = pair_in(own_cell());
    Evidence evidence = fetch_evidence(pair);
    stage_detail();
    stage_context();
    stage_samples(window, exposure);
    barrier();

    gather_detail();
    Nearest nearest[kPair] = {nearest_sample(window, pixel_at(pair.indices[0])), nearest_sample(window, pixel_at(pair.indices[1]))};
    evidence.changes[kWash] = wash_round(nearest[0], nearest[1]);
    Decisions decided[kPair] = decide(features_of(pair, nearest, evidence));

    keep_state(pair, decided);
    half2 changes[3] = history_change(evidence, decided);
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        vec3 change = vec3(changes[0][row], changes[1][row], changes[2][row]);
        Blended blended = blend_pixel(pair.indices[row], nearest[row], decided[row], evidence.warped[row], change,
                                      evidence.confidence[row], exposure);
        if (pair.exists[row]) {
            write_pixel(pair.indices[row], blended, exposure);
        }
    }
}
