// The image files of a sequence and of its results.
#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "sequence/dump.hpp"
#include "sequence/exr.hpp"
#include "sequence/files.hpp"
#include "sequence/report_file.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tools {

namespace fs = std::filesystem;

namespace {

template <typename ImageType>
ImageType read_if_named(const fs::path& folder, const fs::path& file, Size size, size_t frame) {
    if (file.empty()) return {};
    try {
        return read_exr<ImageType>(folder / file, size);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("frame {}: {}", frame, error.what()));
    }
}

std::string resolved(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file)).string(); }

// Each name that writing it takes.
void add_output(const fs::path& file, std::set<std::string>& outputs) {
    outputs.insert({resolved(file), resolved(partial_name(file))});
}

void require_images_spared(const Sequence& sequence, const std::set<std::string>& outputs, const fs::path& place) {
    for (const Frame& frame : sequence.frames) {
        for (const auto& [key, member] : kFrameFileKeys) {
            if ((frame.files.*member).empty()) continue;
            const fs::path input = without_layer(sequence.folder / frame.files.*member);
            if (outputs.contains(resolved(input))) {
                throw std::runtime_error(
                    fmt::format("writing to {} would replace the {} image {}; choose another place", place.string(),
                                key, input.string()));
            }
        }
    }
}

}  // namespace

FrameImages read_frame_images(const Sequence& sequence, size_t frame) {
    const FrameFiles& files = sequence.frames.at(frame).files;
    const Size size = sequence.frames[frame].parameters.render_size;
    const Size motion_size =
        sequence.dump ? sequence.dump->rectangle_size(sequence.dump->frames[frame], kDumpedMotion) : size;
    FrameImages images = {.color = read_if_named<ColorImage>(sequence.folder, files.color, size, frame),
                          .depth = read_if_named<DepthImage>(sequence.folder, files.depth, size, frame),
                          .motion = read_if_named<MotionImage>(sequence.folder, files.motion, motion_size, frame),
                          .reactive = read_if_named<MaskImage>(sequence.folder, files.reactive, size, frame)};
    if (sequence.dump) translate_images(sequence, frame, images);
    return images;
}

ColorImage read_reference(const Sequence& sequence, size_t frame) {
    return read_if_named<ColorImage>(sequence.folder, sequence.frames.at(frame).files.reference, sequence.display_size,
                                     frame);
}

ColorImage read_result(const Sequence& sequence, const fs::path& result_folder, size_t frame) {
    return read_if_named<ColorImage>(result_folder, frame_file_name(frame), sequence.display_size, frame);
}

fs::path frame_file_name(size_t frame) { return fmt::format("{:04}.exr", frame); }

void require_separate_output(const Sequence& sequence, const fs::path& result_folder) {
    std::set<std::string> outputs;
    for (size_t frame = 0; frame < sequence.frames.size(); ++frame)
        add_output(result_folder / frame_file_name(frame), outputs);
    require_images_spared(sequence, outputs, result_folder);
}

void require_separate_report(const fs::path& location, const Sequence& sequence, const fs::path& report) {
    std::set<std::string> outputs;
    add_output(report, outputs);
    if (outputs.contains(resolved(fs::is_directory(location) ? location / kManifestName : location))) {
        throw std::runtime_error(fmt::format("writing to {} would replace the manifest", report.string()));
    }
    require_images_spared(sequence, outputs, report);
}

}  // namespace vernier::tools
