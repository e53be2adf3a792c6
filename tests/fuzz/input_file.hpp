#pragma once

#include <unistd.h>

#include <cstdint>
#include <string>

#include "sequence/files.hpp"

namespace vernier::tests {

// The readers take paths, so each input becomes a file in a folder of this process's own, under the current one.
inline std::filesystem::path write_input(const char* name, const uint8_t* data, size_t size) {
    std::filesystem::path file = std::filesystem::path("input-" + std::to_string(getpid())) / name;
    std::filesystem::remove(file);  // Replacing a file would make the file system wait for the disk.
    tools::write_file(file, std::string_view(reinterpret_cast<const char*>(data), size));
    return file;
}

}  // namespace vernier::tests
