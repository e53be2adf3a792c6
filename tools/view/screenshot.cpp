#include "view/screenshot.hpp"

#include <fmt/core.h>
#include <stb/stb_image_write.h>
#include <strings.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace vernier::tools::view {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& file, int error) {
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", file.string(),
                    error == EEXIST ? "it exists, and a screenshot never replaces a file" : std::strerror(error)));
}

// Without alpha, which the UI's blending has no need to keep opaque.
std::string encode_png(const Screenshot& picture) {
    std::vector<uint8_t> colors;
    colors.reserve(3 * picture.size().area());
    for (size_t value = 0; value < picture.values().size(); ++value) {
        if (value % 4 < 3) colors.push_back(picture.values()[value]);
    }
    std::string png;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
    };
    const auto [width, height] = picture.size();
    if (stbi_write_png_to_func(append, &png, static_cast<int>(width), static_cast<int>(height), 3, colors.data(), 0) ==
        0) {
        throw std::runtime_error("out of memory while encoding a PNG");
    }
    return png;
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
    if (!write_new_file(file, encode_png(picture))) fail(file, EEXIST);
}

fs::path save_numbered_screenshot(const Screenshot& picture) {
    const std::string png = encode_png(picture);
    for (unsigned number = 1;; ++number) {
        fs::path file = fmt::format("vernier-{:03}.png", number);
        if (write_new_file(file, png)) return file;
    }
}

}  // namespace vernier::tools::view
