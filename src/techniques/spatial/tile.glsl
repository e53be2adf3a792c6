// The compute form. A work group analyses each cell under its pixels once, and then resolves the pixels.

#include "techniques/common/rotation.glsl"

layout(local_size_x = kTileThreads / kTileThreadRows, local_size_y = kTileThreadRows) in;

const int kTileCells = kTileColumns * kTileRows;
// Each thread works on this many pixels at once, so that their fetches overlap.
const int kPixelsAtOnce = 2;
// Times a cell's range. A correction this large reaches the end of the range all the same.
const float kLargestCorrection = 256.0;

// 32 bytes a cell, as shared memory limits how many groups run at once. The halves count in units of the cell's range
// of green, so their rounding does not show, however bright or flat the cell is.
shared uvec4 tile_polynomials[kTileCells];
shared uvec4 tile_colors[kTileCells];

uvec2 pack_halves(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }

vec4 unpack_halves(uvec2 pairs) { return vec4(unpackHalf2x16(pairs.x), unpackHalf2x16(pairs.y)); }

void store_cell(uint index, Cell cell) {
    float span = cell.range.y - cell.range.x;
    float per_span = 1.0 / max(span, kDarkest);
    vec4 bilinear = (cell.bilinear - vec4(cell.range.x, 0.0, 0.0, 0.0)) * per_span;
    vec4 correction = clamp(cell.correction * per_span, -kLargestCorrection, kLargestCorrection);
    float damping = min(cell.damping * per_span * per_span, kLargestHalf);
    tile_polynomials[index] = uvec4(pack_halves(bilinear), pack_halves(correction));
    tile_colors[index] = uvec4(pack_halves(vec4(cell.hue, damping)), floatBitsToUint(vec2(span, cell.range.x)));
}

Cell load_cell(int index) {
    uvec4 polynomials = tile_polynomials[index];
    uvec4 colors = tile_colors[index];
    vec4 hue_and_damping = unpack_halves(colors.xy);
    return Cell(unpack_halves(polynomials.xy), unpack_halves(polynomials.zw), vec2(0.0, 1.0), hue_and_damping.rgb,
                hue_and_damping.a, uintBitsToFloat(colors.zw));
}

vec2 position_of(ivec2 pixel) {
    precise vec2 position = fma(vec2(pixel), constants.pixel_to_position.xy, constants.pixel_to_position.zw);
    return within_picture(position);
}

void analyse_tile(vec2 first_cell) {
    [[unroll]] for (int first = 0; first < kTileCells; first += kTileThreads) {
        uint index = first + gl_LocalInvocationIndex;
        if (index < kTileCells) {
            vec2 cell = first_cell + vec2(index % kTileColumns, index / kTileColumns);
            store_cell(index, analyse_cell(min(cell, floor(constants.last_position))));
        }
    }
}

vec4 resolve_in_tile(ivec2 pixel, vec2 first_cell) {
    vec2 position = position_of(pixel);
    vec2 cell = floor(position);
    vec2 in_tile = cell - first_cell;
    return resolve_pixel(load_cell(int(in_tile.y * kTileColumns + in_tile.x)), cell, position - cell);
}

void resolve_along_row(ivec2 pixel, int end, vec2 first_cell) {
    const int kStride = int(gl_WorkGroupSize.x);
    vec4 colors[kPixelsAtOnce];
    [[unroll]] for (int i = 0; i < kPixelsAtOnce; ++i) {
        colors[i] = resolve_in_tile(ivec2(min(pixel.x + i * kStride, end - 1), pixel.y), first_cell);
    }
    [[unroll]] for (int i = 0; i < kPixelsAtOnce; ++i) {
        if (i == 0 || pixel.x + i * kStride < end) {
            ivec2 rotated = rotated_pixel(pixel + ivec2(i * kStride, 0), constants.grid.rectangle.zw);
            VNR_STORE_OUTPUT(output_target, rotated + constants.grid.rectangle.xy, colors[i]);
        }
    }
}

void main() {
    ivec2 first = ivec2(gl_WorkGroupID.xy) * constants.tile_size;
    vec2 first_cell = floor(position_of(first));
    analyse_tile(first_cell);
    barrier();

    ivec2 end = min(first + constants.tile_size, constants.grid.rectangle.zw);
    ivec2 stride = ivec2(gl_WorkGroupSize.xy) * ivec2(kPixelsAtOnce, 1);
    for (int x = first.x + int(gl_LocalInvocationID.x); x < end.x; x += stride.x) {
        for (int y = first.y + int(gl_LocalInvocationID.y); y < end.y; y += stride.y) {
            resolve_along_row(ivec2(x, y), end.x, first_cell);
        }
    }
}
