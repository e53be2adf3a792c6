// Shared by spatial.cpp and the shaders. train/spatial/model.py is the same algorithm in PyTorch; docs/spatial.md
// explains it.
//
// A "position" counts render pixels so that texel n lies at n. A "cell" is the square between four texels, and is named
// by the position of the first.

#include "techniques/common/per_pixel.h"

// The cells that a work group of the compute form analyses. Its pixels span one fewer each way, as they start anywhere.
const int kTileColumns = 9;
const int kTileRows = 14;
const int kTileThreads = 128;
const int kTileThreadRows = 16;

// Texels. Added to positions, so that a pixel right on a texel does not fall in either cell as rounding takes it.
const float kTieBreak = 1.0F / 512.0F;

// The trained numbers, in the order of train/spatial/model.py. cell.glsl has the features that they weigh.
struct Weights {
    // These find the edge.
    float outer_slope_in_gradient;
    float outer_slope_in_steepness;
    vec2 twists_in_ridge;
    vec2 bends_in_ridge;

    // TERM_by_PROPERTY is a weight in that term of the correction, times that property of the edge.
    float middle_by_steepness;
    float middle_by_diagonal;
    float middle_by_upright;
    float middle;
    float middle_by_contrast;
    float darkening;  // of the middle, times contrast and the level
    vec2 slope;
    float slope_alongside;
    float twist;
    vec2 slope_by_contrast;
    vec2 slope_by_upright;
    vec2 slope_by_diagonal;
    float twist_by_contrast;
    float twist_by_diagonal;
};

struct Constants {
    PixelGrid grid;          // gives positions, with the jitter taken out
    vec4 pixel_to_position;  // the same from the picture's corner: pixel * xy + zw
    vec4 position_to_color;  // to uv
    vec4 within_to_color;    // added to a scaled cell. Inset by kFetchInset, so that a fetch touches no other texel
    vec4 color_bounds;       // Region::uv_bounds
    vec4 gather_bounds;      // the uv of the first (xy) and the last (zw) cell's middle
    vec4 neighbour_offsets;  // the same for cells -1 and 1
    Weights weights;
    vec2 last_position;
    ivec2 color_offset;
    ivec2 last_texel;  // from color_offset
    ivec2 tile_size;   // pixels
    float sharpness;
    int copies_texels;  // every pixel lies on one
};
VNR_CONSTANTS(Constants)

VNR_BINDINGS_BEGIN(kBindings)
VNR_SAMPLED(1, highp, color_image, kHostColor, kLinear)
VNR_OUTPUT(0, highp, output_target)
VNR_BINDINGS_END
