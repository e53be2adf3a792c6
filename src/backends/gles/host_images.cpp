#include "backends/gles/host_images.hpp"

#include "core/error.hpp"

namespace vernier::gles {
namespace {

vnr_result verify_size(const Functions& gl, const char* name, vnr_size given) {
    GLint width = 0;
    GLint height = 0;
    gl.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    gl.glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    return given == vnr_size{static_cast<uint32_t>(width), static_cast<uint32_t>(height)}
               ? VNR_OK
               : fail(VNR_ERROR_SIZE, "%s.size is %ux%u, but the texture is %dx%d.", name, given.width, given.height,
                      width, height);
}

// OpenGL ES refuses any other. Desktop GL drops the stores to one that its own filters leave incomplete.
vnr_result verify_immutable(const Functions& gl) {
    GLint immutable = GL_FALSE;
    gl.glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT, &immutable);
    return immutable != GL_FALSE
               ? VNR_OK
               : fail(VNR_ERROR_FORMAT, "output.texture was not made with glTexStorage2D, so compute cannot write it.");
}

}  // namespace

HostImages::HostImages(const vnr_gl_frame& frame)
    : frame_(frame), images_{&frame.color,    &frame.depth,        &frame.motion, &frame.reactive,
                             &frame.exposure, &frame.opaque_color, &frame.output, &frame.previous_color,
                             &frame.ui,       &frame.previous_ui} {}

vnr_result HostImages::check(const Device& device, const ContextSetup& setup, Placements& placements) const {
    for (const Image* spec : kHostImages) {
        const vnr_gl_image& given = *images_[spec->host];
        if (given.texture == 0 || spec == &kHostOutput) {
            continue;
        }
        const FormatInfo* format = find_format(given.format);
        if (format == nullptr) {
            return fail(VNR_ERROR_FORMAT, "%s.format is 0x%04X, which is not a sized format that Vernier takes.",
                        spec->name, given.format);
        }
        VNR_TRY(check_input_format(setup.core, spec->host, device.support(*format)));
        VNR_TRY(place(spec->host, placements));
    }
    VNR_TRY(check_output(setup));
    return setup.gl.output_to_framebuffer || frame_.output.texture != 0 ? place(kOutputImage, placements) : VNR_OK;
}

vnr_result HostImages::check_output(const ContextSetup& setup) const {
    const bool has_texture = frame_.output.texture != 0;
    if (setup.gl.output_to_framebuffer) {
        return has_texture ? fail(VNR_ERROR_UNUSED_IMAGE,
                                  "output.texture was given, but the context has output_to_framebuffer.")
                           : VNR_OK;
    }
    if (frame_.framebuffer != 0) {
        return fail(VNR_ERROR_UNUSED_IMAGE, "framebuffer was given, but the context lacks output_to_framebuffer.");
    }
    if (!has_texture) {
        return fail(VNR_ERROR_MISSING_IMAGE,
                    "output.texture is 0; for the default framebuffer, create the context with output_to_framebuffer.");
    }
    return frame_.output.format == setup.output_format->format
               ? VNR_OK
               : fail(VNR_ERROR_FORMAT, "output.format is not the context's output_format, %s.",
                      setup.output_format->name);
}

vnr_result HostImages::place(HostImage role, Placements& placements) const {
    const vnr_gl_image& given = *images_[role];
    Placement& placement = placements[role].emplace(Placement{given.size, given.offset});
    for (const Image* earlier : std::span(kHostImages).first(role)) {
        if (given.texture != 0 && images_[earlier->host]->texture == given.texture) {
            placement.is_color_image = earlier->host == kColorImage;
            return check_alias(earlier->host, role);
        }
    }
    return VNR_OK;
}

vnr_result HostImages::verify(const Device& device, vnr_stage stage) const {
    const Functions& gl = device.gl();
    for (const Image* spec : kHostImages) {
        const vnr_gl_image& given = *images_[spec->host];
        if (given.texture == 0) {
            continue;
        }
        if (gl.glIsTexture(given.texture) == GL_FALSE) {
            return fail(VNR_ERROR_VALUE, "%s.texture is %u, which is no texture of the current GL context.", spec->name,
                        given.texture);
        }
        gl.glBindTexture(GL_TEXTURE_2D, given.texture);
        if (static_cast<GLuint>(gl.integer(GL_TEXTURE_BINDING_2D)) != given.texture) {
            return fail(VNR_ERROR_VALUE, "%s.texture is not a GL_TEXTURE_2D texture.", spec->name);
        }
        if (gl.glGetTexLevelParameteriv != nullptr) {
            VNR_TRY(verify_size(gl, spec->name, given.size));
        }
        if (spec == &kHostOutput && stage == VNR_STAGE_COMPUTE) {
            VNR_TRY(verify_immutable(gl));
        }
    }
    if (frame_.framebuffer != 0 && gl.glIsFramebuffer(frame_.framebuffer) == GL_FALSE) {
        return fail(VNR_ERROR_VALUE, "framebuffer is %u, which is no framebuffer of the current GL context.",
                    frame_.framebuffer);
    }
    return VNR_OK;
}

}  // namespace vernier::gles
