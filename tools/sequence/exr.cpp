#include "sequence/exr.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "sequence/exr_file.hpp"
#include "sequence/files.hpp"

namespace vernier::tools {
namespace {

// The fastest lossless codec that saves much, PIZ, takes eight times as long to write a frame and saves only a third.
constexpr Imf::Compression kCompression = Imf::NO_COMPRESSION;

template <typename ImageType>
constexpr ImageRole kRole = std::is_same_v<ImageType, DepthImage>    ? ImageRole::kDepth
                            : std::is_same_v<ImageType, MotionImage> ? ImageRole::kMotion
                            : std::is_same_v<ImageType, MaskImage>   ? ImageRole::kMask
                                                                     : ImageRole::kColor;
// By ImageRole, a letter for each.
constexpr std::array<std::string_view, 4> kWrittenChannels = {"RGB", "Z", "RG", "Y"};
constexpr size_t kAlphaChannel = 3;

template <typename Value, size_t kChannels>
Imf::Slice slice_of(const Image<Value, kChannels>& image, size_t channel, const Imath::Box2i& window) {
    constexpr Imf::PixelType kType = std::is_same_v<Value, Half> ? Imf::HALF : Imf::FLOAT;
    constexpr size_t kPixelBytes = sizeof(Value) * kChannels;
    return Imf::Slice::Make(kType, &image.at(0, 0, channel), window, kPixelBytes, kPixelBytes * image.size().width);
}

template <typename ImageType>
Imf::FrameBuffer frame_buffer(const ImageType& image, std::span<const std::string> names, const Imath::Box2i& window) {
    Imf::FrameBuffer buffer;
    for (size_t channel = 0; channel < names.size(); ++channel) {
        buffer.insert(names[channel], slice_of(image, channel, window));
    }
    return buffer;
}

// Programs that save only RGBA repeat a lone channel or pad it with a constant. Anything else is a picture, or packs
// several things, and its R would pass for depth unnoticed.
void require_padding(const ExrFile& file, const ExrChannels& chosen) {
    const Imath::Box2i& window = file.header(chosen.part).dataWindow();
    std::vector<std::string> names = chosen.names;
    names.insert(names.end(), chosen.siblings.begin(), chosen.siblings.end());
    Image<uint32_t, 3> bits(size_of(window));  // Of floats, so that a NaN equals its copy.
    file.read(chosen.part, frame_buffer(bits, names, window));
    const std::span<const uint32_t> values = bits.values();
    for (size_t channel = 1; channel < names.size(); ++channel) {
        bool repeats = true;
        bool constant = true;
        for (size_t pixel = 0; pixel < values.size(); pixel += 3) {
            repeats &= values[pixel + channel] == values[pixel];
            constant &= values[pixel + channel] == values[channel];
        }
        if (repeats || constant) continue;
        throw ExrError(
            fmt::format("holds different things in {0} and {1}, where one channel is wanted. If {0} is the one, put "
                        "#{0} after the file's name in the manifest",
                        names[0], names[channel]));
    }
}

// Compositors store less than the picture where its edges are empty, and renderers more for overscan.
template <typename Value, size_t kChannels>
Image<Value, kChannels> within_display(const Image<Value, kChannels>& stored, const Imf::Header& header) {
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& display = header.displayWindow();
    Image<Value, kChannels> shown(size_of(display));
    const int left = std::max(data.min.x, display.min.x);
    const int right = std::min(data.max.x, display.max.x);
    for (int y = std::max(data.min.y, display.min.y); y <= std::min(data.max.y, display.max.y) && left <= right; ++y) {
        std::copy_n(&stored.at(left - data.min.x, y - data.min.y), (right - left + 1) * kChannels,
                    &shown.at(left - display.min.x, y - display.min.y));
    }
    return shown;
}

template <typename ImageType>
ImageType read_image(const ExrFile& file, std::string_view choice, std::optional<Size> size) {
    const ExrChannels chosen = choose_channels(file.layers(), kRole<ImageType>, choice);
    const Imf::Header& header = file.header(chosen.part);
    const Size stored = size_of(header.dataWindow());
    const Size shown = size_of(header.displayWindow());
    if (size && stored != *size && shown != *size) {
        throw ExrError(fmt::format("is {}, not {}", to_string(shown), to_string(*size)));
    }
    file.require_whole(chosen.part);
    if (!chosen.siblings.empty()) require_padding(file, chosen);

    ImageType image(stored);
    file.read(chosen.part, frame_buffer(image, chosen.names, header.dataWindow()));
    if (size && stored != *size) image = within_display(image, header);
    if (kRole<ImageType> == ImageRole::kColor && chosen.names.size() <= kAlphaChannel) {
        for (size_t at = kAlphaChannel; at < image.values().size(); at += kAlphaChannel + 1) image.values()[at] = 1.0F;
    }
    return image;
}

// Where the "#" is, or the length.
size_t end_of_file_name(const std::string& source) {
    constexpr std::string_view kMark = ".exr#";
    const size_t folder = source.rfind('/') + 1;
    const size_t mark = in_lower_case(source).find(kMark, folder);
    return mark == std::string::npos ? source.size() : mark + kMark.size() - 1;
}

}  // namespace

std::filesystem::path without_layer(const std::filesystem::path& source) {
    return source.string().substr(0, end_of_file_name(source.string()));
}

template <typename ImageType>
ImageType read_exr(const std::filesystem::path& source, std::optional<Size> size) {
    const std::string file = without_layer(source).string();
    const std::string choice = source.string().erase(0, file.size() + 1);
    try {
        return read_image<ImageType>(ExrFile(file), choice, size);
    } catch (const ExrError& error) {
        throw std::runtime_error(fmt::format("{} {}", file, error.what()));
    } catch (const std::bad_alloc&) {
        throw std::runtime_error(file + " is too large for the memory that is left");
    }
}

template <typename ImageType>
void write_exr(const std::filesystem::path& file, const ImageType& image, ExrAlpha alpha) {
    Imf::Header header(static_cast<int>(image.size().width), static_cast<int>(image.size().height));
    header.compression() = kCompression;
    std::vector<std::string> names;
    for (const char letter : kWrittenChannels[static_cast<size_t>(kRole<ImageType>)]) names.emplace_back(1, letter);
    if (kRole<ImageType> == ImageRole::kColor && alpha == ExrAlpha::kWritten) names.emplace_back("A");
    write_file(file, [&](std::ofstream& stream) {
        write_scan_lines(stream, header, frame_buffer(image, names, header.dataWindow()));
    });
}

template ColorImage read_exr(const std::filesystem::path&, std::optional<Size>);
template ExactImage read_exr(const std::filesystem::path&, std::optional<Size>);
template DepthImage read_exr(const std::filesystem::path&, std::optional<Size>);
template MotionImage read_exr(const std::filesystem::path&, std::optional<Size>);
template MaskImage read_exr(const std::filesystem::path&, std::optional<Size>);
template void write_exr(const std::filesystem::path&, const ColorImage&, ExrAlpha);
template void write_exr(const std::filesystem::path&, const DepthImage&, ExrAlpha);
template void write_exr(const std::filesystem::path&, const MotionImage&, ExrAlpha);
template void write_exr(const std::filesystem::path&, const MaskImage&, ExrAlpha);

}  // namespace vernier::tools
