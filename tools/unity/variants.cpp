#include "unity/variants.hpp"

#include <algorithm>

#include "core/pipeline_key.hpp"
#include "core/registry.hpp"

namespace vernier::unity {
namespace {

constexpr FlagBits bit_of(bool Variant::*field) {
    return 1U << (std::ranges::find(kFlags, field, &Flag::field) - std::begin(kFlags));
}

constexpr FlagBits kSharpenBit = bit_of(&Variant::sharpen);
constexpr FlagBits kOffScreenBit = bit_of(&Variant::off_screen);

// Unity compiles every variant for every graphics API, so rare options rule out forms that only save time. C#'s
// CheckedFrame.FlagsOf chooses among what is left.
bool is_packaged(const Packaged& packaged, const Variant& variant) {
    const vnr_upscaler& info = packaged.technique->info;
    const Forms& forms = packaged.technique->forms;
    const auto only_if = [](bool flag, bool condition) { return !flag || condition; };
    return only_if(variant.metered_exposure, info.meters_exposure && !variant.tone_mapped) &&
           only_if(variant.motion_image, info.temporal) &&
           only_if(variant.still_camera, forms.still_camera && !variant.motion_image) &&
           only_if(variant.reactive_mask, info.reactive_mask != VNR_REACTIVE_NONE) &&
           only_if(variant.sharpen, info.can_sharpen) && only_if(variant.off_screen, info.works_in_place) &&
           only_if(variant.half_precision, packaged.has_half() && !variant.upscale_alpha) &&
           only_if(variant.upscale_alpha, info.upscales_alpha) &&
           only_if(variant.single_pass,
                   forms.single_pass_below > 0 && !variant.upscale_alpha && !variant.metered_exposure) &&
           only_if(variant.full_size, forms.full_size_below > 0);
}

}  // namespace

// Off screen, the pass that writes history always hands on what sharpening needs. That spares it a variant.
const std::vector<Keyword>& keywords() {
    static const std::vector<Keyword> kKeywords{{"VERNIER_TONE_MAPPED", {bit_of(&Variant::tone_mapped)}, 0},
                                                {"VERNIER_METERED_EXPOSURE", {bit_of(&Variant::metered_exposure)}, 0},
                                                {"VERNIER_MOTION_IMAGE", {bit_of(&Variant::motion_image)}, 1},
                                                {"VERNIER_STILL_CAMERA", {bit_of(&Variant::still_camera)}, 1},
                                                {"VERNIER_REACTIVE_MASK", {bit_of(&Variant::reactive_mask)}, 2},
                                                {"VERNIER_SHARPEN", {kSharpenBit, kOffScreenBit}, 3},
                                                {"VERNIER_OFF_SCREEN", {kOffScreenBit}, 3},
                                                {"VERNIER_SHARPEN_OUTPUT", {kSharpenBit | kOffScreenBit}, 4},
                                                {"VERNIER_HALF_PRECISION", {bit_of(&Variant::half_precision)}, 5},
                                                {"VERNIER_UPSCALE_ALPHA", {bit_of(&Variant::upscale_alpha)}, 5}};
    return kKeywords;
}

Variant variant_of(FlagBits flags) {
    Variant variant;
    for (const Flag& flag : kFlags) variant.*flag.field = (flags & bit_of(flag.field)) != 0;
    variant.camera_motion = !variant.motion_image;
    return variant;
}

std::vector<FlagBits> those_of(const std::vector<FlagBits>& variants, const VariantTest& test) {
    std::vector<FlagBits> passing = variants;
    std::erase_if(passing, [&](FlagBits flags) { return !test(variant_of(flags)); });
    return passing;
}

When when_among(const std::vector<FlagBits>& variants, const VariantTest& test) {
    const std::vector<FlagBits> passing = those_of(variants, test);
    const auto is_exact = [&](When when) {
        return std::ranges::count_if(variants, [&](FlagBits flags) { return when.holds(flags); }) ==
               std::ssize(passing);
    };
    constexpr FlagBits kEvery = (1U << std::size(kFlags)) - 1;
    When when{kEvery, kEvery};
    for (const FlagBits flags : passing) when = {when.all & flags, when.none & ~flags};
    if (!is_exact(when)) throw std::runtime_error("a pass or a binding has a condition that the package cannot hold");
    for (FlagBits bit = 1; bit < kEvery; bit *= 2) {
        if (const When looser{when.all & ~bit, when.none & ~bit}; is_exact(looser)) when = looser;
    }
    return when;
}

Packaged::Packaged(const Technique& of) : technique(&of), name(pascal_case(replace(of.info.id, R"(^vernier\.)", ""))) {
    for (const Pass& pass : of.passes) {
        if (pass.stage == VNR_STAGE_FRAGMENT) passes.push_back(&pass);
    }
    for (FlagBits flags = 0; flags < 1U << std::size(kFlags); ++flags) {
        if (is_packaged(*this, variant_of(flags))) variants.push_back(flags);
    }
}

std::vector<FlagBits> Packaged::variants_of(const Pass& pass) const {
    return those_of(variants, [&](const Variant& variant) { return pass.runs_in(variant); });
}

bool Packaged::has_half() const {
    return std::ranges::any_of(passes, [](const Pass* pass) { return pass->shader->has_half; });
}

const std::vector<Packaged>& packaged_techniques() {
    static const std::vector<Packaged> kPackaged = [] {
        std::vector<Packaged> all;
        for (const char* id : {"bilinear", "spatial", "fast", "quality", "sgsr2", "fsr1"}) {
            all.emplace_back(*technique_of(vnr_upscaler_find(id)));
        }
        const Technique* mask = nullptr;
        if (find_helper(Product::kMask, mask) != VNR_OK) throw std::runtime_error(vnr_error_message());
        all.emplace_back(*mask);
        return all;
    }();
    return kPackaged;
}

bool matters(const Keyword& keyword, const Packaged& packaged, const Pass& pass) {
    FlagBits base = 0;
    if (keyword.when.all == (kSharpenBit | kOffScreenBit)) {
        if (!those_of(packaged.variants_of(pass), unless<&Variant::off_screen>).empty()) return false;
        base = kOffScreenBit;
    }
    const auto key = [&](FlagBits flags) { return PipelineKey(pass, variant_of(flags), pass.shader->switches); };
    return key(base) != key(keyword.when.all);
}

std::vector<const Binding*> targets_of(const Pass& pass) {
    std::vector<const Binding*> targets;
    for (const Binding& binding : pass.bindings) {
        if (binding.writes()) targets.insert(binding.image == &kHostOutput ? targets.begin() : targets.end(), &binding);
    }
    return targets;
}

}  // namespace vernier::unity
