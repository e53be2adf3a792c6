// Screenshots as PNG files. None ever replaces a file. Failures throw, and leave no file behind.
#pragma once

#include <filesystem>

#include "sequence/image.hpp"

namespace vernier::tools::view {

using Screenshot = Image<uint8_t, 4>;

// So that a name that cannot serve is refused before any work. Makes the folder if it is missing.
void prepare_screenshot(const std::filesystem::path& file);

void save_screenshot(const Screenshot& picture, const std::filesystem::path& file);

// In the current folder, as the first of vernier-001.png, vernier-002.png and so on that is free.
std::filesystem::path save_numbered_screenshot(const Screenshot& picture);

}  // namespace vernier::tools::view
