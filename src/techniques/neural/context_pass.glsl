#version 450
#extension GL_GOOGLE_include_directive : require

// Two 3x3 layers on blocks, which let a pixel's decisions depend on what lies ten pixels away.

#define NEURAL_CONTEXT_PASS
#include "techniques/neural/prelude.glsl"

const int kThreads = kContextThreads;
const int kLayerWords = kContextWords;
const int kMostRows = kWidenedRows;
// Plain arithmetic widens in parts, as all the sums would not fit a thread's registers.
#ifdef NEURAL_MATRICES
const int kWidenedAtOnce = kWidenedWidth;
#else
const int kWidenedAtOnce = kChunkChannels;
#endif
const int kMostOutputs = NEURAL_MAX(kWidenedAtOnce, kContextWidth);

#include "techniques/neural/layers.glsl"

ivec2 first_block() { return ivec2(gl_WorkGroupID.xy) * ivec2(kContextColumns, kContextRows); }

Tile pooled_tile() { return tile_at(0, kWidenedRows + kHalo, kPooledWidth); }
Tile context_tile() { return tile_at(0, kContextRows, kContextWidth); }

// Its last two columns are never written. They reach only the two columns of context that are thrown away.
Tile widened_tile() { return tile_at(kPooledWords, kWidenedRows, kWidenedWidth); }

void stage_pooled() {
    const ivec2 kSize = ivec2(kColumns, kWidenedRows) + kHalo;
    NEURAL_STAGE(pooled_tile(), kSize, pooled_words, kStoredPooledWords, grid.blocks, first_block() - kHalo, 0, put_halves)
}

void widen() {
    [[dont_unroll]] for (int first = 0; first < kWidenedWidth; first += kWidenedAtOnce) {
        Layer part = part_of(kWiden, first, kWidenedAtOnce);
        Tile target = widened_tile();
        target.first += first / kWordChannels;
        begin_layer(part, kWidenedRows);
        add_inputs(part, kWidenedRows, 0, pooled_tile(), kPooledWidth, 3);
        store_layer(part, kWidenedRows, target, true);
    }
}

void clear_beyond_picture() {
    for (int number = this_thread(); number < kColumns * kWidenedRows; number += kThreads) {
        ivec2 at = in_rows_of(kColumns, number);
        if (!is_within(first_block() + at - 1, grid.blocks)) {
            [[unroll]] for (int word = 0; word < kWidenedWidth / kWordChannels; ++word) {
                shared_words[word_of(widened_tile(), at) + word] = uvec4(0);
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
    widen();
    barrier();
    clear_beyond_picture();
    barrier();
    begin_layer(kNarrow, kContextRows);
    add_inputs(kNarrow, kContextRows, 0, widened_tile(), kWidenedWidth, 3);
    store_layer(kNarrow, kContextRows, context_tile(), true);
    barrier();
    write_context();
}
