#include "sequence/sequence_writer.hpp"

#include <utility>

#include "sequence/exr.hpp"

namespace vernier::tools {

SequenceWriter::SequenceWriter(const std::filesystem::path& folder, Size display_size, const DepthConvention& depth)
    : sequence_{.folder = folder, .display_size = display_size, .depth = depth} {
    // An earlier manifest would describe images that are about to be replaced.
    std::error_code ignored;
    std::filesystem::remove(folder / kManifestName, ignored);
}

void SequenceWriter::add_frame(const FrameParameters& parameters, FrameImages images, ColorImage reference) {
    const std::filesystem::path name = frame_file_name(sequence_.frames.size());
    const auto write = [&](const char* subfolder, auto image) -> std::filesystem::path {
        if (image.empty()) return {};
        if (writes_.full()) writes_.pop();
        writes_.push(
            [file = sequence_.folder / subfolder / name, image = std::move(image)] { write_exr(file, image); });
        return subfolder / name;
    };
    sequence_.frames.push_back({parameters,
                                {.color = write("color", std::move(images.color)),
                                 .depth = write("depth", std::move(images.depth)),
                                 .motion = write("motion", std::move(images.motion)),
                                 .reactive = write("reactive", std::move(images.reactive)),
                                 .reference = write("reference", std::move(reference))}});
}

void SequenceWriter::finish() {
    writes_.drain();
    write_manifest(sequence_);
}

}  // namespace vernier::tools
