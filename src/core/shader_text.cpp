#include "core/shader_text.hpp"

#include <cstring>

#include "core/binding_numbers.hpp"
#include "core/source.hpp"

namespace vernier {
namespace {

// For what is put before and after a text. Its edits never double it.
constexpr size_t kRoomForAdditions = 8192;

void fit_hlsl(const Pass& pass, const Binding& target, const Variant& variant, const Dialect& dialect, Source& source) {
    if (pass.stage == VNR_STAGE_COMPUTE) {
        // Direct3D 11 has eight such registers.
        source.replace(Phrase("register(u%u)", VNR_FIRST_STORAGE_BINDING + target.slot),
                       Phrase("register(u%u)", target.slot));
        const char* format = dialect.storage_formats[target.slot];
        if (format != nullptr && !std::string_view(format).ends_with('f')) {
            source.replace(Phrase("<float4> %s ", target.name), Phrase("<unorm float4> %s ", target.name));
        }
    } else if (!target.applies_in(variant)) {
        source.remove_lines_with(Phrase(" : SV_Target%u;", target.slot));
        source.remove_lines_with(Phrase("stage_output.%s ", target.name));
    }
}

void fit_msl(const Pass& pass, const Binding& target, const Variant& variant, Source& source) {
    if (pass.stage == VNR_STAGE_COMPUTE) {
        // Many of Apple's GPUs cannot both read and write an RGBA texture.
        if (!variant.keep_alpha) {
            source.replace(Phrase("access::read_write> %s ", target.name), Phrase("access::write> %s ", target.name));
            source.remove_lines_with(Phrase("%s.read(", target.name));
        }
    } else if (!target.applies_in(variant)) {
        source.remove_lines_with(Phrase("[[color(%u)]];", target.slot));
        source.replace(Phrase("out.%s", target.name), target.name);
        source.replace("main0_out out = {};", Phrase("main0_out out = {};\n    float4 %s;", target.name));
    }
}

}  // namespace

// Direct3D 11 has 8 registers to write through, but 128 to read through.
uint32_t hlsl_register(const Pass& pass, const Binding& buffer) {
    if (!buffer.writes()) {
        return binding_number(buffer);
    }
    return static_cast<uint32_t>(std::ranges::count_if(pass.bindings, [&](const Binding& other) {
        return other.is_target() || (other.writes() && other.slot < buffer.slot);
    }));
}

void Source::splice(size_t at, size_t removed, std::string_view added) {
    if (size_ - removed + added.size() >= room_.size()) {
        overflowed_ = true;
        return;
    }
    std::memmove(&room_[at + added.size()], &room_[at + removed], size_ - at - removed + 1);
    added.copy(&room_[at], added.size());
    size_ = size_ - removed + added.size();
}

void Source::replace(std::string_view from, std::string_view to) {
    for (size_t at = text().find(from); at < size_ && !overflowed_; at = text().find(from, at + to.size())) {
        splice(at, from.size(), to);
    }
}

void Source::remove_lines_with(std::string_view part) {
    for (size_t at = text().find(part); at < size_; at = text().find(part)) {
        const size_t start = text().rfind('\n', at) + 1;
        splice(start, text().find('\n', at) + 1 - start, "");
    }
}

vnr_result write_shader_text(const Pass& pass, const Shader& shader, const Variant& variant, const Dialect& dialect,
                             const vnr_callbacks& callbacks, HeapArray<char>& text) {
    const std::string_view body = shader.code(dialect.language, variant);
    if (body.empty()) {
        return fail(VNR_ERROR_UNSUPPORTED, "the shader of pass \"%s\" is not embedded in that language.", pass.name);
    }
    const size_t room = 2 * body.size() + kRoomForAdditions;
    VNR_TRY(text.create(callbacks, room));
    Source source({&text[0], room});

    const bool vertex_stage = &shader == pass.vertex_shader;
    if (dialect.language == Language::kGlsl) {
        write_glsl(body, pass, vertex_stage, variant, dialect, source);
    } else {
        source.append(body);
    }
    for (const Binding& binding : pass.bindings) {
        if (binding.writes() && binding.image->is_buffer() && dialect.language == Language::kHlsl) {
            source.replace(Phrase("register(u%u)", binding_number(binding)),
                           Phrase("register(u%u)", hlsl_register(pass, binding)));
        } else if (binding.is_target() && dialect.language == Language::kHlsl) {
            fit_hlsl(pass, binding, variant, dialect, source);
        } else if (binding.is_target() && dialect.language == Language::kMsl && !vertex_stage) {
            fit_msl(pass, binding, variant, source);
        }
    }

#define VNR_SWITCH(id, name, flag) source.replace("VNR_SWITCH(" #name ")", variant.flag ? "true" : "false");
#include "techniques/common/switches.h"
#undef VNR_SWITCH
    return source.overflowed() ? fail(VNR_ERROR_OUT_OF_MEMORY, "the shader of pass \"%s\" outgrew its room.", pass.name)
                               : VNR_OK;
}

}  // namespace vernier
