#include "sequence/exr.hpp"

#include <OpenEXR/IexBaseExc.h>
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputFile.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfStdIO.h>

#include <array>
#include <mutex>
#include <stdexcept>
#include <type_traits>

#include "sequence/files.hpp"

namespace vernier::tools {
namespace {

// The fastest lossless codec that saves much, PIZ, takes eight times as long to write a frame and saves only a third.
constexpr Imf::Compression kCompression = Imf::NO_COMPRESSION;

constexpr std::array<const char*, 3> channel_names(const ColorImage& /*kind*/) { return {"R", "G", "B"}; }
constexpr std::array<const char*, 3> channel_names(const ExactImage& /*kind*/) { return {"R", "G", "B"}; }
constexpr std::array<const char*, 1> channel_names(const DepthImage& /*kind*/) { return {"Z"}; }
constexpr std::array<const char*, 2> channel_names(const MotionImage& /*kind*/) { return {"R", "G"}; }
constexpr std::array<const char*, 1> channel_names(const MaskImage& /*kind*/) { return {"Y"}; }

template <typename Value, size_t kChannels>
Imf::Slice slice_of(const Image<Value, kChannels>& image, size_t channel, const Imath::Box2i& window) {
    constexpr Imf::PixelType kType = std::is_same_v<Value, Half> ? Imf::HALF : Imf::FLOAT;
    constexpr size_t kPixelBytes = sizeof(Value) * kChannels;
    return Imf::Slice::Make(kType, &image.at(0, 0, channel), window, kPixelBytes, kPixelBytes * image.size().width);
}

template <typename ImageType>
ImageType read_pixels(Imf::InputFile& input, std::optional<Size> size) {
    const Imath::Box2i window = input.header().dataWindow();
    const Size found = {static_cast<uint32_t>(window.size().x + 1), static_cast<uint32_t>(window.size().y + 1)};
    if (size && found != *size) throw std::runtime_error("is " + to_string(found) + ", not " + to_string(*size));

    ImageType image(found);
    Imf::FrameBuffer buffer;
    size_t channel = 0;
    for (const char* name : channel_names(image)) {
        if (input.header().channels().findChannel(name) == nullptr) {
            throw std::runtime_error(std::string("has no channel ") + name);
        }
        buffer.insert(name, slice_of(image, channel++, window));
    }
    if constexpr (std::is_same_v<ImageType, ColorImage> || std::is_same_v<ImageType, ExactImage>) {
        Imf::Slice alpha = slice_of(image, channel, window);
        alpha.fillValue = 1.0;
        buffer.insert("A", alpha);
    }
    input.setFrameBuffer(buffer);
    input.readPixels(window.min.y, window.max.y);
    return image;
}

}  // namespace

void limit_exr_size() {
    static std::once_flag once;
    std::call_once(once, [] {
        Imf::Header::setMaxImageSize(kMaxImageSide, kMaxImageSide);
        Imf::Header::setMaxTileSize(kMaxImageSide, kMaxImageSide);
    });
}

template <typename ImageType>
ImageType read_exr(const std::filesystem::path& file, std::optional<Size> size) {
    if (!std::filesystem::is_regular_file(file)) throw std::runtime_error(file.string() + " is missing");
    limit_exr_size();
    try {
        Imf::InputFile input(file.string().c_str());
        return read_pixels<ImageType>(input, size);
    } catch (const Iex::BaseExc& error) {
        throw std::runtime_error(file.string() + " is not a whole OpenEXR image: " + error.what());
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + " " + error.what());
    }
}

template <typename ImageType>
void write_exr(const std::filesystem::path& file, const ImageType& image, ExrAlpha alpha) {
    const int height = static_cast<int>(image.size().height);
    Imf::Header header(static_cast<int>(image.size().width), height);
    header.compression() = kCompression;
    Imf::FrameBuffer buffer;
    size_t channel = 0;
    const auto add_channel = [&](const char* name) {
        const Imf::Slice slice = slice_of(image, channel++, header.dataWindow());
        header.channels().insert(name, Imf::Channel(slice.type));
        buffer.insert(name, slice);
    };
    for (const char* name : channel_names(image)) add_channel(name);
    if (std::is_same_v<ImageType, ColorImage> && alpha == ExrAlpha::kWritten) add_channel("A");
    write_file(file, [&](std::ofstream& stream) {
        Imf::StdOFStream exr_stream(stream, file.string().c_str());
        Imf::OutputFile output(exr_stream, header);
        output.setFrameBuffer(buffer);
        output.writePixels(height);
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
