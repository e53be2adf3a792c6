// One view's programs, textures and constants. context.cpp builds it; recording.cpp issues its frames.
#pragma once

#include "backends/gles/programs.hpp"
#include "backends/gles/timers.hpp"
#include "core/backend_context.hpp"
#include "core/own_copies.hpp"

namespace vernier::gles {

class Context final : public BackendContext {
public:
    static constexpr Backend kBackend = Backend::kGles;

    Context(const Device& device, const ContextSetup& setup)
        : BackendContext(device, setup.core), device_(device), setup_(setup) {}
    vnr_result init();

    vnr_result resize(const vnr_context_desc* desc, const vnr_gl_context_desc* gl_desc);
    // All that record() refuses a frame for without asking GL.
    vnr_result check(const vnr_frame& frame, const vnr_gl_frame& gl_frame, Placements& placements,
                     CheckedFrame& checked, FrameRing::Turn& turn) const;
    vnr_result record(const vnr_frame& frame, const vnr_gl_frame& gl_frame);

    vnr_result read_timings(uint64_t frame_number, vnr_timings& timings) const override;
    [[nodiscard]] vnr_memory memory() const override;
    [[nodiscard]] const Setup& core_setup() const override { return setup_.core; }
    [[nodiscard]] const ContextSetup& setup() const { return setup_; }
    [[nodiscard]] const Device& device() const { return device_; }

private:
    class Recording;

    struct Copy {
        const Image* spec = nullptr;
        OwnedTexture texture;
        GLenum format = GL_NONE;
    };

    struct OwnImages {
        OwnCopies<Copy> copies;
        vnr_memory memory{};
    };

    vnr_result prepare_resize(const ContextSetup& setup, OwnImages& images);
    vnr_result add_programs(const ContextSetup& setup);
    vnr_result create_images(const Setup& setup, OwnImages& images) const;
    vnr_result create_framebuffers(const ContextSetup& setup, OwnImages& images);
    OwnedFramebuffer create_framebuffer(const Pass& pass, const Variant& variant, OwnImages& images, uint32_t parity);
    [[nodiscard]] OwnedSampler create_sampler(GLint filter) const;
    vnr_result create_constant_buffers();
    // In a constant buffer, the hook's constants follow the technique's.
    [[nodiscard]] uint32_t hook_offset() const;
    [[nodiscard]] uint32_t constant_buffer_bytes() const;

    const Device& device_;
    ContextSetup setup_;
    OwnedSampler nearest_sampler_;
    OwnedSampler linear_sampler_;
    OwnedVertexArray no_vertices_;
    Programs programs_;
    OwnImages images_;
    // One for each slot, since writing any part of a buffer that the GPU is reading makes some drivers wait or copy.
    HeapArray<OwnedBuffer> constant_buffers_;
    mutable Timers timers_;  // reading them may show that others are spoilt
};

}  // namespace vernier::gles
