#include "backends/gles/context_setup.hpp"

#include <algorithm>

#include "backends/gles/output_hook.hpp"
#include "core/error.hpp"
#include "core/resolution.hpp"

namespace vernier::gles {
namespace {

vnr_result choose_output_format(const Device& device, Product product, GLenum wanted, const FormatInfo*& format) {
    if (product == Product::kMotion) {
        format = find_format(GL_RG16F);
        return VNR_OK;
    }
    if (product == Product::kMask) {
        format = find_format(wanted == GL_NONE ? GL_R8 : wanted);
        return wanted == GL_NONE || wanted == GL_R8 || wanted == GL_R16F || wanted == GL_R32F
                   ? VNR_OK
                   : fail(VNR_ERROR_FORMAT, "output_format is 0x%04X; a mask is GL_R8, GL_R16F or GL_R32F.", wanted);
    }
    format = find_format(wanted == GL_NONE ? GL_RGBA16F : wanted);
    return format != nullptr && device.support(*format).serves_as(kOutputImage)
               ? VNR_OK
               : fail(VNR_ERROR_FORMAT, "output_format is 0x%04X, which is not a sized picture format.", wanted);
}

}  // namespace

vnr_result ContextSetup::init(const Device& device, const vnr_context_desc* desc, const vnr_gl_context_desc* gl_desc,
                              const Technique* technique) {
    VNR_TRY(device.check_not_abandoned());
    VNR_TRY(require(desc, "desc"));
    gl = gl_desc == nullptr ? vnr_gl_context_desc{} : *gl_desc;
    VNR_TRY(check_reserved(gl, "vnr_gl_context_desc"));
    VNR_TRY(check_enum(gl.clip_depth, VNR_GL_ZERO_TO_ONE, "clip_depth"));
    VNR_TRY(core.init(*desc, technique,
                      {.no_gathers = !device.may_use(VNR_GL_GATHER),
                       .lone_output = gl.output_to_framebuffer,
                       .signed_clip_depth = gl.clip_depth == VNR_GL_NEGATIVE_ONE_TO_ONE}));

    VNR_TRY(check_size(desc->display_size, "display_size", device.largest_image(core.host_use(kOutputImage)),
                       "the device allows"));
    VNR_TRY(device.check_support(core));
    if (core.timers() && !device.may_use(VNR_GL_TIMERS)) {
        return fail(VNR_ERROR_UNSUPPORTED, "timers is set, which needs VNR_GL_TIMERS: EXT_disjoint_timer_query.");
    }
    VNR_TRY(choose_output_format(device, core.technique().product, gl.output_format, output_format));
    if (!gl.output_to_framebuffer) {
        VNR_TRY(check_output_format(core, device.support(*output_format)));
    } else if (core.has_stage(VNR_STAGE_COMPUTE)) {
        return fail(VNR_ERROR_UNSUPPORTED, "output_to_framebuffer is set, but compute cannot write a framebuffer.");
    }
    return check_hook(gl.output_hook, core);
}

bool ContextSetup::differs_only_in_size(const ContextSetup& other) const {
    return core.differs_only_in_size(other.core) && output_format == other.output_format &&
           gl.skip_state_restore == other.gl.skip_state_restore && has_hook() == other.has_hook() &&
           gl.output_hook.constant_bytes == other.gl.output_hook.constant_bytes;
}

}  // namespace vernier::gles
