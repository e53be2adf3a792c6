// A shader's embedded text, fitted to one variant and one device. cmake/shader_texts.cmake makes that text.
#pragma once

#include <array>
#include <string_view>

#include "core/heap.hpp"
#include "core/technique.hpp"

namespace vernier {

// GLSL's uniform blocks. The two stages of a draw may declare different parts of the constants, so the names differ.
inline constexpr const char* kVertexBlockName = "VertexConstants";
inline constexpr const char* kBlockName = "ConstantBlock";

// Which of a technique's own float images are kept in unsigned integer ones, for a device that cannot draw to them.
// The texels hold the same bits, and shaders filter them themselves. For GLSL draws only.
//
//     r16f: R16UI    rg16f: R32UI    rgba16f: RG32UI    r32f: R32UI    rgba32f: RGBA32UI
struct Packing {
    bool halves = false;
    bool floats = false;

    [[nodiscard]] constexpr bool packs(Format format) const {
        return format >= Format::r32f ? floats : format >= Format::r16f && halves;
    }
};

struct Dialect {
    Language language = Language::kGlsl;
    uint32_t version = 300;  // GLSL: 300, 310 or 320 for OpenGL ES; 330 and above is desktop
    Packing packing;
    // For a dispatch: each target's format qualifier, by its number. Null leaves it, which for the output is rgba16f.
    std::array<const char*, kMaxTargets> storage_formats{};
};

constexpr bool is_es(uint32_t glsl_version) { return glsl_version < 330; }

// As GLSL spells it. For the host's format, what a shader declares: rgba16f.
const char* qualifier_of(Format format);

// Where a GLSL dispatch has a target: those that the variant has take the image units from 0, in the table's order.
uint32_t image_unit(const Pass& pass, const Variant& variant, const Binding& target);

// The number of a buffer's register in HLSL. Those that are written follow the targets.
uint32_t hlsl_register(const Pass& pass, const Binding& buffer);

// The whole source of `shader`, which is one of the two of `pass`, with a zero after it. The variant's switches are
// constants in it, and targets that the variant lacks are gone. VNR_ERROR_UNSUPPORTED if there is no such text.
vnr_result write_shader_text(const Pass& pass, const Shader& shader, const Variant& variant, const Dialect& dialect,
                             const vnr_callbacks& callbacks, HeapArray<char>& text);

}  // namespace vernier
