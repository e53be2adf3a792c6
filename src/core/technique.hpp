// A technique is a static table of passes, and one function that fills their constants. It names no graphics API.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "vernier/vernier.h"

namespace vernier {

struct Frame;
struct Network;
class Plan;

// What selects a context's pipelines. techniques/common/switches.h turns the flags into specialization constants.
struct Variant {
    vnr_stage stage = VNR_STAGE_FRAGMENT;
    bool tone_mapped = false;
    bool reversed_depth = false;
    bool camera_motion = false;  // together with motion_image: only where that holds the sentinel
    bool motion_image = false;
    bool reactive_mask = false;
    bool exposure_image = false;  // never with tone_mapped
    bool upscale_alpha = false;
    bool keep_alpha = false;    // the output's alpha stays as it was
    bool quarter_turn = false;  // these two are the output's Rotation
    bool half_turn = false;
    bool turns_and_changes_passes = false;  // quarter_turn, in a context with variants with and without single_pass

    // These select modules.
    bool half_precision = false;
    bool native_half = false;  // with half_precision: float16_t, not mediump
    bool plain_fetch = false;
    bool matrices = false;  // VNR_INFERENCE_MATRICES; with native_half
    bool int8 = false;      // VNR_INFERENCE_INT8; likewise

    // A context changes these by itself, from frame to frame.
    bool still_camera = false;  // never with motion_image or on a reset; the reprojection is the identity
    bool single_pass = false;
    bool full_size = false;  // the frame is too near the display size to need upscaling
    bool off_screen = false;
    bool sharpen = false;
    bool metered_exposure = false;  // never with tone_mapped or exposure_image

    // Which pass paints the frame's debug view, if it has one. Always with off_screen, and never with sharpen.
    bool input_view = false;
    bool rejection_view = false;

    // For interpolation. They select passes and images, and reach shaders as constants.
    bool follows_vectors = false;
    bool follows_flow = false;
    bool ui_image = false;
    bool ui_found = false;
    bool same_frames = false;  // a further moment: it finds the own images as the last frame left them, unswapped

    [[nodiscard]] constexpr bool has_debug_view() const { return input_view || rejection_view; }
    bool operator==(const Variant&) const = default;
};

// Says in which variants a pass runs or an image exists: a lambda, or `when<&Variant::flag>`. Null means in all.
using Condition = bool (*)(const Variant&);

template <bool Variant::*flag>
constexpr bool when(const Variant& variant) {
    return variant.*flag;
}

template <bool Variant::*flag>
constexpr bool unless(const Variant& variant) {
    return !(variant.*flag);
}

constexpr bool holds(Condition condition, const Variant& variant) { return condition == nullptr || condition(variant); }

// Spelled as GLSL's format qualifiers, so that one word in a binding serves both languages.
enum class Format : uint8_t { host_format, r8, rg8, rgba8, rgb10_a2, r16f, rg16f, rgba16f, r32f, rgba32f };

enum class Lifetime : uint8_t {
    kHost,      // arrives with the frame
    kPingPong,  // two copies: a frame writes one, and may read what the last frame wrote to the other
    kScratch,   // written and read within a frame
    kKept,      // as kScratch, but it lasts for those that follow with same_frames
    kLasting,   // one copy: a frame may read what the last wrote, in passes before the one that writes it
    kConstant,  // kWeights, which the backend fills
};

enum class SizeRule : uint8_t {
    kRender,          // the render size plus a border, from the image's origin
    kOutput,          // the display size; it lies where the output rectangle does, if the context has a fragment form
    kRenderOrOutput,  // as kOutput, with no border, in a single_pass variant; otherwise as kRender
    kFixed,
    kReduced,  // the context's display size, halved some times and rounded up; every frame uses all of it
    kCells,    // the frame's display size, halved likewise and rounded up to whole tiles, plus a border; never rotated
    kPackedWeights,  // one row, of Network::packed_bytes
};

enum HostImage : uint8_t {
    kColorImage,
    kDepthImage,
    kMotionImage,
    kReactiveImage,
    kExposureImage,
    kOpaqueColorImage,
    kOutputImage,
    kPreviousColorImage,
    kUiImage,
    kPreviousUiImage,
    kHostImageCount
};

// An image is known by its address. One of a technique's own exists only if a pass that the context may run writes it.
// Whatever lies outside the rectangle last written is undefined, and after a reset so is the whole previous copy.
// A frame that reads a previous copy which the last frame did not write is a reset.
struct Image {
    const char* name = nullptr;
    Lifetime lifetime = Lifetime::kScratch;
    Format format = Format::host_format;
    SizeRule size = SizeRule::kRender;
    uint32_t border = 0;               // texels on each of the four sides, for SizeRule::kRender and kCells
    vnr_size fixed_size = {1, 1};      // for SizeRule::kFixed
    Condition condition = nullptr;     // in other variants no pass reads or writes it
    HostImage host = kHostImageCount;  // for Lifetime::kHost
    uint32_t halvings = 0;             // for SizeRule::kReduced and kCells
    vnr_size tile = {1, 1};            // for SizeRule::kCells
    uint32_t texel_bytes = 0;          // if not 0 it is a storage buffer, with no format and any layout

    [[nodiscard]] constexpr bool is_buffer() const { return texel_bytes != 0; }
    [[nodiscard]] constexpr bool follows_output(bool single_pass) const {
        return size == SizeRule::kOutput || (size == SizeRule::kRenderOrOutput && single_pass);
    }
};

inline constexpr Image kHostColor{.name = "color", .lifetime = Lifetime::kHost, .host = kColorImage};
inline constexpr Image kHostDepth{.name = "depth", .lifetime = Lifetime::kHost, .host = kDepthImage};
inline constexpr Image kHostMotion{
    .name = "motion", .lifetime = Lifetime::kHost, .condition = when<&Variant::motion_image>, .host = kMotionImage};
inline constexpr Image kHostReactive{.name = "reactive",
                                     .lifetime = Lifetime::kHost,
                                     .condition = when<&Variant::reactive_mask>,
                                     .host = kReactiveImage};
inline constexpr Image kHostExposure{.name = "exposure",
                                     .lifetime = Lifetime::kHost,
                                     .condition = when<&Variant::exposure_image>,
                                     .host = kExposureImage};
inline constexpr Image kHostOpaqueColor{.name = "opaque_color", .lifetime = Lifetime::kHost, .host = kOpaqueColorImage};
inline constexpr Image kHostOutput{.name = "output", .lifetime = Lifetime::kHost, .host = kOutputImage};
inline constexpr Image kHostPreviousColor{
    .name = "previous_color", .lifetime = Lifetime::kHost, .host = kPreviousColorImage};
inline constexpr Image kHostUi{.name = "ui",
                               .lifetime = Lifetime::kHost,
                               .condition = [](const Variant& variant) { return variant.ui_image || variant.ui_found; },
                               .host = kUiImage};
inline constexpr Image kHostPreviousUi{.name = "previous_ui",
                                       .lifetime = Lifetime::kHost,
                                       .condition = when<&Variant::ui_found>,
                                       .host = kPreviousUiImage};
inline constexpr std::array<const Image*, kHostImageCount> kHostImages{
    &kHostColor,       &kHostDepth,  &kHostMotion,        &kHostReactive, &kHostExposure,
    &kHostOpaqueColor, &kHostOutput, &kHostPreviousColor, &kHostUi,       &kHostPreviousUi};

inline constexpr Image kWeights{
    .name = "weights", .lifetime = Lifetime::kConstant, .size = SizeRule::kPackedWeights, .texel_bytes = 16};

// Samplers clamp to the image's edge. A buffer is read with kNearest and written with kTarget.
enum class Access : uint8_t { kNearest, kLinear, kTarget };

// Written with the macros of techniques/common/shared.h. Where a variant has no such image, the backend drops a
// target's stores, and in place of a sampled image binds some other, which the shader must not depend on. A
// buffer exists wherever a pass that binds it runs.
struct Binding {
    uint32_t slot = 0;  // a sampled image's binding, or a target's or a buffer's number
    const Image* image = nullptr;
    Access access = Access::kNearest;
    bool previous = false;                // what the last frame left in a ping-pong or lasting image
    Format format = Format::host_format;  // as the shader declares a target
    Condition condition = nullptr;
    const char* name = nullptr;  // in the shader

    [[nodiscard]] constexpr bool writes() const { return access == Access::kTarget; }
    [[nodiscard]] constexpr bool is_target() const { return writes() && !image->is_buffer(); }
    [[nodiscard]] constexpr bool applies_in(const Variant& variant) const {
        return holds(condition, variant) && holds(image->condition, variant);
    }
};

using Spirv = std::span<const uint32_t>;

enum class Precision : uint8_t { kFull, kMediump, kFloat16 };

enum class Language : uint8_t { kSpirv, kGlsl, kHlsl, kMsl };

// Generated by vernier_add_shader. A shader has more than one module only on the axes that it opts in to.
struct Shader {
    using Unpacker = std::string_view (*)();
    static constexpr size_t kPrecisions = 3;

    const char* name = nullptr;
    uint32_t hook_mark = 0;  // identifies the source that hosts compile their output hook into; 0 if there is none
    bool has_half = false;
    bool has_plain_fetch = false;
    uint32_t switches = 0;  // a bit for each constant_id that any of `codes` uses
    // By Language; then with gathers and without, by Precision. Null where the build embeds none.
    std::array<std::array<Unpacker, 2 * kPrecisions>, 4> codes{};
    Spirv bare_module;  // in place of `codes`, for a shader that is not the library's own

    [[nodiscard]] constexpr bool has(Language language) const {
        return codes[static_cast<size_t>(language)][0] != nullptr ||
               (language == Language::kSpirv && !bare_module.empty());
    }
    [[nodiscard]] constexpr bool fetches_plainly(const Variant& variant) const {
        return variant.plain_fetch && has_plain_fetch;
    }
    [[nodiscard]] constexpr Precision precision(const Variant& variant) const {
        if (!variant.half_precision || !has_half) {
            return Precision::kFull;
        }
        return variant.native_half ? Precision::kFloat16 : Precision::kMediump;
    }
    // As embedded, or empty. It lasts for ever. core/shader_text.hpp finishes a text.
    [[nodiscard]] std::string_view code(Language language, const Variant& variant) const {
        const size_t form = (fetches_plainly(variant) ? kPrecisions : 0) + static_cast<size_t>(precision(variant));
        const Unpacker unpack = codes[static_cast<size_t>(language)][form];
        return unpack == nullptr ? std::string_view{} : unpack();
    }
    [[nodiscard]] Spirv module(const Variant& variant = {}) const {
        const std::string_view bytes = code(Language::kSpirv, variant);
        return bytes.empty() ? bare_module
                             : Spirv{reinterpret_cast<const uint32_t*>(bytes.data()), bytes.size() / sizeof(uint32_t)};
    }
};

struct Pass {
    const char* name = nullptr;
    vnr_stage stage = VNR_STAGE_FRAGMENT;   // it runs only in variants of this stage ...
    Condition condition = nullptr;          // ... in which this holds
    const Shader* vertex_shader = nullptr;  // draws: three vertices that cover the viewport
    const Shader* shader = nullptr;
    std::span<const Binding> bindings;
    vnr_size group_size = {1, 1};  // dispatches: the shader's local size
    uint32_t rows_per_invocation = 1;
    uint32_t shared_bytes = 0;  // of a work group, if that may be more than the 16 KiB that every device has

    [[nodiscard]] constexpr bool runs_in(const Variant& variant) const {
        return stage == variant.stage && holds(condition, variant);
    }

    [[nodiscard]] constexpr bool writes(const Image& image, const Variant& variant) const {
        for (const Binding& binding : bindings) {
            if (binding.writes() && binding.image == &image && binding.applies_in(variant)) {
                return true;
            }
        }
        return false;
    }
};

inline constexpr size_t kMaxPasses = 24;  // in a table; no more than VNR_MAX_PASSES run in a frame
inline constexpr size_t kMaxOwnImages = 16;
inline constexpr size_t kMaxBindings = 20;
// Every device takes four colour attachments, or four storage images. A dispatch that has more in some variant rules
// out some devices.
inline constexpr size_t kMaxTargets = 7;
inline constexpr size_t kMaxConstantBytes = 4096;

// The forms that a technique has, beside those that its vnr_upscaler tells of. Their flags of Variant are never set for
// a technique without that form.
struct Forms {
    bool still_camera = false;
    float single_pass_below = 0.0F;  // the ratio under which VNR_PASSES_AUTO takes the single pass; 0 if there is none
    float full_size_below = 0.0F;    // the ratio under which a frame is full_size; not for one with a single pass
};

// What the output image receives, and so the size of its rectangle.
enum class Product : uint8_t { kPicture, kMotion, kMask, kMoment };

struct Technique {
    vnr_upscaler info;
    std::span<const Pass> passes;  // in the order in which they run
    size_t constant_bytes = 0;
    void (*plan)(const Frame& frame, Plan& plan) = nullptr;
    float mip_bias = 0.0F;  // added to -log2(ratio)
    Forms forms;
    Product product = Product::kPicture;
    uint32_t debug_views = 0;  // a bit for each vnr_debug_view that it can show
    // One RGBA8 texel, whose red asks for VNR_WARNING_UI_MISMATCH. A backend that can, reads it back.
    const Image* ui_verdict = nullptr;
    // The same technique with the passes that show them, for contexts that ask. So others pay for none of it.
    const Technique* with_debug_views = nullptr;
    const Network* network = nullptr;  // exactly if info.takes_weights
};

}  // namespace vernier
