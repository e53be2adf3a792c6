#version 450
#extension GL_GOOGLE_include_directive : require

// Two 3x3 layers on blocks, which let a pixel's decisions depend on what lies ten pixels away.

#define NEURAL_CONTEXT_PASS
#include "techniques/neural/prelude.glsl"

const int kThreads = kContextThreads;
const int kLayerWords = kContextWords;
const int kMostRows = kWidenedRows;
const int kMostOutputs = NEURAL_MAX(kWidenedWidth, kContextWidth);

#include "techniques/neural/layers.glsl"

ivec2 first_block() { return ivec2(gl_WorkGroupID.xy) * ivec2(kContextColumns, kContextRows); }

Tile pooled_tile() { return tile_at(0, kWidenedRows + kHalo, kPooledWidth); }
Tile context_tile() { return tile_at(0, kContextRows, kContextWidth); }

// Its last two columns hold anything. They reach only the two columns of context that are thrown away.
Tile widened_tile() { return tile_at(0, kWidenedRows, kWidenedWidth); }

void stage_pooled() {
    const ivec2 kSize = ivec2(kColumns, kWidenedRows) + kHalo;
    NEURAL_STAGE(pooled_tile(), kSize, detail_words, grid.first_pooled, kStoredPooledWords, grid.blocks, first_block() - kHalo, 0, put_word)
}

void run_window(Layer layer, int rows, Tile source, Tile target) {
    begin_layer(layer, rows);
    add_inputs(layer, rows, 0, source, layer.inputs / 9, 3);
    barrier();
    store_layer(layer, rows, target, kRectified);
    barrier();
}

void clear_beyond_picture() {
    for (int number = this_thread(); number < kColumns * kWidenedRows; number += kThreads) {
        ivec2 at = in_rows_of(kColumns, number);
        if (!is_within(first_block() + at - 1, grid.blocks)) {
            [[unroll]] for (int word = 0; word < words_of(kWidenedWidth); ++word) {
                shared_words[word_of(widened_tile(), at) + word] = kBlankWord;
            }
        }
    }
}

void write_context() {
    for (int number = this_thread(); number < kColumns * kContextRows * kStoredContextWords; number += kThreads) {
        ivec2 item = in_rows_of(kStoredContextWords, number);
        ivec2 at = in_rows_of(kColumns, item.y);
        if (at.x < kContextColumns && is_within(first_block() + at, grid.blocks)) {
            context_words[buffer_word(first_block() + at, grid.blocks, kStoredContextWords) + item.x] =
                shared_words[word_of(context_tile(), at) + item.x];
        }
    }
}

void main() {
    stage_pooled();
    barrier();
    run_window(kWiden, kWidenedRows, pooled_tile(), widened_tile());
    ivec2 corner = first_block() - 1;
    if (!is_within(corner, grid.blocks) || !is_within(corner + ivec2(kColumns, kWidenedRows) - 1, grid.blocks)) {
        clear_beyond_picture();
        barrier();
    }
    run_window(kNarrow, kContextRows, widened_tile(), context_tile());
    write_context();
}
