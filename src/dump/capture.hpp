// What a dump needs of a graphics API.
//
// The host's output may be a swapchain image, which nothing can read, with its hook's tone mapping and its UI on it,
// which no replay could draw. So a twin of the context upscales each frame too, into an image of the dump's own.
#pragma once

#include <memory>
#include <vector>

#include "core/setup.hpp"
#include "core/timeline.hpp"
#include "dump/readback.hpp"
#include "sequence/dump_images.hpp"
#include "vernier/vernier.hpp"

namespace vernier::dump {

// By tools::DumpedImage.
inline constexpr std::array<HostImage, tools::kDumpedImageCount> kCoreImages = {
    kColorImage, kDepthImage, kMotionImage, kReactiveImage, kExposureImage, kOutputImage};

// One rectangle's place in a Readback. pack.glsl fills it.
struct Plane {
    static constexpr size_t kChunkBytes = 16;  // Rows are whole chunks.

    tools::DumpedImage image{};
    vnr_offset origin{};  // in the image that it is read from
    tools::PackedRows rows;
    size_t first_byte = 0;

    [[nodiscard]] uint32_t chunks_across() const { return static_cast<uint32_t>(rows.row_bytes / kChunkBytes); }
    [[nodiscard]] size_t end_byte() const { return first_byte + rows.row_bytes * rows.size.height; }
};

// Planes start at multiples of this, which is the most that Vulkan asks of a buffer's offset.
inline constexpr size_t kPlaneAlignment = 256;

// What the host has said of the GPU's progress.
struct Progress {
    uint64_t completed_frame = 0;
    bool finishing = false;  // Vulkan has nothing in flight, and OpenGL may be waited for.
};

// In these calls `host_frame` is a vnr_vk_frame or a vnr_gl_frame. Failures throw, unless there is a vnr_result.
class Capture {
public:
    Capture() = default;
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    virtual ~Capture() = default;

    // What record_host() would refuse the frame for, short of the driver's faults. Records nothing.
    virtual vnr_result check_host(const vnr_frame& frame, const void* host_frame, Placements& placements) const = 0;
    virtual vnr_result record_host(const vnr_frame& frame, const void* host_frame) = 0;

    // Makes the twin and whatever else takes long, unless they exist.
    virtual void prepare() = 0;
    // Only when the GPU has finished with them.
    virtual void unprepare() = 0;
    // Likewise. Gives the twin, if there is one, the host's new sizes. A failure leaves none.
    virtual void resize() = 0;
    // The fields about the device and the output. Only when prepared, as is all that follows.
    virtual void describe(tools::Dump& dump) const = 0;
    // The file that the host created its context with, if any.
    [[nodiscard]] virtual std::string_view hosts_weights() const { return {}; }

    // The frame with the numbers that the context will give it, or with none where fences tell of completion.
    virtual vnr_result number(vnr_frame& frame) const = 0;
    // Leaves the host's images as they came. `in_place` is true of the host's frame, whose form the twin's takes.
    virtual vnr_result record_twin(const vnr_frame& frame, const void* host_frame, bool in_place) = 0;
    // These take only a frame whose images check_host() accepted.
    [[nodiscard]] virtual tools::HostImagePlace place_of(const void* host_frame, HostImage image) const = 0;
    virtual void copy(const void* host_frame, const std::vector<Plane>& planes, Readback& readback) = 0;
    // Frees what only copies need, once a dump has none left to collect.
    virtual void end_copying() = 0;

    [[nodiscard]] virtual std::unique_ptr<Readback> make_readback(size_t bytes) const = 0;
};

// Each is defined only in a library with that backend.
std::unique_ptr<Capture> capture_vulkan(vnr_context& context);
std::unique_ptr<Capture> capture_gl(vnr_context& context);

// The host's descriptor, less what concerns only its output but for the form that it calls for. It points into
// `options`.
vnr_context_desc describe_twin(const Setup& setup, std::vector<vnr_options>& options);

// A vnr_vk_frame's or vnr_gl_frame's.
template <typename BackendFrame>
auto& image_of(BackendFrame& frame, HostImage image) {
    const std::array images = {&frame.color,    &frame.depth,        &frame.motion, &frame.reactive,
                               &frame.exposure, &frame.opaque_color, &frame.output, &frame.previous_color,
                               &frame.ui,       &frame.previous_ui};
    static_assert(std::tuple_size_v<decltype(images)> == kHostImageCount);
    return *images[image];
}

}  // namespace vernier::dump
