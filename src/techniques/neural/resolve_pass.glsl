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

uvec2 widened_detail(uint bytes) { return pack_four(unpackUnorm4x8(bytes) * kMostActivation); }

void put_detail(int first, int number, uvec4 bytes) {
    put_halves(first, 2 * number, uvec4(widened_detail(bytes.x), widened_detail(bytes.y)));
    put_halves(first, 2 * number + 1, uvec4(widened_detail(bytes.z), widened_detail(bytes.w)));
}

void stage_detail() {
    NEURAL_STAGE(detail_tile(), kTileCells + kHalo, detail_words, 0, kStoredDetailWords, grid.cells, first_cell() - 1, 0, put_detail)
}

void stage_context() {
    const ivec2 kSize = ivec2(kColumns, kRows / 2);
    NEURAL_STAGE(block_rows_tile(), kSize, context_words, 0, kStoredContextWords, grid.blocks, first_cell() >> 1, 1, put_halves)
}

// What a thread keeps of a pixel in its registers while the layers run.
struct Waiting {
    uvec4 features;
    half4 wash;
    uvec4 decisions[kChunkWords];
};

// Loops over them move the second into the first, so that no index varies.
Waiting waiting[kPixelTurns];

void make_features(SampleWindow window) {
    [[dont_unroll]] for (int turn = 0; turn < kPixelTurns; ++turn) {
        ivec2 index = index_of(pixel_of_turn(turn));
        Nearest nearest = nearest_sample(window, pixel_at(index));
        waiting[0] = waiting[1];
        waiting[1].wash = wash_round(nearest);
        waiting[1].features = features_of(index, nearest, waiting[1].wash.rgb);
    }
}

// Leaves the decisions in the sums.
void decide() {
    begin_layer(kGather, kRows);
    add_inputs(kGather, kRows, 0, detail_tile(), kDetailWidth, 3);
    add_inputs(kGather, kRows, 9 * kDetailWidth, context_tile(), kContextWidth, 1);
    barrier();
    [[unroll]] for (int turn = 0; turn < kPixelTurns; ++turn) {
        ivec2 in_tile = pixel_of_turn(turn);
        shared_words[word_of(hidden_tile(), in_tile >> 1) + number_of_pixel(in_tile)] = waiting[turn].features;
    }
    barrier();
    add_inputs(kGather, kRows, 9 * kDetailWidth + kContextWidth, hidden_tile(), kResolveFeatures, 1);
    wait_for_cells();
    store_layer(kGather, kRows, hidden_tile(), kRectified);
    wait_for_cells();
    sum_layer(kThink, kRows, hidden_tile());
    store_layer(kThink, kRows, hidden_tile(), kRectified);
    wait_for_cells();
    sum_layer(kDecide, kRows, hidden_tile());
}

// Returns the state that two pixels side by side hold, for the first of them.
vec4 hand_out_decisions(int turn) {
    store_outputs(kDecide, kRows, turn * kHalfOfDecisions, kHalfOfDecisions, hidden_tile(), kLinear);
    barrier();
    ivec2 in_tile = pixel_of_turn(turn);
    int cell = word_of(hidden_tile(), in_tile >> 1);
    int word = cell + (in_tile.x & 1) * kChunkWords;
    waiting[turn].decisions = uvec4[](shared_words[word], shared_words[word + 1]);
    uvec2 state = uvec2(waiting[turn].decisions[1].w, shared_words[cell + kChunkWords + 1].w);
    return saturate(0.5 + 0.5 * vec4(unpack_four(state)));
}

void resolve_pixel(SampleWindow window, ivec2 index, Waiting own, Exposure exposure) {
    Pixel pixel = pixel_at(index);
    Blended blended = blend_pixel(index, pixel, nearest_sample(window, pixel),
                                  decisions_in(own.decisions[0], own.decisions[1]), own.wash, exposure);
    imageStore(confidence_target, index, vec4(blended.confidence));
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
    decide();

    ivec2 first = pixel_of_turn(0);
    bool keeps_state = (first.x & 1) == 0 && is_in_picture(first);
    vec4 state = hand_out_decisions(0);
    barrier();
    vec4 second_state = hand_out_decisions(1);
    if (keeps_state) {
        imageStore(state_target, first_cell() + (first >> 1), state);
        imageStore(second_state_target, first_cell() + (first >> 1), second_state);
    }
    [[dont_unroll]] for (int turn = 0; turn < kPixelTurns; ++turn) {
        if (is_in_picture(pixel_of_turn(turn))) {
            resolve_pixel(window, index_of(pixel_of_turn(turn)), waiting[0], exposure);
        }
        waiting[0] = waiting[1];
    }
}
