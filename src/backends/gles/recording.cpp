// Issues a planned frame. It runs any technique's table, and knows none.
#include <algorithm>
#include <optional>

#include "backends/gles/context.hpp"
#include "backends/gles/host_images.hpp"
#include "backends/gles/output_hook.hpp"
#include "core/error.hpp"
#include "core/plan.hpp"

namespace vernier::gles {
namespace {

// Names a stretch of commands for debuggers and profilers.
class Label {
public:
    Label(const Functions& gl, const char* name) : gl_(gl) {
        if (gl_.glPushDebugGroup != nullptr) {
            gl_.glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, name);
        }
    }
    Label(const Label&) = delete;
    Label& operator=(const Label&) = delete;
    ~Label() {
        if (gl_.glPopDebugGroup != nullptr) {
            gl_.glPopDebugGroup();
        }
    }

private:
    const Functions& gl_;
};

std::array<GLint, 4> rectangle_of(vnr_offset offset, vnr_size size) {
    const ivec2 corner = to_ivec2(offset);
    const ivec2 extent = to_ivec2(size);
    return {corner.x, corner.y, extent.x, extent.y};
}

}  // namespace

class Context::Recording {
public:
    Recording(Context& context, const Frame& frame, const vnr_gl_frame& gl_frame, const HostImages& host_images)
        : context_(context),
          gl_(context.device_.gl()),
          desc_(context.setup_.gl),
          frame_(frame),
          gl_frame_(gl_frame),
          host_images_(host_images),
          plan_(context.technique(), frame) {
        for (const Pass& pass : context.technique().passes) {
            if (pass.runs_in(frame.variant)) {
                programs_[program_count_++] = context.programs_.find(pass, frame.variant);
            }
        }
    }

    // Never none, so that there is one on which to verify the host's textures.
    [[nodiscard]] TextureUnits texture_units() const {
        TextureUnits units{1};
        for (const Program* program : programs()) {
            units |= program->units;
        }
        return units;
    }

    // The only step that can fail, so it comes before any draw. Attaching the texture that is there already costs
    // nothing, and is right even if the host has deleted that and reused its name.
    vnr_result attach_output() const {
        for (const Program* program : programs()) {
            const Pass& pass = *program->pass;
            if (!draws() || !pass.writes(kHostOutput, frame_.variant)) {
                continue;
            }
            bind_framebuffer(*program);
            if (!desc_.output_to_framebuffer) {
                const uint32_t slot = std::ranges::find(pass.bindings, &kHostOutput, &Binding::image)->slot;
                gl_.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + slot, GL_TEXTURE_2D,
                                           gl_frame_.output.texture, 0);
            }
            const GLenum status =
                desc_.skip_state_restore ? GL_FRAMEBUFFER_COMPLETE : gl_.glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
            if (status != GL_FRAMEBUFFER_COMPLETE) {
                return fail(VNR_ERROR_GRAPHICS_API, "GL cannot draw to %s: the framebuffer's status is 0x%04X.",
                            desc_.output_to_framebuffer ? "framebuffer" : "output.texture", status);
            }
        }
        return VNR_OK;
    }

    void issue_commands(const FrameRing::Turn& turn) {
        const Label label(gl_, context_.technique().info.id);
        upload_constants(context_.constant_buffers_[turn.slot].get());
        if (draws()) {
            set_draw_state();
        }
        context_.timers_.begin_frame(turn);
        for (const Program* program : programs()) {
            const Label pass_label(gl_, program->pass->name);
            if (draws()) {
                draw(*program);
            } else {
                dispatch(*program);
            }
            context_.timers_.end_pass();
        }
        if (!draws()) {
            // The next frame may draw from, and over, what this one stored.
            const GLbitfield own_bits = context_.setup_.core.has_stage(VNR_STAGE_FRAGMENT)
                                            ? GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT
                                            : 0;
            gl_.glMemoryBarrier(gl_frame_.output_barriers == 0 ? GL_ALL_BARRIER_BITS
                                                               : gl_frame_.output_barriers | own_bits);
        }
    }

private:
    // 0 if the frame has no such image.
    struct Texture {
        GLuint name = 0;
        GLenum format = GL_NONE;
    };

    [[nodiscard]] std::span<const Program* const> programs() const { return {programs_.data(), program_count_}; }
    [[nodiscard]] uint32_t parity() const { return context_.timeline().parity(frame_); }
    [[nodiscard]] bool draws() const { return frame_.variant.stage == VNR_STAGE_FRAGMENT; }

    [[nodiscard]] Texture find(const Binding& binding) const {
        if (!has_binding(context_.technique(), frame_.variant, binding)) {
            return {};
        }
        if (binding.image->lifetime == Lifetime::kHost) {
            const vnr_gl_image& image = host_images_[binding.image->host];
            return {image.texture, image.format};
        }
        const Copy& copy = *context_.images_.copies.find(binding, parity());
        return {copy.texture.get(), copy.format};
    }

    void upload_constants(GLuint buffer) const {
        const auto bytes = static_cast<GLsizeiptr>(plan_.constants().size());
        gl_.glBindBufferRange(GL_UNIFORM_BUFFER, kConstantsPoint, buffer, 0, bytes);
        gl_.glBufferSubData(GL_UNIFORM_BUFFER, 0, bytes, plan_.constants().data());
        if (gl_frame_.hook_constants != nullptr) {
            const uint32_t offset = context_.hook_offset();
            gl_.glBindBufferRange(GL_UNIFORM_BUFFER, kHookConstantsPoint, buffer, offset,
                                  hook_block_bytes(desc_.output_hook));
            gl_.glBufferSubData(GL_UNIFORM_BUFFER, offset, desc_.output_hook.constant_bytes, gl_frame_.hook_constants);
        }
    }

    void set_draw_state() const {
        const Driver& driver = context_.device_.driver();
        DrawState state;
        // OpenGL ES encodes for every sRGB target. Desktop windows are often sRGB-capable without being meant so.
        state.encodes_srgb = !driver.has(kDesktop) || desc_.output_format == GL_SRGB8_ALPHA8;
        state.write(driver);
        gl_.glBindVertexArray(context_.no_vertices_.get());
    }

    void bind_inputs(const Program& program) const {
        const Packing packing = context_.device_.packing(context_.setup_.core);
        gl_.glUseProgram(program.handle.get());
        for (const Binding& binding : program.pass->bindings) {
            if (binding.writes() || !program.units[texture_unit(binding)]) {
                continue;
            }
            // An integer texture with a linear sampler is incomplete. So is texture 0, which safely reads as black.
            const bool linear = binding.access == Access::kLinear && !packing.packs(binding.image->format);
            gl_.glActiveTexture(GL_TEXTURE0 + texture_unit(binding));
            gl_.glBindTexture(GL_TEXTURE_2D, find(binding).name);
            gl_.glBindSampler(texture_unit(binding),
                              (linear ? context_.linear_sampler_ : context_.nearest_sampler_).get());
        }
    }

    void bind_framebuffer(const Program& program) const {
        const GLuint own = program.framebuffers[parity()].get();
        gl_.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, own != 0 ? own : gl_frame_.framebuffer);
    }

    // Tells a tiled GPU not to load what the draw will overwrite. Nobody reads what lies outside our own rectangles.
    void invalidate_targets(const Program& program) const {
        const Region output = frame_.region(kHostOutput);
        std::array<GLenum, kTargetCount> whole{};
        GLsizei count = 0;
        for (const Binding& binding : program.pass->bindings) {
            const bool is_output = binding.image == &kHostOutput;
            if (!binding.writes() || !binding.applies_in(frame_.variant) || (is_output && program.key.keeps_alpha)) {
                continue;
            }
            const bool is_window = is_output && desc_.output_to_framebuffer && gl_frame_.framebuffer == 0;
            const GLenum attachment = is_window ? GL_COLOR : GL_COLOR_ATTACHMENT0 + binding.slot;
            if (is_output && output.size != output.image_size) {
                const auto [x, y, width, height] = rectangle_of(output.offset, output.size);
                gl_.glInvalidateSubFramebuffer(GL_DRAW_FRAMEBUFFER, 1, &attachment, x, y, width, height);
            } else {
                whole[count++] = attachment;
            }
        }
        if (count != 0) {
            gl_.glInvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, count, whole.data());
        }
    }

    void draw(const Program& program) {
        // A tiled GPU times whole render passes, so a query must begin with the pass's framebuffer bound.
        bind_framebuffer(program);
        context_.timers_.begin_pass();
        if (gl_.glInvalidateFramebuffer != nullptr) {
            invalidate_targets(program);
        }
        bind_inputs(program);
        const Work& work = plan_.work(*program.pass);
        const vec4 bounds = join(to_vec2(work.offset), to_vec2(work.size));
        DrawState::set_rectangles(gl_, {bounds.x, bounds.y, bounds.z, bounds.w}, rectangle_of(work.offset, work.size));
        DrawState::set_alpha_written(gl_, !program.key.keeps_alpha);
        gl_.glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    void dispatch(const Program& program) {
        const Pass& pass = *program.pass;
        context_.timers_.begin_pass();
        bind_inputs(program);
        for (const Binding& binding : pass.bindings) {
            if (binding.writes() && binding.applies_in(frame_.variant)) {
                const Texture target = find(binding);
                const bool read = binding.image == &kHostOutput && program.key.keeps_alpha;
                gl_.glBindImageTexture(image_unit(pass, frame_.variant, binding), target.name, 0, GL_FALSE, 0,
                                       read ? GL_READ_WRITE : GL_WRITE_ONLY, target.format);
            }
        }
        // Fetches wait for earlier stores, and stores for earlier fetches, of this frame or the last.
        gl_.glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
        const vnr_size groups = plan_.work(pass).size;
        gl_.glDispatchCompute(groups.width, groups.height, 1);
    }

    Context& context_;
    const Functions& gl_;
    const vnr_gl_context_desc& desc_;
    const Frame& frame_;
    const vnr_gl_frame& gl_frame_;
    const HostImages& host_images_;
    Plan plan_;
    std::array<const Program*, VNR_MAX_PASSES> programs_{};  // of the passes that run, in order
    size_t program_count_ = 0;
};

vnr_result Context::check(const vnr_frame& frame, const vnr_gl_frame& gl_frame, Placements& placements,
                          CheckedFrame& checked, FrameRing::Turn& turn) const {
    VNR_TRY(device_.check_not_abandoned());
    VNR_TRY(check_reserved(gl_frame, "vnr_gl_frame"));
    VNR_TRY(HostImages(gl_frame).check(device_, setup_, placements));
    VNR_TRY(check_in_timeline(frame, placements, checked));
    VNR_TRY(check_output_fits_other_targets(technique(), checked.frame));
    if (const GLenum motion = gl_frame.motion.format; motion == GL_RG16_SNORM_EXT || motion == GL_RGBA16_SNORM_EXT) {
        VNR_TRY(check_sentinel_fits_snorm(setup_.core, checked.frame, find_format(motion)->name));
    }
    VNR_TRY(check_hook_constants(setup_.gl.output_hook.constant_bytes, gl_frame.hook_constants));
    // GL itself keeps a slot's buffer safe from the frames before, so to the ring they are all complete.
    return ring().next(
        {.frame_number = frame.frame_number, .completed_frame = std::max<uint64_t>(frame.frame_number, 1) - 1}, turn);
}

vnr_result Context::record(const vnr_frame& frame, const vnr_gl_frame& gl_frame) {
    Placements placements;
    CheckedFrame checked;
    FrameRing::Turn turn;
    VNR_TRY(check(frame, gl_frame, placements, checked, turn));

    const HostImages host_images(gl_frame);
    Recording recording(*this, checked.frame, gl_frame, host_images);
    const vnr_stage stage = checked.frame.variant.stage;
    std::optional<SavedState> saved;
    if (!setup_.gl.skip_state_restore) {
        saved.emplace(device_.driver(), stage, recording.texture_units());
        VNR_TRY(host_images.verify(device_, stage));
    }
    VNR_TRY(recording.attach_output());
    recording.issue_commands(turn);
    advance(turn, checked);
    return VNR_OK;
}

}  // namespace vernier::gles
