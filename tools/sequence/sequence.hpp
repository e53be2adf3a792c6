// A sequence: what an engine hands an upscaler, as a folder. docs/sequence-format.md defines every field.
#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sequence/image.hpp"

namespace vernier::tools {

// Column-major.
using Matrix = std::array<float, 16>;
inline constexpr Matrix kIdentity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// A perspective projection copies z or -z to w.
inline bool is_projection_transposed(const Matrix& projection) {
    return projection[15] == 0 && std::abs(projection[11]) != 1 && std::abs(projection[14]) == 1;
}

struct DepthConvention {
    bool reversed = true;
    float near_plane = 0.1F;
    std::optional<float> far_plane;  // Absent: infinitely far.

    bool operator==(const DepthConvention&) const = default;
};

struct FrameParameters {
    Size render_size;
    std::array<float, 2> jitter{};  // Render pixels, right and down.
    bool reset = false;
    float exposure = 1.0F;
    bool has_exposure = true;  // Without one, an upscaler meters its own; scores and pictures use 1.
    float delta_ms = 1000.0F / 60.0F;
    Matrix view = kIdentity;
    Matrix projection = kIdentity;  // Without jitter; clip-space y points up.

    bool operator==(const FrameParameters&) const = default;
};

// An upscaler's input at render size. `motion` and `reactive` may be empty.
struct FrameImages {
    ColorImage color;
    DepthImage depth;
    MotionImage motion;
    MaskImage reactive;
};

// Relative to the sequence's folder; empty when the frame has no such image.
struct FrameFiles {
    std::filesystem::path color;
    std::filesystem::path depth;
    std::filesystem::path motion;
    std::filesystem::path reactive;
    std::filesystem::path reference;
    std::filesystem::path between;
    std::filesystem::path output;  // A dump's.

    bool operator==(const FrameFiles&) const = default;
};

// Each image's key in sequence.json.
inline constexpr std::array<std::pair<const char*, std::filesystem::path FrameFiles::*>, 7> kFrameFileKeys = {{
    {"color", &FrameFiles::color},
    {"depth", &FrameFiles::depth},
    {"motion", &FrameFiles::motion},
    {"reactive", &FrameFiles::reactive},
    {"reference", &FrameFiles::reference},
    {"between", &FrameFiles::between},
    {"output", &FrameFiles::output},
}};

struct Frame {
    FrameParameters parameters;
    FrameFiles files;

    bool operator==(const Frame&) const = default;
};

struct Dump;

// A dump reads as any other sequence does: its parameters and images are translated from its host's conventions.
struct Sequence {
    std::filesystem::path folder;
    Size display_size;
    DepthConvention depth;
    std::vector<Frame> frames;

    // Only a dump has these.
    bool tone_mapped = false;             // Colour is from 0 to 1, and the exposure is 1.
    bool motion_only_on_objects = false;  // Elsewhere, motion is VNR_NO_MOTION.
    std::shared_ptr<const Dump> dump;     // As the host gave it.
};

inline constexpr const char* kManifestName = "sequence.json";

// `location` is the folder or its sequence.json. Throws, naming the field, on anything that breaks the format.
Sequence read_sequence(const std::filesystem::path& location);

// Writes sequence.json alone; SequenceWriter writes the images too.
void write_manifest(const Sequence& sequence);

// These throw errors that name the frame, the file and the cause.
FrameImages read_frame_images(const Sequence& sequence, size_t frame);
ColorImage read_reference(const Sequence& sequence, size_t frame);
ColorImage read_result(const Sequence& sequence, const std::filesystem::path& result_folder, size_t frame);

// "0007.exr"
std::filesystem::path frame_file_name(size_t frame);

// Throws if a result written to `result_folder` would replace one of the sequence's own images.
void require_separate_output(const Sequence& sequence, const std::filesystem::path& result_folder);

}  // namespace vernier::tools
