#include "view/screenshot.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "metrics/png.hpp"

namespace vernier::tools::view {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& file, int error) {
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", file.string(),
                    error == EEXIST ? "it exists, and a screenshot never replaces a file" : std::strerror(error)));
}

std::string encode_without_alpha(const Screenshot& picture) {
    Image<uint8_t, 3> colors(picture.size());
    for (size_t pixel = 0; pixel < picture.size().area(); ++pixel) {
        std::memcpy(&colors.values()[3 * pixel], &picture.values()[4 * pixel], 3);
    }
    return encode_png(colors);
}

// Returns false if the name is taken.
bool write_new_file(const fs::path& file, std::string_view contents) {
    std::FILE* stream = std::fopen(file.c_str(), "wbx");
    if (stream == nullptr) {
        if (errno == EEXIST) return false;
        fail(file, errno);
    }
    const bool written = std::fwrite(contents.data(), 1, contents.size(), stream) == contents.size();
    if (std::fclose(stream) != 0 || !written) {
        const int error = errno;
        fs::remove(file);
        fail(file, error);
    }
    return true;
}

}  // namespace

void prepare_screenshot(const fs::path& file) {
    if (strcasecmp(file.extension().c_str(), ".png") != 0) {
        throw std::runtime_error(fmt::format("a screenshot is a PNG, so {} must end in .png", file.string()));
    }
    std::error_code reported_below;
    fs::create_directories(file.parent_path(), reported_below);
    if (!write_new_file(file, "")) fail(file, EEXIST);
    fs::remove(file);
}

void save_screenshot(const Screenshot& picture, const fs::path& file) {
    if (!write_new_file(file, encode_without_alpha(picture))) fail(file, EEXIST);
}

fs::path save_numbered_screenshot(const Screenshot& picture) {
    const std::string png = encode_without_alpha(picture);
    for (unsigned number = 1;; ++number) {
        fs::path file = fmt::format("vernier-{:03}.png", number);
        if (write_new_file(file, png)) return file;
    }
}

}  // namespace vernier::tools::view
