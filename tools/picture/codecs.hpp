// What picture_file.cpp is built from.
#pragma once

#include <csetjmp>
#include <cstdio>
#include <iosfwd>
#include <stdexcept>

#include "picture/picture_file.hpp"

namespace vernier::tools {

Picture read_png(std::FILE* file, const Admission& admit);
Picture read_jpeg(std::FILE* file, const Admission& admit);
Picture read_exr_picture(const std::filesystem::path& file, const Admission& admit);

void write_png(std::ofstream& stream, const Picture& picture);
void write_jpeg(std::ofstream& stream, const Picture& picture);
void write_exr_picture(std::ofstream& stream, const Picture& picture);

// libpng and libjpeg leave a failed call by longjmp. This turns that into an exception.
class ErrorTrap {
public:
    explicit ErrorTrap(const char* prefix) : prefix_(prefix) {}

    // While it calls the library, `calls` may hold nothing that has a destructor.
    template <typename Calls>
    void run(const Calls& calls) {
        if (setjmp(jump_) != 0) throw std::runtime_error(prefix_ + message_);
        calls();
    }

    [[noreturn]] void fail(const char* message) {
        message_ = message;
        std::longjmp(jump_, 1);
    }

private:
    std::jmp_buf jump_{};
    std::string prefix_;
    std::string message_;
};

inline constexpr const char* kCutShort = "the file is cut short";

// How a file's rows and columns must be turned to stand upright.
class Orientation {
public:
    Orientation() = default;
    // From EXIF data that starts at its TIFF header. Data that says nothing means upright.
    explicit Orientation(std::span<const uint8_t> exif);

    [[nodiscard]] Placement placement(Size stored) const;
    void apply(Picture& picture) const;

private:
    bool transposed_ = false;
    bool from_right_ = false;  // of the stored picture
    bool from_bottom_ = false;
};

// An ICC profile that says what the tags do. Empty for sRGB, which needs none.
std::vector<uint8_t> icc_profile_for(const Picture& picture);

// Turns 8-bit inks, with 255 for none, into sRGB. Uses the picture's profile if it has one, and drops it.
void convert_from_cmyk(Picture& picture);

}  // namespace vernier::tools
