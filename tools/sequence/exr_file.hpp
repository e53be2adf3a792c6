// The one way in and out of OpenEXR's library, for sequences and for pictures.
#pragma once

#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>

#include <filesystem>
#include <iosfwd>
#include <memory>

#include "sequence/exr_layers.hpp"
#include "sequence/image.hpp"

namespace vernier::tools {

// A header's claims are held against the file before memory is taken for them. Failures throw ExrError.
class ExrFile {
public:
    explicit ExrFile(const std::filesystem::path& file);
    ~ExrFile();

    // Deep parts have none. Never empty.
    [[nodiscard]] const std::vector<ExrLayer>& layers() const { return layers_; }
    [[nodiscard]] bool has_deep_parts() const;
    [[nodiscard]] const Imf::Header& header(int part) const;

    // Call this before allocating a part's pixels.
    void require_whole(int part) const;
    // Of the whole data window.
    void read(int part, const Imf::FrameBuffer& buffer) const;
    // The first part's, as four halves to a pixel.
    void read_luminance_and_chroma(void* pixels) const;

private:
    struct Readers;

    std::string path_;
    std::unique_ptr<Readers> readers_;
    std::vector<ExrLayer> layers_;
};

// Of a window that an ExrFile has admitted.
Size size_of(const Imath::Box2i& window);

// The header gets the buffer's channels in place of its own.
void write_scan_lines(std::ofstream& stream, Imf::Header header, const Imf::FrameBuffer& buffer);

}  // namespace vernier::tools
