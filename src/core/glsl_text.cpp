// One embedded text serves OpenGL ES 3.0 to 3.2 and desktop OpenGL.
#include <algorithm>
#include <utility>

#include "core/source.hpp"

namespace vernier {
namespace {

// Before ES 3.2 and OpenGL 4.0. Only dispatches need `precise`, for which ES 3.1 has an extension.
constexpr std::string_view kWithoutPrecise = R"(#if __VERSION__ == 310 && defined(GL_EXT_gpu_shader5)
#extension GL_EXT_gpu_shader5 : enable
#else
#define precise
#define fma(a, b, c) ((a) * (b) + (c))
#endif
)";

// Storage formats beyond ES 3.1's few, and mix() of integers before OpenGL 4.5.
constexpr std::string_view kExtensionsForDispatches = R"(#ifdef GL_NV_image_formats
#extension GL_NV_image_formats : enable
#endif
#ifdef GL_EXT_shader_integer_mix
#extension GL_EXT_shader_integer_mix : enable
#endif
)";

constexpr std::string_view kPrecisions = "precision highp float;\nprecision highp int;\n";

constexpr std::string_view kForAbsentImages = R"(#define vnr_store_nothing(pixel, value)
#define vnr_load_nothing(pixel) vec4(0.0)
)";

// What a sampler would do, for the images of `Packing`. Levels are taken only to match the built-in functions.
constexpr std::string_view kForPackedImages = R"(
uvec4 vnr_pack_floats(vec4 value) { return floatBitsToUint(value); }
uvec4 vnr_pack_halves(vec4 value) { return uvec4(packHalf2x16(value.xy), packHalf2x16(value.zw), 0u, 0u); }
uvec4 vnr_pack_half(vec4 value) { return uvec4(packHalf2x16(vec2(value.x, 0.0))); }
vec4 vnr_unpack_floats(uvec4 bits) { return uintBitsToFloat(bits); }
vec4 vnr_unpack_halves(uvec4 bits) { return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y)); }
)";

// Once for each KIND.
constexpr std::string_view kPackedFetches = R"(
vec4 vnr_fetch_KIND(highp usampler2D image, ivec2 texel, int level) {
    return vnr_unpack_KIND(texelFetch(image, texel, 0));
}
vec4 vnr_nearest_KIND(highp usampler2D image, vec2 uv, float level) {
    return vnr_unpack_KIND(textureLod(image, uv, 0.0));
}
// The four texels round uv in textureGather's order, and how far uv lies past the first row and column.
mat4 vnr_block_KIND(highp usampler2D image, vec2 uv, out vec2 between) {
    ivec2 size = textureSize(image, 0);
    vec2 position = uv * vec2(size) - 0.5;
    // Samplers weigh in steps of 1/256, so a fetch near enough to a texel's centre gives that texel.
    between = roundEven(fract(position) * 256.0) / 256.0;
    ivec4 texels = clamp(ivec2(floor(position)).xyxy + ivec4(0, 0, 1, 1), ivec4(0), size.xyxy - 1);
    return mat4(vnr_fetch_KIND(image, texels.xw, 0), vnr_fetch_KIND(image, texels.zw, 0),
                vnr_fetch_KIND(image, texels.zy, 0), vnr_fetch_KIND(image, texels.xy, 0));
}
vec4 vnr_gather_KIND(highp usampler2D image, vec2 uv, int channel) {
    vec2 between;
    return transpose(vnr_block_KIND(image, uv, between))[channel];
}
vec4 vnr_gather_KIND(highp usampler2D image, vec2 uv) { return vnr_gather_KIND(image, uv, 0); }
// A texel without weight may be undefined, and must not be multiplied.
vec4 vnr_blend_KIND(vec4 a, vec4 b, float share) { return share == 0.0 ? a : share == 1.0 ? b : a + (b - a) * share; }
vec4 vnr_linear_KIND(highp usampler2D image, vec2 uv, float level) {
    vec2 between;
    mat4 block = vnr_block_KIND(image, uv, between);
    return vnr_blend_KIND(vnr_blend_KIND(block[3], block[2], between.x), vnr_blend_KIND(block[0], block[1], between.x),
                          between.y);
}
)";

const char* kind_of(Format format) { return format >= Format::r32f ? "floats" : "halves"; }

bool is_packed(const Binding& binding, const Variant& variant, const Packing& packing) {
    return packing.packs(binding.image->format) && binding.applies_in(variant);
}

void read_packed(const Binding& binding, Source& source) {
    const char* name = binding.name;
    const char* kind = kind_of(binding.image->format);
    const char* filter = binding.access == Access::kLinear ? "linear" : "nearest";
    source.replace(Phrase("mediump sampler2D %s;", name), Phrase("highp sampler2D %s;", name));
    source.replace(Phrase(" sampler2D %s;", name), Phrase(" usampler2D %s;", name));
    source.replace(Phrase("texelFetch(%s,", name), Phrase("vnr_fetch_%s(%s,", kind, name));
    source.replace(Phrase("textureLod(%s,", name), Phrase("vnr_%s_%s(%s,", filter, kind, name));
    source.replace(Phrase("textureGather(%s,", name), Phrase("vnr_gather_%s(%s,", kind, name));
}

// A target that is absent or packed becomes a plain variable.
void fit_draw_targets(const Pass& pass, const Variant& variant, const Packing& packing, Source& source) {
    bool wrapped = false;
    for (const Binding& target : pass.bindings) {
        const Phrase declaration("layout(location = %u) out ", target.slot);
        if (target.writes() && !target.applies_in(variant)) {
            source.replace(declaration, "");
        } else if (target.writes() && is_packed(target, variant, packing)) {
            if (!std::exchange(wrapped, true)) {
                source.replace("void main()", "void vnr_shade()");
                source.append("void main()\n{\n    vnr_shade();\n");
            }
            const Format format = target.image->format;
            source.replace(declaration,
                           Phrase("layout(location = %u) out uvec4 vnr_packed_%s;\n", target.slot, target.name));
            source.append(Phrase("    vnr_packed_%s = vnr_pack_%s(%s);\n", target.name,
                                 format == Format::r16f ? "half" : kind_of(format), target.name));
        }
    }
    source.append(wrapped ? "}\n" : "");
}

// OpenGL ES reads an image or writes it, so the output's alpha is read through a second name.
void fit_storage_target(const Pass& pass, const Binding& target, const Variant& variant, const Dialect& dialect,
                        Source& source) {
    const char* name = target.name;
    const Phrase marker("VNR_STORAGE %s;\n", name);
    const Phrase load("imageLoad(%s,", name);
    if (!target.applies_in(variant)) {
        source.replace(marker, "");
        source.replace(Phrase("imageStore(%s,", name), "vnr_store_nothing(");
        source.replace(load, "vnr_load_nothing(");
        return;
    }
    const char* given = dialect.storage_formats[target.slot];
    const char* format = given == nullptr ? qualifier_of(target.format) : given;
    const uint32_t unit = image_unit(pass, variant, target);
    if (variant.keep_alpha && target.image == &kHostOutput) {
        source.replace(marker, Phrase("layout(binding = %u, %s) uniform readonly highp image2D vnr_read_%s;\n"
                                      "VNR_STORAGE %s;\n",
                                      unit, format, name, name));
        source.replace(load, Phrase("imageLoad(vnr_read_%s,", name));
    }
    source.replace(load, "vnr_load_nothing(");
    source.replace(marker,
                   Phrase("layout(binding = %u, %s) uniform writeonly highp image2D %s;\n", unit, format, name));
}

}  // namespace

const char* qualifier_of(Format format) {
    constexpr std::array kByFormat{"rgba16f", "r8",    "rg8",     "rgba8", "rgb10_a2",
                                   "r16f",    "rg16f", "rgba16f", "r32f",  "rgba32f"};
    static_assert(kByFormat.size() == static_cast<size_t>(Format::rgba32f) + 1);
    return kByFormat[static_cast<size_t>(format)];
}

uint32_t image_unit(const Pass& pass, const Variant& variant, const Binding& target) {
    return static_cast<uint32_t>(std::count_if(pass.bindings.data(), &target, [&](const Binding& binding) {
        return binding.writes() && binding.applies_in(variant);
    }));
}

void write_glsl(std::string_view body, const Pass& pass, bool vertex_stage, const Variant& variant,
                const Dialect& dialect, Source& source) {
    const bool dispatches = pass.stage == VNR_STAGE_COMPUTE;
    const Packing packing = dispatches || vertex_stage ? Packing{} : dialect.packing;
    source.append(Phrase("#version %u %s\n", dialect.version, is_es(dialect.version) ? "es" : "core"));
    source.append(dialect.version < 320 || dialect.version == 330 ? kWithoutPrecise : "");
    source.append(dispatches ? kExtensionsForDispatches : "");
    source.append(kPrecisions);
    source.append(dispatches ? kForAbsentImages : "");
    if (std::ranges::any_of(pass.bindings, [&](const Binding& any) { return is_packed(any, variant, packing); })) {
        source.append(kForPackedImages);
        for (const Format format : {Format::r16f, Format::r32f}) {
            source.append(kPackedFetches);
            source.replace("KIND", kind_of(format));
        }
    }
    source.append(body);

    for (const Binding& binding : pass.bindings) {
        if (binding.writes() && dispatches) {
            fit_storage_target(pass, binding, variant, dialect, source);
        } else if (!binding.writes() && is_packed(binding, variant, packing)) {
            read_packed(binding, source);
        }
    }
    if (!dispatches && !vertex_stage) {
        fit_draw_targets(pass, variant, packing, source);
    }
}

}  // namespace vernier
