#version 450
#extension GL_GOOGLE_include_directive : require

// A 3x3 layer on blocks, which lets a pixel's decisions depend on what lies six pixels away.

#define NEURAL_CONTEXT_PASS
#include "techniques/neural/prelude.glsl"

const int kThreads = kContextThreads;
const int kLayerWords = kContextWords;
const int kMostRows = kContextRows;
const int kMostOutputs = kContextWidth;

#include "techniques/neural/layers.glsl"

ivec2 first_block() { return ivec2(gl_WorkGroupID.xy) * ivec2(kColumns, kContextRows); }

Tile pooled_tile() { return tile_of(kContextRows + kHalo, kPooledWidth); }
Tile context_tile() { return tile_of(kContextRows, kContextWidth); }

// With zeros beyond the picture. No load is behind a branch, so all start at once.
void stage_pooled() {
    const int kCount = (kColumns + kHalo) * (kContextRows + kHalo) * kStoredPooledWords;
    [[unroll]] for (int first = 0; first < kCount; first += kThreads) {
        ivec2 item = in_rows_of(kStoredPooledWords, min(first + this_thread(), kCount - 1));
        ivec2 at = in_rows_of(kColumns + kHalo, item.y);
        ivec2 block = first_block() + at - 1;
        bool inside = is_within(block, grid.blocks);
        uvec4 word = detail_words[inside ? grid.first_pooled + buffer_word(block, grid.blocks, kStoredPooledWords) + item.x : 0];
        shared_words[word_of(pooled_tile(), at) + item.x] = inside ? word : kBlankWord;
    }
}

void write_context() {
    for (int number = this_thread(); number < kColumns * kContextRows * kStoredContextWords; number += kThreads) {
        ivec2 item = in_rows_of(kStoredContextWords, number);
        ivec2 at = in_rows_of(kColumns, item.y);
        if (is_within(first_block() + at, grid.blocks)) {
            context_words[buffer_word(first_block() + at, grid.blocks, kStoredContextWords) + item.x] =
                shared_words[word_of(context_tile(), at) + item.x];
        }
    }
}

void main() {
    stage_pooled();
    barrier();
    begin_layer(kSurvey, kContextRows);
    add_inputs(kSurvey, kContextRows, 0, pooled_tile(), kPooledWidth, 3);
    barrier();
    store_layer(kSurvey, kContextRows, context_tile(), kRectified);
    barrier();
    write_context();
}
