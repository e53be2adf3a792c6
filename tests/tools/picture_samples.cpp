#include "picture_samples.hpp"

#include <png.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
// This needs <cstdio> first.
#include <jpeglib.h>

namespace vernier::tests {
namespace {

// Big-endian if `wide`.
std::vector<uint8_t> paint_row(const Painter& paint, uint32_t width, uint32_t y, int channels, bool wide) {
    std::vector<uint8_t> row;
    for (uint32_t x = 0; x < width; ++x) {
        for (int channel = 0; channel < channels; ++channel) {
            const unsigned value = paint(x, y, channel);
            if (wide) row.push_back(static_cast<uint8_t>(value >> 8U));
            row.push_back(static_cast<uint8_t>(value));
        }
    }
    return row;
}

const uint8_t* bytes_of(const std::string& text) { return reinterpret_cast<const uint8_t*>(text.data()); }

}  // namespace

void PngSample::write(const std::filesystem::path& file, const Painter& paint) const {
    std::FILE* stream = std::fopen(file.c_str(), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, size.width, size.height, bits, type, interlaced ? 1 : 0, 0, 0);
    if (type == kPalette) {
        std::vector<png_color> palette;
        palette.reserve(1U << bits);
        for (unsigned entry = 0; entry < 1U << bits; ++entry) {
            palette.push_back({static_cast<png_byte>(entry), static_cast<png_byte>(255 - entry), 7});
        }
        png_set_PLTE(png, info, palette.data(), static_cast<int>(palette.size()));
    }
    for (const bool after_palette : {false, true}) {
        after_palette ? png_write_info(png, info) : png_write_info_before_PLTE(png, info);
        for (const auto& [name, data] : chunks) {
            if ((name == "tRNS") == after_palette) png_write_chunk(png, bytes_of(name), bytes_of(data), data.size());
        }
    }
    png_set_packing(png);
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (uint32_t y = 0; y < size.height; ++y) {
            png_write_row(png, paint_row(paint, size.width, y, png_get_channels(png, info), bits == 16).data());
        }
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    std::fclose(stream);
}

void JpegSample::write(const std::filesystem::path& file, const Painter& paint) const {
    std::FILE* stream = std::fopen(file.c_str(), "wb");
    jpeg_error_mgr errors{};
    jpeg_compress_struct state{};
    state.err = jpeg_std_error(&errors);
    jpeg_create_compress(&state);
    jpeg_stdio_dest(&state, stream);
    state.image_width = size.width;
    state.image_height = size.height;
    state.input_components = channels;
    state.in_color_space = std::array{JCS_GRAYSCALE, JCS_UNKNOWN, JCS_RGB, JCS_CMYK}.at(channels - 1);
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, 100, TRUE);
    if (progressive) jpeg_simple_progression(&state);
    jpeg_start_compress(&state, TRUE);
    if (orientation != 0) {
        const std::string exif = std::string("Exif\0\0", 6) + exif_with_orientation(orientation);
        jpeg_write_marker(&state, JPEG_APP0 + 1, bytes_of(exif), static_cast<unsigned>(exif.size()));
    }
    if (!profile.empty()) jpeg_write_icc_profile(&state, profile.data(), static_cast<unsigned>(profile.size()));
    for (uint32_t y = 0; y < size.height; ++y) {
        std::vector<uint8_t> row = paint_row(paint, size.width, y, channels, false);
        uint8_t* start = row.data();
        jpeg_write_scanlines(&state, &start, 1);
    }
    jpeg_finish_compress(&state);
    jpeg_destroy_compress(&state);
    std::fclose(stream);
}

std::string exif_with_orientation(int orientation) {
    // Big-endian, with one entry: tag 0x0112, one SHORT.
    return std::string("MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", 19) + static_cast<char>(orientation) +
           std::string(6, '\0');
}

tools::Image<uint16_t, 4> decode(const std::filesystem::path& file) {
    int width = 0;
    int height = 0;
    uint16_t* values = stbi_load_16(file.c_str(), &width, &height, nullptr, 4);
    if (values == nullptr) throw std::runtime_error(file.string() + ": " + stbi_failure_reason());
    tools::Image<uint16_t, 4> image({static_cast<uint32_t>(width), static_cast<uint32_t>(height)});
    std::copy_n(values, image.values().size(), image.values().begin());
    stbi_image_free(values);
    return image;
}

}  // namespace vernier::tests
