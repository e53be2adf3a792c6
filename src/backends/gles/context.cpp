#include "backends/gles/context.hpp"

#include <utility>

#include "backends/gles/output_hook.hpp"
#include "core/error.hpp"

namespace vernier::gles {
namespace {

// Creation binds its textures to the first unit.
constexpr TextureUnits kFirstUnit{1};

}  // namespace

vnr_result Context::init() {
    device_.clear_errors();
    const SavedState saved(device_.driver(), VNR_STAGE_FRAGMENT, kFirstUnit);
    VNR_TRY(create_images(setup_.core, images_));
    VNR_TRY(add_programs(setup_));
    VNR_TRY(create_framebuffers(setup_, images_));
    programs_.settle_framebuffers(true);
    nearest_sampler_ = create_sampler(GL_NEAREST);
    linear_sampler_ = create_sampler(GL_LINEAR);
    no_vertices_ = OwnedVertexArray(device_);
    VNR_TRY(create_constant_buffers());
    if (setup_.core.timers()) {
        VNR_TRY(timers_.create(device_, ring().slot_count()));
    }
    return device_.check_errors("create a context's objects");
}

// The old images go only once the new ones exist, so that a failure loses nothing.
vnr_result Context::resize(const vnr_context_desc* desc, const vnr_gl_context_desc* gl_desc) {
    ContextSetup setup;
    VNR_TRY(setup.init(device_, desc, gl_desc, helper()));
    if (!setup.differs_only_in_size(setup_)) {
        return fail(VNR_ERROR_OPTIONS, "A resize may change only display_size, max_render_size and max_output_offset.");
    }
    device_.clear_errors();
    OwnImages images;
    const vnr_result result = prepare_resize(setup, images);
    // Only now that the state is restored: with skip_state_restore the old objects may be what is bound, and a deleted
    // name cannot be bound again.
    programs_.settle_framebuffers(result == VNR_OK);
    VNR_TRY(result);
    images_ = std::move(images);
    setup_ = setup;
    timers_.forget();
    restart();
    return VNR_OK;
}

vnr_result Context::prepare_resize(const ContextSetup& setup, OwnImages& images) {
    const SavedState saved(device_.driver(), VNR_STAGE_FRAGMENT, kFirstUnit);
    VNR_TRY(add_programs(setup));
    VNR_TRY(create_images(setup.core, images));
    return create_framebuffers(setup, images);
}

vnr_result Context::add_programs(const ContextSetup& setup) {
    for (const Variant& variant : setup.core.variants()) {
        for (const Pass& pass : technique().passes) {
            if (pass.runs_in(variant)) {
                VNR_TRY(programs_.add(device_, setup, pass, variant));
            }
        }
    }
    return VNR_OK;
}

vnr_result Context::create_images(const Setup& setup, OwnImages& images) const {
    const Functions& gl = device_.gl();
    return images.copies.create(device_, setup, [&](Copy& copy, const ImageUse& use, vnr_size size) {
        const FormatInfo& format = device_.own_format(setup, *use.image);
        copy.format = format.format;
        copy.texture = OwnedTexture(device_);
        gl.glBindTexture(GL_TEXTURE_2D, copy.texture.get());
        gl.glTexStorage2D(GL_TEXTURE_2D, 1, format.format, static_cast<GLsizei>(size.width),
                          static_cast<GLsizei>(size.height));
        // An image unit takes only a complete texture, and goes by these filters, not by a sampler's.
        gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        device_.label(GL_TEXTURE, copy.texture.get(), use.image->name);
        (use.image->lifetime == Lifetime::kScratch ? images.memory.scratch_bytes : images.memory.persistent_bytes) +=
            uint64_t{size.width} * size.height * format.texel_bytes;
        return device_.check_errors("create a texture");
    });
}

vnr_result Context::create_framebuffers(const ContextSetup& setup, OwnImages& images) {
    for (const Variant& variant : setup.core.variants()) {
        for (const Pass& pass : technique().passes) {
            if (pass.stage != VNR_STAGE_FRAGMENT || !pass.runs_in(variant) ||
                (setup.gl.output_to_framebuffer && pass.writes(kHostOutput, variant))) {
                continue;
            }
            Program& program = *programs_.find(pass, variant);
            if (program.new_framebuffers[0].get() == 0) {
                program.new_framebuffers = {create_framebuffer(pass, variant, images, 0),
                                            create_framebuffer(pass, variant, images, 1)};
            }
        }
    }
    return device_.check_errors("create a framebuffer");
}

OwnedFramebuffer Context::create_framebuffer(const Pass& pass, const Variant& variant, OwnImages& images,
                                             uint32_t parity) {
    const Functions& gl = device_.gl();
    OwnedFramebuffer framebuffer(device_);
    gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.get());
    std::array<GLenum, kTargetCount> draw_buffers{};
    for (const Binding& binding : pass.bindings) {
        if (!binding.writes() || !binding.applies_in(variant)) {
            continue;
        }
        draw_buffers[binding.slot] = GL_COLOR_ATTACHMENT0 + binding.slot;
        if (const Copy* copy = images.copies.find(binding, parity)) {
            gl.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, draw_buffers[binding.slot], GL_TEXTURE_2D,
                                      copy->texture.get(), 0);
        }
    }
    gl.glDrawBuffers(kTargetCount, draw_buffers.data());
    return framebuffer;
}

OwnedSampler Context::create_sampler(GLint filter) const {
    const Functions& gl = device_.gl();
    OwnedSampler sampler(device_);
    gl.glSamplerParameteri(sampler.get(), GL_TEXTURE_MIN_FILTER, filter);
    gl.glSamplerParameteri(sampler.get(), GL_TEXTURE_MAG_FILTER, filter);
    gl.glSamplerParameteri(sampler.get(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.glSamplerParameteri(sampler.get(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return sampler;
}

uint32_t Context::hook_offset() const {
    return static_cast<uint32_t>(round_up(technique().constant_bytes, device_.constants_alignment()));
}

uint32_t Context::constant_buffer_bytes() const { return hook_offset() + hook_block_bytes(setup_.gl.output_hook); }

vnr_result Context::create_constant_buffers() {
    VNR_TRY(constant_buffers_.create(callbacks, ring().slot_count()));
    for (uint32_t slot = 0; slot < ring().slot_count(); ++slot) {
        constant_buffers_[slot] = OwnedBuffer(device_);
        device_.gl().glBindBuffer(GL_UNIFORM_BUFFER, constant_buffers_[slot].get());
        device_.gl().glBufferData(GL_UNIFORM_BUFFER, constant_buffer_bytes(), nullptr, GL_DYNAMIC_DRAW);
    }
    return VNR_OK;
}

vnr_result Context::read_timings(uint64_t frame_number, vnr_timings& timings) const {
    VNR_TRY(device_.check_not_abandoned());
    vnr_timings read;
    uint32_t slot = 0;
    VNR_TRY(name_timings(frame_number == 0 ? timers_.newest_finished_frame() : frame_number, slot, read));
    VNR_TRY(timers_.read(slot, read));
    timings = read;
    return VNR_OK;
}

// GL does not tell of padding.
vnr_memory Context::memory() const {
    vnr_memory memory = images_.memory;
    memory.constant_bytes = uint64_t{constant_buffer_bytes()} * ring().slot_count();
    return memory;
}

}  // namespace vernier::gles
