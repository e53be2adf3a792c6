// A technique is a static table of passes, and one function that fills their constants. It names no graphics API.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "vernier/vernier.h"

namespace vernier {

struct Frame;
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
};

// Spelled as GLSL's format qualifiers, so that one word in a binding serves both languages.
enum class Format : uint8_t { host_format, r8, rg8, rgba8, rgb10_a2, r16f, rg16f, rgba16f, r32f, rgba32f };

enum class Lifetime : uint8_t {
    kHost,      // arrives with the frame
    kPingPong,  // two copies: a frame writes one, and may read what the last frame wrote to the other
    kScratch,   // written and read within a frame
};

enum class SizeRule : uint8_t {
    kRender,  // the render size plus a border, from the image's origin
    kOutput,  // the display size; it lies where the output rectangle does, if the context has a fragment form
    kOneTexel,
};

enum HostImage : uint8_t {
    kColorImage,
    kDepthImage,
    kMotionImage,
    kReactiveImage,
    kExposureImage,
    kOutputImage,
    kHostImageCount
};

// An image is known by its address. One of a technique's own exists only if a pass that the context may run writes it.
// Whatever lies outside the rectangle last written is undefined, and after a reset so is the whole previous copy.
struct Image {
    const char* name = nullptr;
    Lifetime lifetime = Lifetime::kScratch;
    Format format = Format::host_format;
    SizeRule size = SizeRule::kRender;
    uint32_t border = 0;               // texels on each of the four sides, for SizeRule::kRender
    HostImage host = kHostImageCount;  // for Lifetime::kHost
};

inline constexpr Image kHostColor{.name = "color", .lifetime = Lifetime::kHost, .host = kColorImage};
inline constexpr Image kHostDepth{.name = "depth", .lifetime = Lifetime::kHost, .host = kDepthImage};
inline constexpr Image kHostMotion{.name = "motion", .lifetime = Lifetime::kHost, .host = kMotionImage};
inline constexpr Image kHostReactive{.name = "reactive", .lifetime = Lifetime::kHost, .host = kReactiveImage};
inline constexpr Image kHostExposure{.name = "exposure", .lifetime = Lifetime::kHost, .host = kExposureImage};
inline constexpr Image kHostOutput{.name = "output", .lifetime = Lifetime::kHost, .host = kOutputImage};
inline constexpr std::array<const Image*, kHostImageCount> kHostImages{&kHostColor,    &kHostDepth,    &kHostMotion,
                                                                       &kHostReactive, &kHostExposure, &kHostOutput};

enum class Access : uint8_t { kNearest, kLinear, kTarget };  // samplers clamp to the image's edge

// Written with the macros of techniques/common/shared.h. Where a variant has no such image, the backend binds some
// other, which the shader must not depend on.
struct Binding {
    uint32_t slot = 0;  // a sampled image's binding, or a target's number
    const Image* image = nullptr;
    Access access = Access::kNearest;
    bool previous = false;                // last frame's copy of a ping-pong image
    Format format = Format::host_format;  // as the shader declares a target

    [[nodiscard]] constexpr bool writes() const { return access == Access::kTarget; }
};

// A compute shader must name the format that it stores, so one that writes the host's output has a module for each.
// cmake/compile_shader.cmake lists them in this order.
enum class OutputStorage : uint8_t { kRgba16f, kRgba32f, kRgba8, kRgb10A2, kR11G11B10f, kWithoutFormat, kCount };

using Spirv = std::span<const uint32_t>;

struct Shader {
    std::array<Spirv, static_cast<size_t>(OutputStorage::kCount)> modules;  // most shaders have only the first

    [[nodiscard]] constexpr Spirv module(OutputStorage storage = OutputStorage::kRgba16f) const {
        const Spirv special = modules[static_cast<size_t>(storage)];
        return special.empty() ? modules[0] : special;
    }
};

struct Pass {
    const char* name = nullptr;
    vnr_stage stage = VNR_STAGE_FRAGMENT;   // it runs only in variants of this stage ...
    bool Variant::*condition = nullptr;     // ... and, if this is set, only in those with this flag
    const Shader* vertex_shader = nullptr;  // draws: three vertices that cover the viewport
    const Shader* shader = nullptr;
    std::span<const Binding> bindings;
    vnr_size group_size = {1, 1};  // dispatches: the shader's local size
    uint32_t rows_per_invocation = 1;

    [[nodiscard]] constexpr bool runs_in(const Variant& variant) const {
        return stage == variant.stage && (condition == nullptr || variant.*condition);
    }

    [[nodiscard]] constexpr bool writes(const Image& image) const {
        for (const Binding& binding : bindings) {
            if (binding.writes() && binding.image == &image) {
                return true;
            }
        }
        return false;
    }
};

inline constexpr size_t kMaxPasses = VNR_MAX_PASSES;
inline constexpr size_t kMaxOwnImages = 8;
inline constexpr size_t kMaxBindings = 16;
inline constexpr size_t kMaxTargets = 4;  // the least maxColorAttachments of any device
inline constexpr size_t kMaxConstantBytes = 2048;

struct Technique {
    vnr_upscaler info;
    std::span<const Pass> passes;  // in the order in which they run
    size_t constant_bytes = 0;
    void (*plan)(const Frame& frame, Plan& plan) = nullptr;
    float mip_bias = 0.0F;       // added to -log2(ratio)
    bool writes_motion = false;  // the output rectangle has the motion rectangle's size, not the display's
};

}  // namespace vernier
