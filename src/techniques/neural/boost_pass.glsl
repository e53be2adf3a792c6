#version 450
#extension GL_GOOGLE_include_directive : require

// What to add to history, so that the smooth kernel of sharp_history() passes through its texels. It undoes that kernel's
// blur down each column and then along each row, by a recursion forwards and one backwards.

#define NEURAL_BOOST_PASS
#include "techniques/neural/prelude.glsl"

layout(local_size_x = kBoostThreads) in;

const float kPole = (sqrt(1.0 - 4.0 * kSideTap) - (1.0 - 2.0 * kSideTap)) / (2.0 * kSideTap);
// Texels after which the recursion has forgotten how it began, to a thousandth.
const int kRunIn = 7;

const int kMargin = (kBoostThreads - kBoostColumns) / 2;
const int kRunOfRow = kBoostColumns * kBoostRows / kBoostThreads;

// Halves, of all but the last column. The odd width puts the rows in different banks.
shared uvec2 shared_texels[kBoostRows][kBoostThreads - 1];

// A thread's part of a column or of a row, with the run-in at each end.
vec3 run[NEURAL_MAX(kBoostRows, kRunOfRow) + 2 * kRunIn];

void unblur_run(int count) {
    const float kGain = 1.0 - kPole;
    int last = count + 2 * kRunIn - 1;
    run[0] /= kGain;
    [[unroll]] for (int i = 1; i <= last; ++i) {
        run[i] += kPole * run[i - 1];
    }
    run[last] /= kGain;
    [[unroll]] for (int i = last - 1; i >= kRunIn; --i) {
        run[i] += kPole * run[i + 1];
    }
    [[unroll]] for (int i = kRunIn; i < kRunIn + count; ++i) {
        run[i] *= kGain * kGain;
    }
}

// The picture is mirrored at its edges.
vec3 fetch_mirrored(ivec2 texel, ivec2 size) {
    ivec2 inside = max(min(max(texel, -1 - texel), 2 * size - 1 - texel), 0);
    return texelFetch(history_image, texel_of(min(inside, size - 1)), 0).rgb;
}

void main() {
    ivec2 size = geometry.display_size;
    int column = this_thread();
    ivec2 top = ivec2(gl_WorkGroupID.xy) * ivec2(kBoostColumns, kBoostRows) + ivec2(column - kMargin, 0);
    [[unroll]] for (int i = 0; i < kBoostRows + 2 * kRunIn; ++i) {
        run[i] = fetch_mirrored(top + ivec2(0, i - kRunIn), size);
    }
    uvec2 originals[kBoostRows];
    [[unroll]] for (int row = 0; row < kBoostRows; ++row) {
        originals[row] = pack_four(vec4(run[kRunIn + row], 0.0));
    }
    unblur_run(kBoostRows);
    if (column < kBoostThreads - 1) {
        [[unroll]] for (int row = 0; row < kBoostRows; ++row) {
            shared_texels[row][column] = pack_four(vec4(run[kRunIn + row], 0.0));
        }
    }
    barrier();

    ivec2 start = in_rows_of(kBoostRows, this_thread()).yx * ivec2(kRunOfRow, 1) + ivec2(kMargin, 0);
    [[unroll]] for (int i = 0; i < kRunOfRow + 2 * kRunIn; ++i) {
        run[i] = unpack_four(shared_texels[start.y][start.x + i - kRunIn]).rgb;
    }
    unblur_run(kRunOfRow);
    barrier();
    [[unroll]] for (int i = 0; i < kRunOfRow; ++i) {
        shared_texels[start.y][start.x + i] = pack_four(vec4(run[kRunIn + i], 0.0));
    }
    barrier();

    if (column >= kMargin && column < kMargin + kBoostColumns && top.x < size.x) {
        [[unroll]] for (int row = 0; row < kBoostRows; ++row) {
            vec3 boost = unpack_four(shared_texels[row][column]).rgb - unpack_four(originals[row]).rgb;
            if (top.y + row < size.y) {
                imageStore(boost_target, texel_of(top + ivec2(0, row)), vec4(boost * kBoostScale + kNoBoost, 0.0));
            }
        }
    }
}
