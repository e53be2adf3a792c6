#include "backends/gles/output_hook.hpp"

#include <algorithm>

#include "backends/gles/state.hpp"
#include "core/error.hpp"

namespace vernier::gles {
namespace {

// OpenGL ES makes 2D and cube samplers lowp, and has no default for the others. The #line makes the compiler's messages
// count the lines of the host's own text.
constexpr std::string_view kBeforeHook = R"(
precision highp float;
precision highp int;
#ifdef GL_ES
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler3D;
precision highp samplerCube;
#endif
#line 1
)";

// Nothing would set any other: a number would stay 0, and a sampler would read one of the pass's own inputs.
vnr_result check_uniforms_are_named(const Functions& gl, const vnr_gl_output_hook& hook, const Pass& pass,
                                    GLuint program) {
    GLint count = 0;
    gl.glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint index = 0; index < count; ++index) {
        std::array<char, 128> name{};
        GLint elements = 0;
        GLenum type = GL_NONE;
        gl.glGetActiveUniform(program, index, static_cast<GLsizei>(name.size()), nullptr, &elements, &type,
                              name.data());
        const auto is_it = [&](const char* known) {
            return known != nullptr && std::string_view(known) == name.data();
        };
        const bool in_a_block = gl.glGetUniformLocation(program, name.data()) < 0;
        if (!in_a_block && std::ranges::none_of(hook.samplers, is_it) &&
            std::ranges::none_of(pass.bindings, is_it, &Binding::name)) {
            return fail(VNR_ERROR_OUTPUT_HOOK,
                        "output_hook.source reads the uniform %s, which is neither in the block vnr_hook_constants nor "
                        "in output_hook.samplers.",
                        name.data());
        }
    }
    return VNR_OK;
}

}  // namespace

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
    return {GL_FRAGMENT_SHADER,
            {text.substr(0, main), "vnr_", text.substr(main), kBeforeHook, hook.source, "\n#define VNR_OUTPUT ", output,
             "\nvoid main() { vnr_main(); VNR_OUTPUT = vnr_output_hook(VNR_OUTPUT, ivec2(gl_FragCoord.xy)); }\n"}};
}

vnr_result bind_hook(const Functions& gl, const vnr_gl_output_hook& hook, const Pass& pass, GLuint program) {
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
    return check_uniforms_are_named(gl, hook, pass, program);
}

}  // namespace vernier::gles
