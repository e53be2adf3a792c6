// OpenEXR files. An image's type decides its channels:
// ColorImage R, G, B (A is read when present, 1 otherwise, and written on request); DepthImage Z; MotionImage R, G;
// MaskImage Y.
#pragma once

#include <filesystem>
#include <optional>

#include "sequence/image.hpp"

namespace vernier::tools {

// Read as a ColorImage is, but with no rounding of a file's floats.
using ExactImage = Image<float, 4>;

// Makes OpenEXR refuse an oversized header before it allocates anything for it.
void limit_exr_size();

// Throws, naming the file and the cause, unless the file is whole, is `size` large if given, and has the channels.
template <typename ImageType>
ImageType read_exr(const std::filesystem::path& file, std::optional<Size> size);

enum class ExrAlpha { kLeftOut, kWritten };

// The file appears complete or not at all. Only a ColorImage has alpha.
template <typename ImageType>
void write_exr(const std::filesystem::path& file, const ImageType& image, ExrAlpha alpha = ExrAlpha::kLeftOut);

}  // namespace vernier::tools
