#include <OpenEXR/IexBaseExc.h>
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfInputFile.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStdIO.h>
#include <OpenEXR/ImfThreading.h>
#include <OpenEXR/ImfVersion.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>
#include <thread>

#include "picture/codecs.hpp"
#include "sequence/exr.hpp"

namespace vernier::tools {
namespace {

constexpr float kLargestHalf = 65504;

struct NamedChannel {
    const char* name;
    size_t index;  // in a pixel
};

std::vector<NamedChannel> channels_of(const Picture& picture) {
    std::vector<NamedChannel> channels = {{"R", 0}, {"G", 1}, {"B", 2}};
    if (picture.grey) channels = {{"Y", 1}};
    if (picture.has_alpha) channels.push_back({"A", kAlpha});
    return channels;
}

void use_every_core() {
    static std::once_flag once;
    std::call_once(once, Imf::setGlobalThreadCount, static_cast<int>(std::thread::hardware_concurrency()));
}

Size size_of(const Imath::Box2i& window) {
    return {static_cast<uint32_t>(window.size().x) + 1, static_cast<uint32_t>(window.size().y) + 1};
}

Imath::Box2i window_at(const Imath::V2i& corner, Size size) {
    return {corner, corner + Imath::V2i(static_cast<int>(size.width) - 1, static_cast<int>(size.height) - 1)};
}

Imf::FrameBuffer frame_buffer(const Picture& picture, const Imath::Box2i& window) {
    const Pixels& pixels = picture.pixels;
    const size_t stride = pixel_bytes(pixels.sample());
    Imf::FrameBuffer buffer;
    for (const auto& [name, index] : channels_of(picture)) {
        buffer.insert(
            name, Imf::Slice::Make(pixels.sample() == Sample::kHalf ? Imf::HALF : Imf::FLOAT,
                                   pixels.row(0) + index * stride / 4, window, stride, stride * pixels.size().width));
    }
    return buffer;
}

// Sets what the picture is, and returns the precision that its channels need.
Sample choose_channels(const Imf::ChannelList& list, Picture& picture) {
    const auto has = [&](const char* name) { return list.findChannel(name) != nullptr; };
    std::vector<std::string> others;
    for (auto channel = list.begin(); channel != list.end(); ++channel) others.emplace_back(channel.name());
    const bool rgb = has("R") && has("G") && has("B");
    if (!rgb && !has("Y")) {
        throw std::runtime_error(fmt::format("it has neither R, G and B nor Y, only {}", fmt::join(others, ", ")));
    }
    picture.grey = !rgb && !has("RY");
    picture.has_alpha = has("A");

    Sample sample = Sample::kHalf;
    for (const NamedChannel& channel : channels_of(picture)) {
        const Imf::Channel* found = list.findChannel(channel.name);
        if (found != nullptr && found->type != Imf::HALF && (rgb || picture.grey)) sample = Sample::kFloat;
        std::erase(others, channel.name);
    }
    if (!rgb)
        std::erase_if(others, [](const std::string& name) { return name == "Y" || name == "RY" || name == "BY"; });
    if (!others.empty()) picture.notes.push_back(fmt::format("channels left out: {}", fmt::join(others, ", ")));
    return sample;
}

// Only OpenEXR's simpler interface turns luminance and chroma into RGB.
void read_luminance_and_chroma(const std::filesystem::path& file, const Pixels& pixels) {
    Imf::RgbaInputFile input(file.string().c_str());
    const Imath::Box2i window = input.dataWindow();
    input.setFrameBuffer(Imf::ComputeBasePointer(reinterpret_cast<Imf::Rgba*>(pixels.row(0)), window), 1,
                         pixels.size().width);
    input.readPixels(window.min.y, window.max.y);
}

// Fills the channels that the file lacks, and brings all into the upscalers' range.
template <typename Value>
void complete(Picture& picture) {
    size_t clamped = 0;
    for (Pixel<Value>& pixel : picture.pixels.as<Value>()) {
        if (picture.grey) pixel[0] = pixel[2] = pixel[1];
        if (!picture.has_alpha) pixel[kAlpha] = rounded<Value>(1);
        bool outside = false;
        for (Value& value : pixel) {
            if (value >= 0 && value <= kLargestHalf) continue;
            value = rounded<Value>(value > 0 ? kLargestHalf : 0);
            outside = true;
        }
        clamped += outside ? 1 : 0;
    }
    if (clamped > 0) picture.notes.push_back(fmt::format("pixels clamped to 0 to {}: {}", kLargestHalf, clamped));
}

Picture decode(const std::filesystem::path& file, const Admission& admit) {
    Imf::InputFile input(file.string().c_str());
    const Imf::Header& header = input.header();
    const Imath::Box2i data = header.dataWindow();
    const Imath::Box2i display = header.displayWindow();
    Picture picture = {.placement = {size_of(display), int64_t{data.min.x} - display.min.x,
                                     int64_t{data.min.y} - display.min.y, size_of(data)},
                       .exr_header = header};
    if (header.hasType() && header.type().starts_with("deep")) throw std::runtime_error("it is a deep OpenEXR image");
    if (Imf::isMultiPart(input.version())) picture.notes.emplace_back("only its first part is kept");
    const Sample sample = choose_channels(header.channels(), picture);
    admit(picture.placement, sample);
    if (!input.isComplete()) throw std::runtime_error(std::string("damaged OpenEXR: ") + kCutShort);

    picture.pixels = Pixels(picture.placement.size, sample);
    if (!picture.grey && header.channels().findChannel("R") == nullptr) {
        read_luminance_and_chroma(file, picture.pixels);
    } else {
        input.setFrameBuffer(frame_buffer(picture, data));
        input.readPixels(data.min.y, data.max.y);
    }
    sample == Sample::kHalf ? complete<Half>(picture) : complete<float>(picture);
    return picture;
}

}  // namespace

Picture read_exr_picture(const std::filesystem::path& file, const Admission& admit) {
    limit_exr_size();
    use_every_core();
    try {
        return decode(file, admit);
    } catch (const Iex::BaseExc& error) {
        throw std::runtime_error(std::string("damaged or oversized OpenEXR: ") + error.what());
    }
}

void write_exr_picture(std::ofstream& stream, const Picture& picture) {
    use_every_core();
    const auto* original = std::any_cast<Imf::Header>(&picture.exr_header);
    Imf::Header header = original != nullptr ? *original : Imf::Header();
    for (const char* outdated : {"tiles", "type", "chunkCount", "preview", "multiView"}) header.erase(outdated);
    if (header.compression() > Imf::PIZ_COMPRESSION) header.compression() = Imf::ZIP_COMPRESSION;  // those are lossy
    header.lineOrder() = Imf::INCREASING_Y;

    const Placement& placement = picture.placement;
    const Imath::V2i corner = header.displayWindow().min;
    header.displayWindow() = window_at(corner, placement.canvas);
    header.dataWindow() =
        window_at(corner + Imath::V2i(static_cast<int>(placement.x), static_cast<int>(placement.y)), placement.size);
    const Imf::FrameBuffer buffer = frame_buffer(picture, header.dataWindow());
    header.channels() = {};
    for (auto slice = buffer.begin(); slice != buffer.end(); ++slice) {
        header.channels().insert(slice.name(), Imf::Channel(slice.slice().type));
    }
    Imf::StdOFStream exr_stream(stream, "");
    Imf::OutputFile output(exr_stream, header);
    output.setFrameBuffer(buffer);
    output.writePixels(static_cast<int>(placement.size.height));
}

}  // namespace vernier::tools
