// How the two passes with pixels go through a tile of kRows rows of cells, and through the samples round it.
// kSampleHalo is 1 for the 2x2 samples round each pixel, and 2 for the 3x3 nearest.

const ivec2 kTileCells = ivec2(kColumns, kRows);
const ivec2 kTilePixels = 2 * kTileCells;
const int kCellsInTile = kColumns * kRows;
const int kSamplePitch = kTilePixels.x + kSampleHalo;

// What the passes hand over of the far surface: the signed square root, in this many steps each way.
const float kFarLevels = 127.0;

ivec2 first_cell() { return ivec2(gl_WorkGroupID.xy) * kTileCells; }

// A thread takes a "pair": one column of a cell, the upper pixel first. In a half2 of a pair, x is the upper pixel's.
const int kPair = 2;

// wait_for_pairs() is a barrier between threads and the layers of their own cells. With matrices, a subgroup mostly
// has the pairs of its own strips, and need wait for no other.
#ifdef NEURAL_MATRICES
int pair_number() { return int(gl_SubgroupID * kSubgroupSize + gl_SubgroupInvocationID); }

void wait_for_pairs() {
    if (kSubgroupSize >= 2 * kM) {
        wait_for_cells();
    } else {
        barrier();
    }
}
#else
int pair_number() { return this_thread(); }
void wait_for_pairs() { barrier(); }
#endif

// As the layers count them.
ivec2 own_cell() { return in_rows_of(kColumns, pair_number() >> 1); }
int own_column() { return pair_number() & 1; }

// Within its cell.
int number_of_pixel(int row) { return 2 * row + own_column(); }

struct Pair {
    ivec2 cell;            // in the picture
    ivec2 indices[kPair];  // beyond the picture, its edge repeats
    bool exists[kPair];
};

Pair pair_in(ivec2 cell_of_tile) {
    ivec2 cell = first_cell() + cell_of_tile;
    ivec2 upper = 2 * cell + ivec2(own_column(), 0);
    ivec2 lower = upper + ivec2(0, 1);
    ivec2 size = geometry.display_size;
    return Pair(cell, ivec2[](min(upper, size - 1), min(lower, size - 1)), bool[](is_within(upper, size), is_within(lower, size)));
}

// In one instruction, which to_half2 is not.
half2 halves_of(vec2 values) { return unpack_pair(packHalf2x16(values)); }

// The samples of all the tile's pixels. In shared memory their rows lie kSamplePitch apart.
struct SampleWindow {
    vec2 first, size;
};

SampleWindow sample_window() {
    const float kToFirst = 0.5 - 0.5 * kSampleHalo;
    ivec2 corner = 2 * first_cell();
    vec2 first = floor(pixel_at(corner).position + kToFirst);
    vec2 last = floor(pixel_at(corner + kTilePixels - 1).position + kToFirst) + kSampleHalo;
    return SampleWindow(first, min(last - first + 1.0, vec2(kTilePixels + kSampleHalo)));
}

int sample_count(SampleWindow window) { return int(window.size.x * window.size.y); }

vec2 sample_in_window(SampleWindow window, int number) {
    float row = floor((float(number) + 0.5) / window.size.x);
    return vec2(float(number) - row * window.size.x, row);
}

int slot_of_sample(vec2 in_window) { return int(in_window.y * float(kSamplePitch) + in_window.x); }

vec2 span_of_sample(SampleWindow window, vec2 in_window) {
    return saturate(transform(window.first + in_window, geometry.sample_to_span));
}

// Each pass has its own.
void stage_sample(SampleWindow window, int number, Exposure exposure);

// The first round is behind no branch, so that its fetches start with the pass's others. At ratio 2 it is mostly all.
void stage_samples(SampleWindow window, Exposure exposure) {
    stage_sample(window, min(this_thread(), sample_count(window) - 1), exposure);
    for (int number = this_thread() + kThreads; number < sample_count(window); number += kThreads) {
        stage_sample(window, number, exposure);
    }
}

// Unlike fetch_history it keeps 32 bits.
vec4 fetch_at_place(sampler2D image, vec2 place) {
    vec2 uv = transform(saturate(place), geometry.place_to_history);
    return textureLod(image, swap_if_turned(uv), 0.0);
}

float luma_of(vec3 color) { return 0.25 * (color.r + color.b + 2.0 * color.g); }
