// Picture files of every kind, made with the libraries and not with the program's writers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "sequence/image.hpp"

namespace vernier::tests {

// A sample, as the file stores it.
using Painter = std::function<unsigned(uint32_t x, uint32_t y, int channel)>;

// PNG's colour types.
enum PngType { kGrey = 0, kRgb = 2, kPalette = 3, kGreyAlpha = 4, kRgba = 6 };

struct PngSample {
    PngType type = kRgb;
    int bits = 8;
    bool interlaced = false;
    // Written as they are, after the palette if they are tRNS and before it otherwise.
    std::vector<std::pair<std::string, std::string>> chunks;
    tools::Size size = {9, 7};

    // A palette's entry n is (n, 255 - n, 7).
    void write(const std::filesystem::path& file, const Painter& paint) const;
};

struct JpegSample {
    int channels = 3;  // 1 is grey, and 4 is CMYK with 255 for no ink
    bool progressive = false;
    int orientation = 0;  // EXIF's; 0 for no EXIF data
    std::vector<uint8_t> profile;
    tools::Size size = {48, 32};

    void write(const std::filesystem::path& file, const Painter& paint) const;
};

// From the TIFF header on.
std::string exif_with_orientation(int orientation);

// A PNG or JPEG as stb_image reads it: RGBA, with 65535 for full.
tools::Image<uint16_t, 4> decode(const std::filesystem::path& file);

}  // namespace vernier::tests
