// A dump's image files, to and from what a GPU holds.
#pragma once

#include "sequence/dump.hpp"
#include "sequence/texel_layout.hpp"

namespace vernier::tools {

// How the values of a rectangle lie in memory. Its rows are in the host's order.
struct PackedRows {
    Size size;
    uint32_t values_per_pixel = 0;
    bool halves = false;  // or floats
    size_t row_bytes = 0;
};

// The layout that gives a shader the same values as the host's format did. Depth and exposure are never filtered, so
// a float does for them.
TexelLayout replay_layout(DumpedImage image, std::string_view format);

// Tightly packed, and losing nothing of the format.
PackedRows packed_rows(DumpedImage image, std::string_view format, Size size);

// `channels` has a letter for each of a pixel's first values.
void write_dumped_image(const std::filesystem::path& file, const Dump& dump, std::string_view channels,
                        const PackedRows& rows, const std::byte* values);

// First rounds the values to dump.output_format's own, since GPUs differ in how exactly they decode a texel.
void write_dumped_output(const std::filesystem::path& file, const Dump& dump, vnr_alpha alpha, const PackedRows& rows,
                         std::byte* values);

// The same file, from the corner of an image of dump.max_display_size in replay_layout.
void write_replayed_output(const std::filesystem::path& file, const Dump& dump, vnr_alpha alpha, Size size,
                           std::span<const std::byte> texels);

// The whole of an input image in replay_layout, with zero outside the rectangle. Empty if the frame has none.
std::vector<std::byte> read_host_image(const Sequence& sequence, size_t frame, DumpedImage image);

}  // namespace vernier::tools
