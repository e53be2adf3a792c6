// Reads and writes PNG, JPEG and OpenEXR pictures.
#pragma once

#include <filesystem>
#include <functional>

#include "picture/picture.hpp"

namespace vernier::tools {

enum class PictureFormat : uint8_t { kPng, kJpeg, kExr };

// By the extension, in any case.
std::optional<PictureFormat> format_named_by(const std::filesystem::path& file);

// Sees a picture before its pixels are decoded, and may throw to refuse it.
using Admission = std::function<void(const Placement& upright, Sample sample)>;

// The file's contents decide its format, whatever its name. The picture comes out upright. Errors name the cause but
// not the file.
Picture read_picture(const std::filesystem::path& file, const Admission& admit = {});

// Throws if the format would change how the picture looks.
void require_storable(const Picture& picture, PictureFormat format);

// The file appears complete or not at all.
void write_picture(const std::filesystem::path& file, const Picture& picture, PictureFormat format);

}  // namespace vernier::tools
