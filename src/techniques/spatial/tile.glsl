// The compute form. A work group analyses each cell under its pixels once, and then resolves the pixels.

layout(local_size_x = kGroupWidth, local_size_y = kGroupHeight) in;

const int kTileCells = kTileColumns * kTileRows;
const int kGroupSize = kGroupWidth * kGroupHeight;

shared vec4 tile_bilinear[kTileCells];
shared vec4 tile_corrections[kTileCells];
shared vec4 tile_hues[kTileCells];
shared vec2 tile_ranges[kTileCells];

vec2 position_of(ivec2 pixel) {
    precise vec2 position = fma(vec2(pixel), constants.pixel_to_position.xy, constants.pixel_to_position.zw);
    return within_picture(position);
}

void analyse_tile(vec2 first_cell) {
    [[unroll]] for (int first = 0; first < kTileCells; first += kGroupSize) {
        uint index = first + gl_LocalInvocationIndex;
        vec2 cell = first_cell + vec2(index % kTileColumns, index / kTileColumns);
        Cell analysis = analyse_cell(min(cell, floor(constants.last_position)));
        if (index < kTileCells) {
            tile_bilinear[index] = analysis.bilinear;
            tile_corrections[index] = analysis.correction;
            tile_hues[index] = vec4(analysis.hue, analysis.damping);
            tile_ranges[index] = analysis.range;
        }
    }
}

void resolve_in_tile(ivec2 pixel, vec2 first_cell) {
    vec2 position = position_of(pixel);
    vec2 cell = floor(position);
    vec2 in_tile = cell - first_cell;
    int index = int(in_tile.y * kTileColumns + in_tile.x);
    vec4 hue = tile_hues[index];
    Cell analysis = Cell(tile_bilinear[index], tile_corrections[index], tile_ranges[index], hue.rgb, hue.a);
    vec4 color = resolve_pixel(analysis, cell, position - cell);
    VNR_STORE_OUTPUT(output_target, pixel + constants.grid.rectangle.xy, color);
}

void main() {
    ivec2 first = ivec2(gl_WorkGroupID.xy) * constants.tile_size;
    vec2 first_cell = floor(position_of(first));
    analyse_tile(first_cell);
    barrier();

    ivec2 end = min(first + constants.tile_size, constants.grid.rectangle.zw);
    for (int x = first.x + int(gl_LocalInvocationID.x); x < end.x; x += kGroupWidth) {
        for (int y = first.y + int(gl_LocalInvocationID.y); y < end.y; y += kGroupHeight) {
            resolve_in_tile(ivec2(x, y), first_cell);
        }
    }
}
