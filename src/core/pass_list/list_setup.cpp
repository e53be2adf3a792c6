#include "core/pass_list/list_setup.hpp"

#include "core/foreign.hpp"
#include "core/registry.hpp"

namespace vernier::pass_list {
namespace {

static_assert(VNR_IMAGE_OWN == int{kHostImageCount} && VNR_IMAGE_OUTPUT == int{kOutputImage});
static_assert(VNR_FORMAT_R8 == static_cast<int>(Format::r8) && VNR_FORMAT_RGBA32F == static_cast<int>(Format::rgba32f));
static_assert(VNR_LANGUAGE_MSL == static_cast<int>(Language::kMsl));
static_assert(VNR_PRODUCT_REACTIVE_MASK == static_cast<int>(Product::kMask));

constexpr uint32_t kFirstVersionWithBuffers = 2;
constexpr std::array kLanguageNames{"SPIR-V", "ESSL", "HLSL", "MSL"};
constexpr std::array kOutputFormats{Format::rgba16f, Format::rg16f, Format::r8};  // by Product

vnr_result check(const vnr_list_desc& desc) {
    VNR_TRY(check_reserved(desc, "vnr_list_desc"));
    if (desc.version > VNR_PASS_LIST_VERSION) {
        return fail(VNR_ERROR_UNSUPPORTED, "version is %u, and this library has only %d.", desc.version,
                    VNR_PASS_LIST_VERSION);
    }
    VNR_TRY(check_enum(desc.language, VNR_LANGUAGE_MSL, "language"));
    VNR_TRY(check_enum(desc.product, VNR_PRODUCT_REACTIVE_MASK, "product"));
    VNR_TRY(check_enum(desc.output_format, VNR_FORMAT_RGBA32F, "output_format"));
    const uint32_t glsl = desc.glsl_version;
    const bool known = glsl % 10 == 0 && ((glsl >= 300 && glsl <= 330) || (glsl >= 400 && glsl <= 460));
    return known || glsl == 0 ? VNR_OK : fail(VNR_ERROR_VALUE, "glsl_version is %u, which is no version.", glsl);
}

}  // namespace

vnr_result ListSetup::init(const vnr_context_desc& desc, const vnr_list_desc& list_desc) {
    VNR_TRY(check(list_desc));
    language = static_cast<Language>(list_desc.language);
    output_format =
        list_desc.output_format == 0 ? kOutputFormats[list_desc.product] : static_cast<Format>(list_desc.output_format);
    const bool dispatches = desc.options.stage == VNR_STAGE_COMPUTE || desc.interpolation != VNR_INTERPOLATION_NONE;
    const uint32_t least_glsl = dispatches ? 310 : 300;
    glsl_version = list_desc.glsl_version == 0 ? least_glsl : list_desc.glsl_version;

    const Technique* helper = nullptr;
    if (list_desc.product != VNR_PRODUCT_PICTURE) {
        VNR_TRY(find_helper(static_cast<Product>(list_desc.product), helper));
    }
    const bool glsl = language == Language::kGlsl;
    VNR_TRY(core.init(desc, helper,
                      {.float16 = language == Language::kSpirv ? list_desc.float16 : !glsl,
                       .no_gathers = glsl && (glsl_version == 300 || glsl_version == 330),
                       .signed_clip_depth = list_desc.signed_clip_depth,
                       .equal_targets = language == Language::kHlsl && !list_desc.unequal_targets}));
    return check_abilities(list_desc.version);
}

// OpenGL ES has image stores for few formats.
bool ListSetup::can_store(Format format) const {
    return language != Language::kGlsl || !is_es(glsl_version) || format == Format::rgba8 || format >= Format::rgba16f;
}

Format ListSetup::format_of(const Image& image) const {
    if (&image == &kHostOutput) {
        return output_format;
    }
    const bool stored =
        std::ranges::any_of(core.own_images(), [&](const ImageUse& use) { return use.image == &image && use.stored; });
    if (!stored || can_store(image.format)) {
        return image.format;
    }
    return image.format < Format::rgba8 ? Format::rgba8 : Format::rgba16f;
}

vnr_result ListSetup::check_abilities(uint32_t version) const {
    const Technique& technique = core.technique();
    if (as_foreign(technique) != nullptr) {
        return fail(VNR_ERROR_UNSUPPORTED, "%s runs only on the Vulkan backend.", technique.info.id);
    }
    if (core.has_buffers() && language == Language::kGlsl) {
        return fail(VNR_ERROR_UNSUPPORTED, "language is ESSL, and %s has only SPIR-V, HLSL and MSL.",
                    technique.info.id);
    }
    if (core.has_buffers() && version < kFirstVersionWithBuffers) {
        return fail(VNR_ERROR_UNSUPPORTED, "version is %u, and %s needs a host that has the buffers of version %u.",
                    version, technique.info.id, kFirstVersionWithBuffers);
    }
    if (!technique.passes.front().shader->has(language)) {
        return fail(
            VNR_ERROR_UNSUPPORTED,
            "language is %s, which %s lacks: see VERNIER_EXPORTED_LANGUAGES. A user's upscaler has only SPIR-V.",
            kLanguageNames[static_cast<size_t>(language)], technique.info.id);
    }
    if (language != Language::kGlsl || !core.has_stage(VNR_STAGE_COMPUTE)) {
        return VNR_OK;
    }
    if (glsl_version < (is_es(glsl_version) ? 310U : 430U)) {
        return fail(VNR_ERROR_UNSUPPORTED, "glsl_version is %u; VNR_STAGE_COMPUTE needs 310, 320, or 430 and later.",
                    glsl_version);
    }
    return can_store(output_format)
               ? VNR_OK
               : fail(VNR_ERROR_FORMAT,
                      "output_format is %s; OpenGL ES stores only to rgba8, rgba16f, r32f and rgba32f.",
                      qualifier_of(output_format));
}

}  // namespace vernier::pass_list
