// The OpenEXR files of sequences and results. An image's type decides the channels that are written:
// ColorImage R, G, B (and A on request); DepthImage Z; MotionImage R, G; MaskImage Y. exr_layers.hpp finds them in
// files from elsewhere. A missing A is read as 1.
#pragma once

#include <filesystem>
#include <optional>

#include "sequence/image.hpp"

namespace vernier::tools {

// Read as a ColorImage is, but with no rounding of a file's floats.
using ExactImage = Image<float, 4>;

// "frame.exr#Depth" names a file, and a layer or channels in it. This is the file.
std::filesystem::path without_layer(const std::filesystem::path& source);

// Throws, naming the file and the cause, unless the file is whole, is `size` large if given, and has the channels.
template <typename ImageType>
ImageType read_exr(const std::filesystem::path& source, std::optional<Size> size);

enum class ExrAlpha { kLeftOut, kWritten };

// The file appears complete or not at all. Only a ColorImage has alpha.
template <typename ImageType>
void write_exr(const std::filesystem::path& file, const ImageType& image, ExrAlpha alpha = ExrAlpha::kLeftOut);

}  // namespace vernier::tools
