#include "backends/gles/programs.hpp"

#include <algorithm>

#include "backends/gles/output_hook.hpp"
#include "core/error.hpp"

namespace vernier::gles {
namespace {

Dialect dialect_of(const Device& device, const ContextSetup& setup, const Pass& pass) {
    Dialect dialect{.version = device.glsl_version(pass.stage), .packing = device.packing(setup.core)};
    for (const Binding& binding : pass.bindings) {
        if (binding.writes() && pass.stage == VNR_STAGE_COMPUTE) {
            const bool output = binding.image == &kHostOutput;
            dialect.storage_formats[binding.slot] =
                (output ? *setup.output_format : device.own_format(setup.core, *binding.image)).qualifier;
        }
    }
    return dialect;
}

vnr_result link(const Device& device, const ContextSetup& setup, const Pass& pass, const Variant& variant, bool hooked,
                OwnedProgram& program) {
    const Dialect dialect = dialect_of(device, setup, pass);
    Blame blame{pass.shader->name, VNR_ERROR_GRAPHICS_API};
    HeapArray<char> text;
    VNR_TRY(write_shader_text(pass, *pass.shader, variant, dialect, device.callbacks, text));
    if (pass.stage == VNR_STAGE_COMPUTE) {
        const StageSource compute{GL_COMPUTE_SHADER, {&text[0]}};
        return link_program(device, {&compute, 1}, blame, program);
    }
    HeapArray<char> vertex_text;
    VNR_TRY(write_shader_text(pass, *pass.vertex_shader, variant, dialect, device.callbacks, vertex_text));
    std::array<StageSource, 2> stages{{{GL_VERTEX_SHADER, {&vertex_text[0]}}, {GL_FRAGMENT_SHADER, {&text[0]}}}};
    if (hooked) {
        const char* output = std::ranges::find(pass.bindings, &kHostOutput, &Binding::image)->name;
        stages[1] = with_hook(setup.gl.output_hook, &text[0], output);
        blame = {"output_hook.source", VNR_ERROR_OUTPUT_HOOK};
    }
    return link_program(device, stages, blame, program);
}

// OpenGL ES 3.0 has no binding qualifiers, and a program from the cache has forgotten these.
void bind_by_name(const Functions& gl, Program& program) {
    const GLuint handle = program.handle.get();
    gl.glUseProgram(handle);
    for (const char* name : {kVertexBlockName, kBlockName}) {
        if (const GLuint block = gl.glGetUniformBlockIndex(handle, name); block != GL_INVALID_INDEX) {
            gl.glUniformBlockBinding(handle, block, kConstantsPoint);
        }
    }
    for (const Binding& binding : program.pass->bindings) {
        const GLint location = binding.writes() ? -1 : gl.glGetUniformLocation(handle, binding.name);
        if (location >= 0) {
            gl.glUniform1i(location, static_cast<GLint>(texture_unit(binding)));
            program.units[texture_unit(binding)] = true;
        }
    }
}

}  // namespace

Program* Programs::find(const Pass& pass, const Variant& variant) const {
    return programs_.find([&](const Program& known) {
        return known.pass == &pass && known.key == PipelineKey(pass, variant, known.used_switches);
    });
}

void Programs::settle_framebuffers(bool take_new) {
    programs_.for_each([take_new](Program& program) {
        if (take_new) {
            program.framebuffers.swap(program.new_framebuffers);
        }
        program.new_framebuffers = {};
    });
}

vnr_result Programs::add(const Device& device, const ContextSetup& setup, const Pass& pass, const Variant& variant) {
    if (find(pass, variant) != nullptr) {
        return VNR_OK;
    }
    const uint32_t used = pass.shader->switches | (pass.vertex_shader == nullptr ? 0 : pass.vertex_shader->switches);
    Program program{&pass, used, PipelineKey(pass, variant, used)};
    const bool hooked = setup.has_hook() && pass.writes(kHostOutput, variant);
    VNR_TRY(link(device, setup, pass, variant, hooked, program.handle));
    device.label(GL_PROGRAM, program.handle.get(), pass.shader->name);
    bind_by_name(device.gl(), program);
    if (hooked) {
        VNR_TRY(bind_hook(device.gl(), setup.gl.output_hook, pass, program.handle.get()));
    }
    VNR_TRY(device.check_errors("set up a program"));
    return programs_.add(device.callbacks, std::move(program)) == nullptr ? VNR_ERROR_OUT_OF_MEMORY : VNR_OK;
}

}  // namespace vernier::gles
