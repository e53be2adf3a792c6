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

// Detail and context; then the features, and each layer's outputs in turn.
Tile hidden_tile() { return tile_of(kRows, kHiddenChannels); }

// The first layer's inputs from the other passes. Each pair of a cell brings half of them.
void stage_detail_and_context(Pair pair) {
    const int kEights = kDetailWidth / kWordChannels;
    ivec2 cell = min(pair.cell, grid.cells - 1);
    int first = word_of(hidden_tile(), own_cell());
    [[unroll]] for (int turn = 0; turn < kEights; turn += 2) {
        int number = turn + own_column();
        put_eight_bytes(first, number, detail_bytes[buffer_word(cell, grid.cells, kEights) + number]);
    }
    [[unroll]] for (int turn = 0; turn < kStoredContextWords; turn += 2) {
        int number = min(turn + own_column(), kStoredContextWords - 1);
        shared_words[first + words_of(kDetailWidth) + number] =
            context_words[buffer_word(cell >> 1, grid.blocks, kStoredContextWords) + number];
    }
}

Decisions[kPair] decide(uvec4 features[kPair]) {
    begin_layer(kGather, kRows);
    add_inputs(kGather, kRows, 0, hidden_tile(), kDetailWidth + kContextWidth, 1);
    wait_for_pairs();
    int cell = word_of(hidden_tile(), own_cell());
    [[unroll]] for (int row = 0; row < kPair; ++row) {
        put_features(cell, number_of_pixel(row), features[row], kResolveRange);
    }
    wait_for_pairs();
    add_inputs(kGather, kRows, kDetailWidth + kContextWidth, hidden_tile(), kResolveFeatures, 1);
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
    stage_detail_and_context(pair);
    stage_samples(window, exposure);
    barrier();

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
