// A game that draws a clip in conventions, formats and rectangles of its own.
#pragma once

#include "check/mistakes.hpp"
#include "runner/replay.hpp"

namespace vernier::tests {

struct HostStyle {
    const char* upscaler = "fast";
    vnr_conventions conventions = {.depth = VNR_DEPTH_REVERSED};  // What its images really hold.
    vnr_options options = {.motion = VNR_MOTION_IMAGE};
    const char* color = "GL_RGBA16F";  // On any backend.
    const char* motion = "GL_RG16F";
    const char* output = "GL_RGBA16F";
    bool depth_stencil = false;
    vnr_offset offset{};  // Of every input's rectangle, in an image with rubbish round it.
    float pre_exposure = 1;
    bool camera_relative = false;
    bool (*in_place)(size_t index) = nullptr;  // For a clip of native size.
    bool to_framebuffer = false;

    // For planting mistakes.
    void (*declare)(vnr_context_desc& desc) = nullptr;
    void (*give)(size_t index, vnr_frame& frame) = nullptr;
};

class Host {
public:
    Host(tools::Device& device, const Clip& clip, const HostStyle& style, bool on_opengl);

    [[nodiscard]] vnr_context* context() const { return context_->handle(); }
    void resize(vnr_size display_size = {}) {
        vnr_context_desc desc = desc_;
        if (display_size.width != 0) desc.display_size = desc.max_render_size = display_size;
        context_->resize(desc);
    }
    void destroy_context() { context_.reset(); }

    // Records the clip's next frame, or with `again` the last once more, with no upload. Submits nothing.
    vnr_result record(bool again = false);
    // Records frames, and waits for each.
    void play(size_t frames);
    std::vector<std::byte> read_output();

private:
    template <typename Value>
    void upload(tools::DumpedImage image, const char* format, tools::Size size, const Value& value_at);
    void upload_frame(size_t index);
    [[nodiscard]] tools::Texel motion_at(size_t index, uint32_t x, uint32_t y) const;
    [[nodiscard]] vnr_frame describe(size_t index) const;

    tools::Device& device_;
    const Clip& clip_;
    HostStyle style_;
    bool on_opengl_;
    bool bottom_up_;
    vnr_context_desc desc_;
    std::array<std::unique_ptr<tools::Texture>, tools::kDumpedImageCount> textures_;
    std::unique_ptr<tools::Context> context_;
    size_t frames_ = 0;
};

}  // namespace vernier::tests
