#include "sequence/dump_images.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sequence/exr_file.hpp"
#include "sequence/files.hpp"

namespace vernier::tools {

namespace fs = std::filesystem;

namespace {

constexpr size_t kValuesPerTexel = std::tuple_size_v<Texel>;

Texel rounded(const Texel& values, const TexelLayout& layout) {
    std::array<std::byte, sizeof(Texel)> texel{};
    pack_texel(values, layout, texel.data());
    return unpack_texel(texel.data(), layout);
}

// Halves from 0 to 1 are few enough to round by a table.
void round_halves(const PackedRows& rows, const TexelLayout& layout, std::byte* values) {
    std::vector<std::array<Half, kValuesPerTexel>> table(Half(1).bits() + 1);
    for (size_t bits = 0; bits < table.size(); ++bits) {
        const float value = Half(Half::FromBits, static_cast<uint16_t>(bits));
        std::ranges::copy(rounded({value, value, value, value}, layout), table[bits].begin());
    }
    for (size_t y = 0; y < rows.size.height; ++y) {
        auto* row = reinterpret_cast<Half*>(values + y * rows.row_bytes);
        for (size_t index = 0; index < rows.size.width * kValuesPerTexel; ++index) {
            const size_t bits = row[index].isNegative() ? 0 : row[index].bits();
            row[index] = table[std::min(bits, table.size() - 1)][index % kValuesPerTexel];
        }
    }
}

void round_floats(const PackedRows& rows, const TexelLayout& layout, std::byte* values) {
    for (size_t y = 0; y < rows.size.height; ++y) {
        for (Texel& texel : std::span(reinterpret_cast<Texel*>(values + y * rows.row_bytes), rows.size.width)) {
            texel = rounded(texel, layout);
        }
    }
}

void write_output(const fs::path& file, const Dump& dump, vnr_alpha alpha, const PackedRows& rows,
                  const std::byte* values) {
    write_dumped_image(file, dump, alpha == VNR_ALPHA_UPSCALED ? "RGBA" : "RGB", rows, values);
}

// With no rounding, and with the rows as the file has them.
Image<float, kValuesPerTexel> read_values(const fs::path& path, std::string_view channels, Size size) {
    const ExrFile file(path);
    const Imf::Header& header = file.header(0);
    if (size_of(header.dataWindow()) != size) {
        throw ExrError(fmt::format("is {}, not {}", to_string(size_of(header.dataWindow())), to_string(size)));
    }
    file.require_whole(0);
    Image<float, kValuesPerTexel> image(size);
    Imf::FrameBuffer buffer;
    for (size_t index = 0; index < channels.size(); ++index) {
        const std::string name(1, channels[index]);
        if (std::ranges::count(file.layers().front().channels, name) == 0) throw ExrError("has no channel " + name);
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &image.at(0, 0, index), header.dataWindow(), sizeof(Texel),
                                             sizeof(Texel) * size.width));
    }
    file.read(0, buffer);
    return image;
}

}  // namespace

TexelLayout replay_layout(DumpedImage image, std::string_view format) {
    if (image == kDumpedDepth || image == kDumpedExposure) return {Encoding::kFloat, {32}};
    const std::optional<TexelLayout> layout = find_texel_layout(format);
    if (!layout) throw std::runtime_error(fmt::format("a dump cannot hold the format {}", format));
    return *layout;
}

PackedRows packed_rows(DumpedImage image, std::string_view format, Size size) {
    const auto values = static_cast<uint32_t>(kDumpedImages[image].channels.size());
    const bool halves = replay_layout(image, format).fits_halves();
    return {size, values, halves, size_t{size.width} * values * (halves ? sizeof(Half) : sizeof(float))};
}

void write_dumped_image(const fs::path& file, const Dump& dump, std::string_view channels, const PackedRows& rows,
                        const std::byte* values) {
    Imf::Header header(static_cast<int>(rows.size.width), static_cast<int>(rows.size.height));
    header.compression() = Imf::NO_COMPRESSION;  // The disk must keep up with the game.
    const size_t value_bytes = rows.halves ? sizeof(Half) : sizeof(float);
    const std::byte* top_row = values + (dump.is_bottom_up() ? (rows.size.height - 1) * rows.row_bytes : 0);
    Imf::FrameBuffer buffer;
    for (size_t index = 0; index < channels.size(); ++index) {
        // OpenEXR takes a step backwards as one that wraps round.
        buffer.insert(std::string(1, channels[index]),
                      Imf::Slice::Make(rows.halves ? Imf::HALF : Imf::FLOAT, top_row + index * value_bytes,
                                       header.dataWindow(), rows.values_per_pixel * value_bytes,
                                       dump.is_bottom_up() ? 0 - rows.row_bytes : rows.row_bytes));
    }
    write_file(file, [&](std::ofstream& stream) { write_scan_lines(stream, header, buffer); });
}

void write_dumped_output(const fs::path& file, const Dump& dump, vnr_alpha alpha, const PackedRows& rows,
                         std::byte* values) {
    const TexelLayout layout = replay_layout(kDumpedOutput, dump.output_format);
    if (layout.encoding != Encoding::kFloat) (rows.halves ? round_halves : round_floats)(rows, layout, values);
    write_output(file, dump, alpha, rows, values);
}

void write_replayed_output(const fs::path& file, const Dump& dump, vnr_alpha alpha, Size size,
                           std::span<const std::byte> texels) {
    const TexelLayout layout = replay_layout(kDumpedOutput, dump.output_format);
    const PackedRows rows = packed_rows(kDumpedOutput, dump.output_format, size);
    const auto write = [&](auto image) {
        for (uint32_t y = 0; y < size.height; ++y) {
            for (uint32_t x = 0; x < size.width; ++x) {
                const size_t texel = size_t{y} * dump.max_display_size.width + x;
                std::ranges::copy(unpack_texel(&texels[texel * layout.texel_bytes()], layout), &image.at(x, y));
            }
        }
        write_output(file, dump, alpha, rows, image.bytes().data());
    };
    rows.halves ? write(ColorImage(size)) : write(Image<float, kValuesPerTexel>(size));
}

std::vector<std::byte> read_host_image(const Sequence& sequence, size_t frame, DumpedImage image) {
    const Dump& dump = *sequence.dump;
    const std::optional<HostImagePlace>& place = dump.frames[frame].images[image];
    if (!place) return {};
    const Size size = dump.rectangle_size(dump.frames[frame], image);
    Image<float, kValuesPerTexel> values({1, 1}, dump.frames[frame].exposure_texel);
    if (const auto member = kDumpedImages[image].file) {
        const fs::path file = sequence.folder / sequence.frames[frame].files.*member;
        try {
            values = read_values(file, kDumpedImages[image].channels, size);
        } catch (const ExrError& error) {
            throw std::runtime_error(fmt::format("frame {}: {} {}", frame, file.string(), error.what()));
        }
    }

    const TexelLayout layout = replay_layout(image, place->format);
    std::vector<std::byte> texels(size_t{place->size.width} * place->size.height * layout.texel_bytes());
    for (uint32_t y = 0; y < size.height; ++y) {
        const size_t row = place->offset.y + (dump.is_bottom_up() ? size.height - 1 - y : y);
        for (uint32_t x = 0; x < size.width; ++x) {
            Texel texel{};
            std::copy_n(&values.at(x, y), texel.size(), texel.begin());
            pack_texel(texel, layout, &texels[(row * place->size.width + place->offset.x + x) * layout.texel_bytes()]);
        }
    }
    return texels;
}

}  // namespace vernier::tools
