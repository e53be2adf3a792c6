// A dump: a sequence in the terms of the host that wrote it. docs/sequence-format.md defines every field.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sequence/sequence.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

enum class GraphicsApi : uint8_t { kVulkan, kGles, kGl };

enum DumpedImage : uint8_t {
    kDumpedColor,
    kDumpedDepth,
    kDumpedMotion,
    kDumpedReactive,
    kDumpedExposure,
    kDumpedOutput,
    kDumpedImageCount
};

struct DumpedImageKind {
    const char* key;
    std::string_view channels;                // One letter each.
    std::filesystem::path FrameFiles::*file;  // Null for the exposure, whose one texel is in the manifest.
};

// By DumpedImage.
inline constexpr std::array<DumpedImageKind, kDumpedImageCount> kDumpedImages = {{
    {"color", "RGBA", &FrameFiles::color},
    {"depth", "Z", &FrameFiles::depth},
    {"motion", "RG", &FrameFiles::motion},
    {"reactive", "Y", &FrameFiles::reactive},
    {"exposure", "Y", nullptr},
    {"output", "RGBA", &FrameFiles::output},
}};

inline constexpr const char* kDumpedWeightsName = "weights.vnrw";

// The image that a frame's rectangle lay in.
struct HostImagePlace {
    std::string format;  // As the graphics API names it; see texel_layout.hpp.
    vnr_size size{};
    vnr_offset offset{};
};

struct DumpFrame {
    vnr_frame given{};     // With its sizes filled in, and without options and frame numbers.
    uint32_t options = 0;  // An index into Dump::options.
    std::array<std::optional<HostImagePlace>, kDumpedImageCount> images;
    float exposure_texel = 0;
    bool off_screen = false;  // Its output called for that form, whatever the options say.
    std::string refusal;      // The library's error message, if it refused the frame. There is then no output.
};

struct Dump {
    GraphicsApi api = GraphicsApi::kVulkan;
    std::string device;
    uint32_t library_version = VNR_VERSION;
    bool shader_float16 = false;       // Vulkan
    uint32_t gl_missing_features = 0;  // vnr_gl_feature bits
    bool signed_clip_depth = false;    // VNR_GL_NEGATIVE_ONE_TO_ONE

    std::string upscaler;
    bool temporal = true;
    vnr_size max_display_size{};
    vnr_size max_render_size{};
    vnr_conventions conventions{};
    std::vector<vnr_options> options;  // The context's own, then its others.
    std::string output_format;
    vnr_inference inference = VNR_INFERENCE_AUTO;  // That ran, if the upscaler is a network.
    bool has_weights = false;                      // The host gave its own, and kDumpedWeightsName holds them.

    std::vector<DumpFrame> frames;
    std::string cut_short;  // Why there are fewer frames than were asked for.

    // OpenGL stores the bottom row first. Files are upright, so they then hold the host's rows in reverse.
    [[nodiscard]] bool is_bottom_up() const { return api != GraphicsApi::kVulkan && conventions.y_axis == VNR_Y_DOWN; }
    [[nodiscard]] Size rectangle_size(const DumpFrame& frame, DumpedImage image) const;
    // A host whose motion image covers every pixel may give none.
    [[nodiscard]] bool has_matrices() const;
};

// `options` takes the place of dump.options, and must outlive the result.
vnr_context_desc describe_context(const Dump& dump, const vnr_upscaler& upscaler, std::span<const vnr_options> options);

// Fills in the sequence's depth, flags and frame parameters from sequence.dump.
void translate_dump(Sequence& sequence);

// Does the same for a frame's images as its files hold them. Where the upscaler took no depth, all is far away.
void translate_images(const Sequence& sequence, size_t frame, FrameImages& images);

// Turns one of the host's projections into one whose clip.z / clip.w is the depth texel.
void make_depth_unsigned(const Dump& dump, std::span<float, 16> projection);

// texel * scale + bias is motion as a plain sequence holds it.
struct MotionDecoding {
    std::array<float, 2> scale;
    std::array<float, 2> bias;
};
// If the frame's texels were in these conventions.
MotionDecoding motion_decoding(const Dump& dump, size_t frame, const vnr_conventions& conventions);

}  // namespace vernier::tools
