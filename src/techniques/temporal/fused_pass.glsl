// The compute form. A work group guides a tile of samples, then resolves the display pixels nearest to them, so the
// guide never leaves the chip.

layout(local_size_x = kTileWidth, local_size_y = kTileHeight) in;

const ivec2 kTileSize = ivec2(kTileWidth, kTileHeight);
const ivec2 kCell = ivec2(8, 4);  // display pixels
const int kCellsAtOnce = kTileWidth * kTileHeight / (kCell.x * kCell.y);

// Halves, as in the fragment form's guide images.
shared uvec2 tile_guides[kTileHeight][kTileWidth][TEMPORAL_GUIDE_TEXELS];

// The first display pixel whose nearest sample is this one or a later one. Neighbouring groups must agree on it.
ivec2 first_pixel_of(ivec2 sample_index) {
    precise vec2 pixel = (vec2(sample_index) - 0.5 - geometry.pixel_to_sample.zw) * geometry.pixels_per_sample;
    return clamp(ivec2(ceil(pixel)), ivec2(0), geometry.display_size);
}

void guide_tile(Exposure exposure) {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    Guide guide = guide_sample(transform(vec2(texel), geometry.texel_to_span), exposure);
    [[unroll]] for (int i = 0; i < TEMPORAL_GUIDE_TEXELS; ++i) {
        tile_guides[gl_LocalInvocationID.y][gl_LocalInvocationID.x][i] =
            uvec2(packHalf2x16(guide.texels[i].xy), packHalf2x16(guide.texels[i].zw));
    }
    if (all(lessThan(texel, geometry.guide_size))) {
        imageStore(state_target, texel, guide.state);
    }
}

void resolve_in_tile(ivec2 index, vec2 first_sample, Exposure exposure) {
    Pixel pixel = pixel_at(index);
    // The clamp only settles a pixel that lies midway between this tile's sample and the next tile's.
    pixel.nearest = clamp(pixel.nearest, first_sample, first_sample + vec2(kTileSize - 1));
    ivec2 in_tile = ivec2(pixel.nearest - first_sample);
    vec4 guide[TEMPORAL_GUIDE_TEXELS];
    [[unroll]] for (int i = 0; i < TEMPORAL_GUIDE_TEXELS; ++i) {
        uvec2 halves = tile_guides[in_tile.y][in_tile.x][i];
        guide[i] = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
    }
    finish_pixel(rotated_pixel(index, geometry.display_size), pixel, resolve_pixel(pixel, guide, exposure), exposure);
}

// Brings a position past the end of a row of cells into a later row. A row holds at least half of kCellsAtOnce.
ivec2 wrapped(ivec2 at, int width) {
    ivec2 next_row = ivec2(-width, kCell.y);
    at += at.x >= width ? next_row : ivec2(0);
    return at.x >= width ? at + next_row : at;
}

void main() {
    Exposure exposure = current_exposure();
    guide_tile(exposure);
    barrier();

    ivec2 first_sample = ivec2(gl_WorkGroupID.xy) * kTileSize - kBorder;
    ivec2 first = first_pixel_of(first_sample);
    ivec2 size = first_pixel_of(first_sample + kTileSize) - first;

    // Each 32 threads take a cell at a time, in reading order. That keeps their stores compact, and all of them busy
    // whatever size the ratio gives the tile.
    uint thread = gl_LocalInvocationIndex;
    int width = max((size.x + kCell.x - 1) / kCell.x, 2) * kCell.x;
    ivec2 at = ivec2(thread % kCell.x + thread / (kCell.x * kCell.y) * kCell.x, thread / kCell.x % kCell.y);
    for (at = wrapped(at, width); at.y < size.y; at = wrapped(at + ivec2(kCellsAtOnce * kCell.x, 0), width)) {
        if (at.x < size.x) {
            resolve_in_tile(first + at, vec2(first_sample), exposure);
        }
    }
}
