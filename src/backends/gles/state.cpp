#include "backends/gles/state.hpp"

namespace vernier::gles {
namespace {

// Desktop GL's, which the OpenGL ES headers lack.
constexpr GLenum kColorLogicOp = 0x0BF2;
constexpr GLenum kPolygonSmooth = 0x0B41;
constexpr GLenum kPolygonStipple = 0x0B42;
constexpr GLenum kAlphaTest = 0x0BC0;

// What would change or drop a fragment if it were left on.
struct Switch {
    GLenum name;
    uint32_t needs = 0;
};
constexpr Switch kSwitches[] = {{GL_CULL_FACE},
                                {GL_DEPTH_TEST},
                                {GL_STENCIL_TEST},
                                {GL_DITHER},
                                {GL_RASTERIZER_DISCARD},
                                {GL_SAMPLE_ALPHA_TO_COVERAGE},
                                {GL_SAMPLE_COVERAGE},
                                {GL_SAMPLE_MASK, kSampleMask},
                                {kColorLogicOp, kDesktop},
                                {kPolygonSmooth, kDesktop},
                                {kPolygonStipple, kFixedFunction},
                                {kAlphaTest, kFixedFunction},
                                {GL_CLIP_DISTANCE0_EXT, kClipDistances},
                                {GL_CLIP_DISTANCE1_EXT, kClipDistances},
                                {GL_CLIP_DISTANCE2_EXT, kClipDistances},
                                {GL_CLIP_DISTANCE3_EXT, kClipDistances},
                                {GL_CLIP_DISTANCE4_EXT, kClipDistances},
                                {GL_CLIP_DISTANCE5_EXT, kClipDistances},
                                {GL_CLIP_DISTANCE6_EXT, kClipDistances},
                                {GL_CLIP_DISTANCE7_EXT, kClipDistances}};

// Where each target has its own blending and mask, the calls without an index would overwrite those of all.
bool is_per_target(const Functions& gl) { return gl.glColorMaski != nullptr; }
bool is_per_viewport(const Functions& gl) { return gl.glViewportIndexedf != nullptr && gl.glEnablei != nullptr; }
uint32_t separate_targets(const Functions& gl) { return is_per_target(gl) ? kTargetCount : 1; }

void set_switch(const Functions& gl, GLenum name, bool on) { (on ? gl.glEnable : gl.glDisable)(name); }

void set_switch(const Functions& gl, GLenum name, bool on, bool indexed, GLuint index) {
    if (indexed) {
        (on ? gl.glEnablei : gl.glDisablei)(name, index);
    } else {
        set_switch(gl, name, on);
    }
}

void set_mask(const Functions& gl, GLuint target, const std::array<GLint, 4>& mask) {
    const auto on = [&](size_t channel) { return static_cast<GLboolean>(mask[channel]); };
    if (is_per_target(gl)) {
        gl.glColorMaski(target, on(0), on(1), on(2), on(3));
    } else {
        gl.glColorMask(on(0), on(1), on(2), on(3));
    }
}

}  // namespace

DrawState DrawState::read(const Driver& driver) {
    const Functions& gl = driver.gl();
    DrawState state;
    for (size_t index = 0; index < std::size(kSwitches); ++index) {
        const bool on = driver.has(kSwitches[index].needs) && gl.glIsEnabled(kSwitches[index].name) != GL_FALSE;
        state.switches_on_ |= on ? 1U << index : 0U;
    }
    state.scissor_test_ = gl.glIsEnabled(GL_SCISSOR_TEST) != GL_FALSE;
    state.encodes_srgb = driver.has(kSrgbSwitch) && gl.glIsEnabled(GL_FRAMEBUFFER_SRGB_EXT) != GL_FALSE;
    for (GLuint target = 0; target < separate_targets(gl); ++target) {
        state.blends_[target] =
            (target == 0 ? gl.glIsEnabled(GL_BLEND) : gl.glIsEnabledi(GL_BLEND, target)) != GL_FALSE;
    }
    if (gl.glPolygonMode != nullptr) {
        gl.glGetIntegerv(GL_POLYGON_MODE_NV, state.polygon_modes_.data());
    }
    if (gl.glClipControl != nullptr) {
        state.clip_origin_ = gl.integer(GL_CLIP_ORIGIN_EXT);
        state.clip_depth_ = gl.integer(GL_CLIP_DEPTH_MODE_EXT);
    }
    return state;
}

void DrawState::write(const Driver& driver) const {
    const Functions& gl = driver.gl();
    for (size_t index = 0; index < std::size(kSwitches); ++index) {
        if (driver.has(kSwitches[index].needs)) {
            set_switch(gl, kSwitches[index].name, (switches_on_ >> index & 1U) != 0);
        }
    }
    set_switch(gl, GL_SCISSOR_TEST, scissor_test_, is_per_viewport(gl), 0);
    if (driver.has(kSrgbSwitch)) {
        set_switch(gl, GL_FRAMEBUFFER_SRGB_EXT, encodes_srgb);
    }
    for (GLuint target = 0; target < separate_targets(gl); ++target) {
        set_switch(gl, GL_BLEND, blends_[target], is_per_target(gl), target);
    }
    if (driver.has(kFixedFunction)) {
        gl.glPolygonMode(GL_FRONT, polygon_modes_[0]);
        gl.glPolygonMode(GL_BACK, polygon_modes_[1]);
    } else if (gl.glPolygonMode != nullptr) {
        gl.glPolygonMode(GL_FRONT_AND_BACK, polygon_modes_[0]);
    }
    if (gl.glClipControl != nullptr) {
        gl.glClipControl(clip_origin_, clip_depth_);
    }
}

void DrawState::set_rectangles(const Functions& gl, const std::array<GLfloat, 4>& viewport,
                               const std::array<GLint, 4>& scissor) {
    if (is_per_viewport(gl)) {
        gl.glViewportIndexedf(0, viewport[0], viewport[1], viewport[2], viewport[3]);
        gl.glScissorIndexed(0, scissor[0], scissor[1], scissor[2], scissor[3]);
    } else {
        const auto whole = [&](size_t index) { return static_cast<GLint>(viewport[index]); };
        gl.glViewport(whole(0), whole(1), whole(2), whole(3));
        gl.glScissor(scissor[0], scissor[1], scissor[2], scissor[3]);
    }
}

void DrawState::set_alpha_written(const Functions& gl, bool written) {
    for (GLuint target = 0; target < separate_targets(gl); ++target) {
        set_mask(gl, target, {GL_TRUE, GL_TRUE, GL_TRUE, written ? GL_TRUE : GL_FALSE});
    }
}

SavedState::SavedState(const Driver& driver, vnr_stage stage, TextureUnits units)
    : driver_(driver),
      units_(units),
      program_(driver.gl().integer(GL_CURRENT_PROGRAM)),
      active_unit_(driver.gl().integer(GL_ACTIVE_TEXTURE)),
      uniform_buffer_(driver.gl().integer(GL_UNIFORM_BUFFER_BINDING)) {
    const Functions& gl = driver.gl();
    for (GLuint point = 0; point < ranges_.size(); ++point) {
        ranges_[point].buffer = gl.integer(GL_UNIFORM_BUFFER_BINDING, point);
        gl.glGetInteger64i_v(GL_UNIFORM_BUFFER_START, point, &ranges_[point].start);
        gl.glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, point, &ranges_[point].size);
    }
    if (stage == VNR_STAGE_FRAGMENT) {
        save_draws();
    }
    for (GLuint unit = 0; !draws_ && unit < images_.size(); ++unit) {
        images_[unit] = {gl.integer(GL_IMAGE_BINDING_NAME, unit),    gl.integer(GL_IMAGE_BINDING_LEVEL, unit),
                         gl.integer(GL_IMAGE_BINDING_LAYERED, unit), gl.integer(GL_IMAGE_BINDING_LAYER, unit),
                         gl.integer(GL_IMAGE_BINDING_ACCESS, unit),  gl.integer(GL_IMAGE_BINDING_FORMAT, unit)};
    }
    for (GLuint unit = 0; unit < units_.size(); ++unit) {
        if (units_[unit]) {
            gl.glActiveTexture(GL_TEXTURE0 + unit);
            textures_[unit] = {gl.integer(GL_TEXTURE_BINDING_2D), gl.integer(GL_SAMPLER_BINDING)};
        }
    }
}

void SavedState::save_draws() {
    const Functions& gl = driver_.gl();
    Draws& draws = draws_.emplace(
        Draws{DrawState::read(driver_), gl.integer(GL_DRAW_FRAMEBUFFER_BINDING), gl.integer(GL_VERTEX_ARRAY_BINDING)});
    gl.glGetFloatv(GL_VIEWPORT, draws.viewport.data());
    gl.glGetIntegerv(GL_SCISSOR_BOX, draws.scissor.data());
    gl.glGetIntegerv(GL_COLOR_WRITEMASK, draws.masks[0].data());
    for (GLuint target = 1; target < separate_targets(gl); ++target) {
        gl.glGetIntegeri_v(GL_COLOR_WRITEMASK, target, draws.masks[target].data());
    }
}

void SavedState::restore_draws(const Draws& draws) const {
    const Functions& gl = driver_.gl();
    draws.fixed.write(driver_);
    DrawState::set_rectangles(gl, draws.viewport, draws.scissor);
    for (GLuint target = 0; target < separate_targets(gl); ++target) {
        set_mask(gl, target, draws.masks[target]);
    }
    gl.glBindVertexArray(draws.vertex_array);
    gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draws.framebuffer);
}

SavedState::~SavedState() {
    const Functions& gl = driver_.gl();
    if (draws_) {
        restore_draws(*draws_);
    }
    for (GLuint unit = 0; !draws_ && unit < images_.size(); ++unit) {
        const ImageUnit& image = images_[unit];
        gl.glBindImageTexture(unit, image.texture, image.level, static_cast<GLboolean>(image.layered), image.layer,
                              image.access, image.format);
    }
    for (GLuint unit = 0; unit < units_.size(); ++unit) {
        if (units_[unit]) {
            gl.glActiveTexture(GL_TEXTURE0 + unit);
            gl.glBindTexture(GL_TEXTURE_2D, textures_[unit].texture);
            gl.glBindSampler(unit, textures_[unit].sampler);
        }
    }
    gl.glActiveTexture(active_unit_);
    for (GLuint point = 0; point < ranges_.size(); ++point) {
        const BufferRange& range = ranges_[point];
        if (range.buffer == 0 || range.size == 0) {
            gl.glBindBufferBase(GL_UNIFORM_BUFFER, point, range.buffer);
        } else {
            gl.glBindBufferRange(GL_UNIFORM_BUFFER, point, range.buffer, static_cast<GLintptr>(range.start),
                                 static_cast<GLsizeiptr>(range.size));
        }
    }
    gl.glBindBuffer(GL_UNIFORM_BUFFER, uniform_buffer_);
    // A program that the host deleted while it was in use went when ours took its place.
    gl.glUseProgram(program_ != 0 && gl.glIsProgram(program_) != GL_FALSE ? program_ : 0);
}

}  // namespace vernier::gles
