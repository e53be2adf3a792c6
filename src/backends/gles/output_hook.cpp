#include "backends/gles/output_hook.hpp"

#include <algorithm>

#include "backends/gles/state.hpp"
#include "core/error.hpp"

namespace vernier::gles {

vnr_result check_hook(const vnr_gl_output_hook& hook, const Setup& setup) {
    if (hook.source == nullptr) {
        const bool unset =
            hook.constant_bytes == 0 && std::ranges::count(hook.samplers, nullptr) == VNR_GL_MAX_HOOK_SAMPLERS;
        return unset ? VNR_OK : fail(VNR_ERROR_OUTPUT_HOOK, "output_hook is partly set, but its source is null.");
    }
    if (hook.constant_bytes > VNR_GL_MAX_HOOK_CONSTANT_BYTES) {
        return fail(VNR_ERROR_VALUE, "output_hook.constant_bytes is %u, more than %d.", hook.constant_bytes,
                    VNR_GL_MAX_HOOK_CONSTANT_BYTES);
    }
    if (setup.technique().product != Product::kPicture) {
        return fail(VNR_ERROR_UNSUPPORTED, "output_hook is set, but %s takes none.", setup.technique().info.id);
    }
    return setup.has_stage(VNR_STAGE_COMPUTE)
               ? fail(VNR_ERROR_UNSUPPORTED, "output_hook is set, which on OpenGL needs VNR_STAGE_FRAGMENT.")
               : VNR_OK;
}

StageSource with_hook(const vnr_gl_output_hook& hook, std::string_view text, std::string_view output) {
    const size_t main = text.rfind("main()");
    // The #line makes the compiler's messages count the lines of the host's own text.
    return {GL_FRAGMENT_SHADER,
            {text.substr(0, main), "vnr_", text.substr(main),
             "\nprecision highp float;\nprecision highp int;\n#line 1\n", hook.source, "\n#define VNR_OUTPUT ", output,
             "\nvoid main() { vnr_main(); VNR_OUTPUT = vnr_output_hook(VNR_OUTPUT, ivec2(gl_FragCoord.xy)); }\n"}};
}

vnr_result bind_hook(const Functions& gl, const vnr_gl_output_hook& hook, GLuint program) {
    const GLuint block = gl.glGetUniformBlockIndex(program, "vnr_hook_constants");
    if (block != GL_INVALID_INDEX) {
        GLint bytes = 0;
        gl.glGetActiveUniformBlockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE, &bytes);
        if (static_cast<uint32_t>(bytes) > hook_block_bytes(hook)) {
            return fail(VNR_ERROR_OUTPUT_HOOK, "vnr_hook_constants has %d bytes, but output_hook.constant_bytes is %u.",
                        bytes, hook.constant_bytes);
        }
        gl.glUniformBlockBinding(program, block, kHookConstantsPoint);
    } else if (hook.constant_bytes != 0) {
        return fail(VNR_ERROR_OUTPUT_HOOK,
                    "output_hook.constant_bytes is %u, but its source has no uniform block vnr_hook_constants.",
                    hook.constant_bytes);
    }
    for (GLint index = 0; index < VNR_GL_MAX_HOOK_SAMPLERS; ++index) {
        if (const char* name = hook.samplers[index]) {
            const GLint location = gl.glGetUniformLocation(program, name);
            if (location < 0) {
                return fail(VNR_ERROR_OUTPUT_HOOK, "output_hook.samplers names %s, which its source does not read.",
                            name);
            }
            gl.glUniform1i(location, VNR_GL_FIRST_HOOK_UNIT + index);
        }
    }
    return VNR_OK;
}

}  // namespace vernier::gles
