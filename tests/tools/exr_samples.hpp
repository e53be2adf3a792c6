// OpenEXR files as other programs save them.
#pragma once

#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfMultiPartOutputFile.h>
#include <OpenEXR/ImfOutputPart.h>
#include <OpenEXR/ImfPartType.h>
#include <OpenEXR/ImfTiledOutputPart.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace vernier::tests {

struct ExrPart {
    // Each holds its number plus x + 8 y, or else all 0.
    std::map<std::string, float> channels;
    std::string name;
    Imath::Box2i data{{0, 0}, {6, 4}};
    Imath::Box2i display{{0, 0}, {6, 4}};
    Imf::Compression compression = Imf::ZIP_COMPRESSION;
    unsigned tile_side = 0;  // None for scan lines.
};

inline float sample_value(float number, int x, int y) {
    return number == 0 ? 0 : number + static_cast<float>(x + 8 * y);
}

inline Imf::Header header_of(const ExrPart& part) {
    Imf::Header header(part.display, part.data);
    header.compression() = part.compression;
    header.setType(part.tile_side > 0 ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    if (part.tile_side > 0) header.setTileDescription(Imf::TileDescription(part.tile_side, part.tile_side));
    if (!part.name.empty()) header.setName(part.name);
    for (const auto& [name, number] : part.channels) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    return header;
}

inline void write_parts(const std::filesystem::path& file, const std::vector<ExrPart>& parts) {
    std::vector<Imf::Header> headers;
    headers.reserve(parts.size());
    for (const ExrPart& part : parts) headers.push_back(header_of(part));
    Imf::MultiPartOutputFile output(file.c_str(), headers.data(), static_cast<int>(headers.size()));
    for (int index = 0; index < output.parts(); ++index) {
        const ExrPart& part = parts[index];
        std::map<std::string, std::vector<float>> planes;
        Imf::FrameBuffer buffer;
        for (const auto& [name, number] : part.channels) {
            for (int y = part.data.min.y; y <= part.data.max.y; ++y) {
                for (int x = part.data.min.x; x <= part.data.max.x; ++x)
                    planes[name].push_back(sample_value(number, x, y));
            }
            buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, planes[name].data(), part.data));
        }
        if (part.tile_side > 0) {
            Imf::TiledOutputPart tiles(output, index);
            tiles.setFrameBuffer(buffer);
            tiles.writeTiles(0, tiles.numXTiles() - 1, 0, tiles.numYTiles() - 1);
        } else {
            Imf::OutputPart lines(output, index);
            lines.setFrameBuffer(buffer);
            lines.writePixels(part.data.size().y + 1);
        }
    }
}

}  // namespace vernier::tests
