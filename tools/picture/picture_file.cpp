#include "picture/picture_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

#include "picture/alpha.hpp"
#include "picture/codecs.hpp"
#include "sequence/files.hpp"

namespace vernier::tools {

std::optional<PictureFormat> format_named_by(const std::filesystem::path& file) {
    const std::string extension = in_lower_case(file.extension().string());
    if (extension == ".png") return PictureFormat::kPng;
    if (extension == ".jpg" || extension == ".jpeg" || extension == ".jfif") return PictureFormat::kJpeg;
    if (extension == ".exr") return PictureFormat::kExr;
    return std::nullopt;
}

Picture read_picture(const std::filesystem::path& file, const Admission& admit) {
    if (!std::filesystem::is_regular_file(file)) {
        throw std::runtime_error(std::filesystem::exists(file) ? "it is not a regular file" : "the file is missing");
    }
    const auto close = [](std::FILE* opened) { std::fclose(opened); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(file.string().c_str(), "rb"));
    if (!stream) throw std::system_error(errno, std::generic_category(), "cannot open it");
    std::string start(4, '\0');
    start.resize(std::fread(start.data(), 1, start.size(), stream.get()));
    std::rewind(stream.get());

    const Admission admit_within_limits = [&](const Placement& placement, Sample sample) {
        for (const Size size : {placement.size, placement.canvas}) {
            if (std::max(size.width, size.height) > kMaxImageSide) {
                throw std::runtime_error(
                    fmt::format("it is {}, more than {} on a side", to_string(size), kMaxImageSide));
            }
        }
        if (admit) admit(placement, sample);
    };
    if (start == "\x89PNG") return read_png(stream.get(), admit_within_limits);
    if (start.starts_with("\xFF\xD8")) return read_jpeg(stream.get(), admit_within_limits);
    if (start == "\x76\x2F\x31\x01") return read_exr_picture(file, admit_within_limits);
    throw std::runtime_error(start.empty() ? "the file is empty" : "it is not a PNG, JPEG or OpenEXR file");
}

void require_storable(const Picture& picture, PictureFormat format) {
    if (is_linear(picture.pixels.sample()) != (format == PictureFormat::kExr)) {
        throw std::runtime_error(format == PictureFormat::kExr
                                     ? "it holds display colour, and OpenEXR is for linear light; write a .png or .jpg"
                                     : "it holds linear light, which would need a tone map; write an .exr");
    }
    if (format != PictureFormat::kJpeg) return;
    if (is_see_through(picture)) throw std::runtime_error("it has transparency, which JPEG cannot hold; write a .png");
    if (!picture.color.code_points.empty() && picture.color.icc_profile.empty()) {
        throw std::runtime_error("its colour space is a cICP chunk, which JPEG cannot hold; write a .png");
    }
}

void write_picture(const std::filesystem::path& file, const Picture& picture, PictureFormat format) {
    constexpr std::array kWriters{write_png, write_jpeg, write_exr_picture};  // by PictureFormat
    write_file(file, [&](std::ofstream& stream) { kWriters.at(static_cast<size_t>(format))(stream, picture); });
}

}  // namespace vernier::tools
