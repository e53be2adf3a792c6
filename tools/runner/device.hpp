// What a host does round the library, in the same terms for every backend: it owns textures, makes contexts and
// submits frames. Failures throw. Textures and contexts must not outlive their device.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "sequence/image.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools {

enum class Backend : uint8_t { kVulkan, kGles, kGl };

struct DeviceOptions {
    Backend backend = Backend::kVulkan;
    bool prefer_float16 = false;        // Vulkan: enables shaderFloat16 if the device has it
    bool compute_queue = false;         // Vulkan: everything runs on a queue without graphics
    bool es30 = false;                  // OpenGL: the library does without gathers and compute
    bool no_float_targets = false;      // OpenGL: the library draws to no floating-point image of its own
    uint32_t gl_disabled_features = 0;  // further vnr_gl_feature bits to do without
    // When set, hears every message of Vulkan's validation layer or OpenGL's debug output.
    std::function<void(std::string_view message)> on_message;
};

// Depth is uploaded without its stencil, and 24 bits of it as the low ones of 32.
enum class Format : uint8_t {
    kRgba8,
    kRgba8Srgb,
    kRgba16,
    kRgba16f,
    kRgba32f,
    kRg16f,
    kR16f,
    kR32f,
    kDepth16,
    kDepth24Stencil8,
    kDepth32f,
    kDepth32fStencil8,
    kRgb10a2,
    kRg11b10f,
    kRgb9e5,
    kRgb565,
    kRg32f,
    kRg16Snorm,
    kR8,
    kR16,
    kDefaultFramebuffer  // OpenGL's, in RGBA8: a device has one, which is only an output and takes no uploads
};

struct TextureUse {
    bool input = false;
    bool fragment_output = false;
    bool compute_output = false;
};
inline constexpr TextureUse kInput = {.input = true};

struct TextureDesc {
    Format format = Format::kRgba16f;
    Size size;
    TextureUse use = kInput;
};

// Transfers move tightly packed rows in the order in which they are stored.
class Texture {
public:
    explicit Texture(const TextureDesc& desc) : desc_(desc) {}
    virtual ~Texture() = default;
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    [[nodiscard]] const TextureDesc& desc() const { return desc_; }

    virtual void upload(std::span<const std::byte> texels) = 0;
    // Of the picture formats. Finishes the device's work.
    virtual void read_back(std::span<std::byte> texels) = 0;

private:
    TextureDesc desc_;
};

struct FrameTextures {
    struct Rectangle {
        const Texture* texture = nullptr;
        vnr_offset offset{};
        bool overwritten = false;  // of an output: nothing that the texture holds is needed again
    };
    Rectangle color, depth, motion, reactive, exposure, output;
    Rectangle previous_color, ui, previous_ui;  // for interpolation
};

class Context {
public:
    virtual ~Context() = default;

    [[nodiscard]] vnr_context* handle() const { return handle_.get(); }
    // Of the frame recorded last.
    [[nodiscard]] vnr_form form() const;

    // Only after Device::finish.
    virtual void resize(const vnr_context_desc& desc) = 0;
    // Adds a frame to the device's batch. After a vernier::Error the context takes further frames.
    virtual void record(const vnr_frame& frame, const FrameTextures& textures) = 0;

protected:
    UniqueContext handle_;
};

// A vnr_auto. Its trials take a frame's textures as a Context does.
class Chooser {
public:
    virtual ~Chooser() = default;

    [[nodiscard]] vnr_auto* handle() const { return handle_.get(); }
    [[nodiscard]] vnr_auto_pick pick() const;

    virtual void record(const vnr_frame& frame, const FrameTextures& textures) = 0;

protected:
    UniqueAuto handle_;
};

struct AutoQuestion {
    vnr_context_desc context;
    vnr_auto_desc wishes;
};

// Uploads and frames gather in a batch, and run in order.
class Device {
public:
    static constexpr uint32_t kBatchesInFlight = 4;

    struct Properties {
        std::string name;
        std::string api;  // with its version
        uint32_t largest_side = 0;
        bool float16 = false;  // fp16 is float16_t, not mediump
        bool is_cpu = false;
    };

    virtual ~Device() = default;

    [[nodiscard]] const Properties& properties() const { return properties_; }
    [[nodiscard]] const vnr_device* handle() const { return handle_.get(); }
    // Whether there are textures of this format.
    [[nodiscard]] virtual bool has(Format format) const = 0;

    virtual std::unique_ptr<Texture> create_texture(const TextureDesc& desc) = 0;
    virtual std::unique_ptr<Context> create_context(const vnr_context_desc& desc, Format output) = 0;
    virtual std::unique_ptr<Chooser> create_chooser(const AutoQuestion& question, Format output) = 0;
    // Later contexts share a pipeline or program cache, which starts empty. Only while there is no context or chooser.
    virtual void start_shader_cache() = 0;

    // What follows begins only when all earlier work has ended.
    virtual void barrier() = 0;
    // Sends the batch to the GPU. Wait for one before gathering more than kBatchesInFlight.
    virtual void submit() = 0;
    // Of the batches submitted and not yet waited for.
    [[nodiscard]] virtual bool oldest_has_finished() const = 0;
    virtual void wait_for_oldest() = 0;
    // Submits the batch and waits for all.
    virtual void finish() = 0;

    // Before another thread takes over.
    virtual void leave_thread() {}

protected:
    Properties properties_;
    UniqueDevice handle_;
};

std::unique_ptr<Device> open_device(const DeviceOptions& options);

// How a context's frames write their output, whichever of its options they name.
TextureUse output_use(const vnr_context_desc& desc);

}  // namespace vernier::tools
