#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfThreading.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "picture/codecs.hpp"
#include "sequence/exr_file.hpp"

namespace vernier::tools {
namespace {

constexpr float kLargestHalf = 65504;

// As they are written. A grey picture's Y is its green.
std::vector<std::string> channel_names(const Picture& picture) {
    std::vector<std::string> names =
        picture.grey ? std::vector<std::string>{"Y"} : std::vector<std::string>{"R", "G", "B"};
    if (picture.has_alpha) names.emplace_back("A");
    return names;
}

void use_every_core() {
    static std::once_flag once;
    std::call_once(once, Imf::setGlobalThreadCount, static_cast<int>(std::thread::hardware_concurrency()));
}

Imath::Box2i window_at(const Imath::V2i& corner, Size size) {
    return {corner, corner + Imath::V2i(static_cast<int>(size.width) - 1, static_cast<int>(size.height) - 1)};
}

// `names` stand in the order of channel_names.
Imf::FrameBuffer frame_buffer(const Picture& picture, std::span<const std::string> names, const Imath::Box2i& window) {
    const Pixels& pixels = picture.pixels;
    const size_t stride = pixel_bytes(pixels.sample());
    Imf::FrameBuffer buffer;
    for (size_t channel = 0; channel < names.size(); ++channel) {
        const size_t in_pixel = !picture.grey ? channel : channel == 0 ? 1 : kAlpha;
        buffer.insert(names[channel], Imf::Slice::Make(pixels.sample() == Sample::kHalf ? Imf::HALF : Imf::FLOAT,
                                                       pixels.row(0) + in_pixel * stride / 4, window, stride,
                                                       stride * pixels.size().width));
    }
    return buffer;
}

// What any viewer shows, the first part's plain channels, or else the layer that a sequence would take.
ExrChannels channels_of_picture(const ExrFile& file) {
    const auto those_present = [&](std::vector<std::string> names) {
        std::erase_if(names, [&](const std::string& name) { return !file.header(0).channels().findChannel(name); });
        return names;
    };
    if (file.layers().front().part == 0) {
        if (those_present({"R", "G", "B"}).size() == 3) return {0, those_present({"R", "G", "B", "A"})};
        if (!those_present({"Y"}).empty()) return {0, those_present({"Y", "RY", "BY", "A"})};
    }
    if (const auto found = find_channels(file.layers(), ImageRole::kColor)) return *found;
    throw ExrError("has no layer that is plainly the picture, with R, G and B or with Y; it has " +
                   list_layers(file.layers()));
}

void note_what_is_left_out(const ExrFile& file, const ExrChannels& chosen, Picture& picture) {
    std::vector<ExrLayer> others = file.layers();
    for (ExrLayer& layer : others) {
        if (layer.part != chosen.part) continue;
        for (const std::string& name : chosen.names) std::erase(layer.channels, name);
    }
    std::erase_if(others, [](const ExrLayer& layer) { return layer.channels.empty(); });
    if (!others.empty()) picture.notes.push_back("channels left out: " + list_layers(others));
    if (file.has_deep_parts()) picture.notes.emplace_back("its deep parts are left out");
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

Picture decode(const ExrFile& file, const Admission& admit) {
    const ExrChannels chosen = channels_of_picture(file);
    const Imf::Header& header = file.header(chosen.part);
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& display = header.displayWindow();
    const bool has_chroma = std::ranges::count(chosen.names, "RY") + std::ranges::count(chosen.names, "BY") > 0;
    const bool is_luminance = chosen.names.front() == "Y";
    Picture picture = {.placement = {size_of(display), int64_t{data.min.x} - display.min.x,
                                     int64_t{data.min.y} - display.min.y, size_of(data)},
                       .grey = is_luminance && !has_chroma,
                       .has_alpha = is_luminance ? chosen.names.back() == "A" : chosen.names.size() > kAlpha,
                       .exr_header = header};
    note_what_is_left_out(file, chosen, picture);
    const auto is_half = [&](const std::string& name) { return header.channels()[name].type == Imf::HALF; };
    const Sample sample = has_chroma || std::ranges::all_of(chosen.names, is_half) ? Sample::kHalf : Sample::kFloat;
    admit(picture.placement, sample);
    file.require_whole(chosen.part);

    picture.pixels = Pixels(picture.placement.size, sample);
    if (has_chroma) {
        file.read_luminance_and_chroma(picture.pixels.row(0));
    } else {
        file.read(chosen.part, frame_buffer(picture, chosen.names, data));
    }
    sample == Sample::kHalf ? complete<Half>(picture) : complete<float>(picture);
    return picture;
}

// Copied one by one, as Header::erase leaks in OpenEXR 3.1.
Imf::Header lasting_attributes(const Imf::Header& original) {
    constexpr std::array<std::string_view, 6> kOutdated = {"tiles",   "type",      "chunkCount",
                                                           "preview", "multiView", "BlenderMultiChannel"};
    Imf::Header header;
    for (auto entry = original.begin(); entry != original.end(); ++entry) {
        if (std::ranges::count(kOutdated, entry.name()) == 0) header.insert(entry.name(), entry.attribute());
    }
    return header;
}

}  // namespace

Picture read_exr_picture(const std::filesystem::path& file, const Admission& admit) {
    use_every_core();
    try {
        return decode(ExrFile(file), admit);
    } catch (const ExrError& error) {
        throw std::runtime_error(std::string("it ") + error.what());
    }
}

void write_exr_picture(std::ofstream& stream, const Picture& picture) {
    use_every_core();
    const auto* original = std::any_cast<Imf::Header>(&picture.exr_header);
    Imf::Header header = original != nullptr ? lasting_attributes(*original) : Imf::Header();
    if (header.compression() > Imf::PIZ_COMPRESSION) header.compression() = Imf::ZIP_COMPRESSION;  // those are lossy
    header.lineOrder() = Imf::INCREASING_Y;

    const Placement& placement = picture.placement;
    const Imath::V2i corner = header.displayWindow().min;
    header.displayWindow() = window_at(corner, placement.canvas);
    header.dataWindow() =
        window_at(corner + Imath::V2i(static_cast<int>(placement.x), static_cast<int>(placement.y)), placement.size);
    write_scan_lines(stream, header, frame_buffer(picture, channel_names(picture), header.dataWindow()));
}

}  // namespace vernier::tools
