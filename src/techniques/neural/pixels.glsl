// How the two passes with pixels go through a tile of kRows rows of cells, and through the samples round it.
// kSampleHalo is 1 for the 2x2 samples round each pixel, and 2 for the 3x3 nearest.

const ivec2 kTileCells = ivec2(kColumns, kRows);
const ivec2 kTilePixels = 2 * kTileCells;
const int kCellsInTile = kColumns * kRows;
const int kSamplePitch = kTilePixels.x + kSampleHalo;

// What the passes hand over of the far surface: the signed square root, in this many steps each way.
const float kFarLevels = 127.0;

ivec2 first_cell() { return ivec2(gl_WorkGroupID.xy) * kTileCells; }

// A thread takes a cell's upper pixel and then the one below, which finds its texels in the cache.
const int kPixelTurns = 2;
ivec2 pixel_of_turn(int turn) { return in_rows_of(kTilePixels.x, this_thread()) * ivec2(1, 2) + ivec2(0, turn); }

// The first threads take one each.
bool has_cell() { return this_thread() < kCellsInTile; }
ivec2 own_cell() { return in_rows_of(kColumns, this_thread()); }

// Within its cell.
int number_of_pixel(ivec2 in_tile) { return (in_tile.y & 1) * 2 + (in_tile.x & 1); }

// A pixel of the tile in the picture, whose edge repeats beyond it.
ivec2 index_of(ivec2 in_tile) { return min(2 * first_cell() + in_tile, geometry.display_size - 1); }

bool is_in_picture(ivec2 in_tile) { return is_within(2 * first_cell() + in_tile, geometry.display_size); }

// The samples of all the tile's pixels. In shared memory their rows lie kSamplePitch apart.
struct SampleWindow {
    vec2 first, size;
};

SampleWindow sample_window() {
    const float kToFirst = 0.5 - 0.5 * kSampleHalo;
    vec2 first = floor(pixel_at(index_of(ivec2(0))).position + kToFirst);
    vec2 last = floor(pixel_at(index_of(kTilePixels - 1)).position + kToFirst) + kSampleHalo;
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

// Unlike fetch_history it keeps 32 bits.
vec4 fetch_at_place(sampler2D image, vec2 place) {
    vec2 uv = transform(saturate(place), geometry.place_to_history);
    return textureLod(image, swap_if_turned(uv), 0.0);
}

float luma_of(vec3 color) { return dot(color, vec3(0.25, 0.5, 0.25)); }
