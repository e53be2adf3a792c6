#include "control/auto/candidates.hpp"

#include <algorithm>
#include <bitset>
#include <tuple>

#include "core/error.hpp"
#include "core/registry.hpp"
#include "core/resolution.hpp"

namespace vernier::choosing {
namespace {

constexpr float kDefaultMilliseconds = 4.0F;  // about a quarter of a frame at 60 Hz

vnr_result read_time(float& milliseconds, const char* field) {
    milliseconds = milliseconds == 0 ? kDefaultMilliseconds : milliseconds;
    return milliseconds > 0 ? VNR_OK : fail(VNR_ERROR_VALUE, "%s is %g; it must be positive.", field, milliseconds);
}

// Whether a refusal is of one form, and not of the descriptors as a whole.
bool rules_out_form(vnr_result result) {
    return result == VNR_ERROR_UNSUPPORTED || result == VNR_ERROR_FORMAT || result == VNR_ERROR_OUTPUT_HOOK ||
           result == VNR_ERROR_SIZE;
}

// The favourite of an option's two values or, if `other`, the one that is left.
template <typename Enum>
Enum either(Enum favourite, bool other) {
    return static_cast<Enum>(favourite ^ static_cast<int>(other));
}

// A single pass at every size, if the smallest is near enough to the display's; otherwise where the upscaler takes it.
vnr_passes single_passes(const Rung& rung, vnr_size min_render_size, vnr_size display_size) {
    const vec2 ratio = to_vec2(display_size) / to_vec2(min_render_size);
    return std::max(ratio.x, ratio.y) <= rung.single_pass_up_to ? VNR_PASSES_ONE : VNR_PASSES_AUTO;
}

auto form_of(const vnr_auto_candidate& candidate) {
    const vnr_options& options = candidate.options;
    return std::tuple(candidate.rung, candidate.single_pass, options.stage, options.precision, options.fetch);
}

}  // namespace

vnr_result Candidates::init(std::string_view gpu_name, const vnr_context_desc* desc, const vnr_auto_desc* auto_desc,
                            const FormChecker& checker) {
    VNR_TRY(read(desc, auto_desc));
    const Gpu gpu(gpu_name);
    gpu_class_ = gpu.gpu_class;
    vnr_result refusal =
        fail(VNR_ERROR_UNSUPPORTED,
             "Of neural, quality, fast, spatial and bilinear, this library has none that suits color_only and "
             "in_place as they are set.");
    for (uint32_t rung = 0; rung < ladder().size(); ++rung) {
        if (const vnr_result result = add_rung(rung, gpu, checker); rules_out_form(result)) {
            refusal = result;
        } else {
            VNR_TRY(result);
        }
    }
    return count_ > 0 ? VNR_OK : refusal;
}

vnr_result Candidates::read(const vnr_context_desc* desc, const vnr_auto_desc* auto_desc) {
    VNR_TRY(require(desc, "desc"));
    if (desc->interpolation != VNR_INTERPOLATION_NONE) {
        return fail(VNR_ERROR_OPTIONS, "interpolation is set, but auto chooses among upscalers.");
    }
    desc_ = *desc;
    desc_.other_options = nullptr;
    desc_.other_option_count = 0;
    desc_.weights = nullptr;  // no time depends on them
    desc_.weights_size = 0;
    desc_.timers = false;
    desc_.debug_views = false;
    desc_.max_render_size = or_default(desc_.max_render_size, desc_.display_size);
    VNR_TRY(check_size(desc_.display_size, "display_size"));
    VNR_TRY(check_size(desc_.max_render_size, "max_render_size"));

    wishes_ = auto_desc == nullptr ? vnr_auto_desc{} : *auto_desc;
    VNR_TRY(check_reserved(wishes_, "vnr_auto_desc"));
    VNR_TRY(read_time(wishes_.budget_milliseconds, "budget_milliseconds"));
    VNR_TRY(read_time(wishes_.trial_milliseconds, "trial_milliseconds"));
    VNR_TRY(check_ratio(desc_.max_render_size, "max_render_size", desc_.display_size));
    wishes_.min_render_size = or_default(wishes_.min_render_size, desc_.max_render_size);
    VNR_TRY(check_size(wishes_.min_render_size, "min_render_size", desc_.max_render_size, "max_render_size"));
    return check_ratio(wishes_.min_render_size, "min_render_size", desc_.display_size);
}

// Gives the last refusal, if there was one.
vnr_result Candidates::add_rung(uint32_t rung, const Gpu& gpu, const FormChecker& checker) {
    const vnr_upscaler* upscaler = vnr_upscaler_find(ladder()[rung].upscaler);
    const bool can_store = wishes_.either_stage || desc_.options.stage == VNR_STAGE_COMPUTE;
    if (upscaler == nullptr || (upscaler->compute_only && !can_store) || (wishes_.color_only && upscaler->temporal) ||
        (wishes_.in_place && !upscaler->works_in_place)) {
        return VNR_OK;
    }
    const vnr_passes single = single_passes(ladder()[rung], wishes_.min_render_size, desc_.display_size);
    const size_t first = count_;
    vnr_result refusal = VNR_OK;
    for (size_t number = 0; number < kMaxForms; ++number) {
        const std::bitset<4> other(number);
        vnr_auto_candidate candidate{.upscaler = upscaler, .options = desc_.options, .rung = rung};
        vnr_options& options = candidate.options;
        options.sharpen &= upscaler->can_sharpen;
        options.fetch = wishes_.keep_fetch ? options.fetch : either(gpu.favourite.fetch, other[0]);
        options.precision = wishes_.keep_precision ? options.precision : either(gpu.favourite.precision, other[1]);
        options.stage = wishes_.either_stage ? either(gpu.favourite.stage, other[2]) : options.stage;
        if (!wishes_.keep_passes) {
            options.passes = other[3] ? VNR_PASSES_TWO : single;
        }
        Setup setup;
        if (const vnr_result result = checker.check(desc_for(candidate), setup); result == VNR_OK) {
            add(candidate, setup, gpu);
        } else if (rules_out_form(result)) {
            refusal = result;
        } else {
            return result;
        }
    }
    // The first of the cheapest has the favourite precision and fetch.
    vnr_auto_candidate* const forms = all_.data() + first;
    vnr_auto_candidate* const end = all_.data() + count_;
    vnr_auto_candidate* const best =
        std::ranges::min_element(forms, end, {}, &vnr_auto_candidate::estimated_milliseconds);
    if (best != end) {
        std::rotate(forms, best, best + 1);
    }
    return refusal;
}

// Unless it runs the same shaders as an earlier one, or belongs on another rung.
void Candidates::add(vnr_auto_candidate candidate, const Setup& setup, const Gpu& gpu) {
    const Technique& technique = setup.technique();
    const bool near_native = is_near_native(technique, desc_.max_render_size, desc_.display_size);
    const Variant variant = setup.choices()[0].variant({.near_native = near_native});
    const auto runs = [&](const auto& property) {
        return std::ranges::any_of(technique.passes,
                                   [&](const Pass& pass) { return pass.runs_in(variant) && property(*pass.shader); });
    };
    vnr_options& options = candidate.options;
    options.stage = variant.stage;
    if (!wishes_.keep_precision && technique.network != nullptr) {
        options.precision = variant.half_precision ? VNR_PRECISION_FP16 : VNR_PRECISION_FP32;
    } else if (!wishes_.keep_precision && !runs([](const Shader& shader) { return shader.has_half; })) {
        options.precision = VNR_PRECISION_FP32;
    }
    if (!wishes_.keep_fetch) {
        const bool plain = runs([&](const Shader& shader) { return shader.fetches_plainly(variant); });
        options.fetch = plain ? VNR_FETCH_PLAIN : VNR_FETCH_GATHER;
    }
    candidate.single_pass = variant.single_pass;

    const std::string_view passes = ladder()[candidate.rung].passes;
    const bool is_on_rung = passes.empty() || (passes == "one") == variant.single_pass;
    const bool has_unequal_targets = variant.single_pass && variant.stage == VNR_STAGE_FRAGMENT;
    const bool is_new = std::ranges::count(all(), form_of(candidate), form_of) == 0;
    if (is_on_rung && is_new && !(has_unequal_targets && setup.platform().equal_targets)) {
        candidate.estimated_milliseconds =
            gpu.milliseconds(desc_for(candidate), variant.single_pass, setup.inference().form);
        all_[count_++] = candidate;
    }
}

vnr_context_desc Candidates::desc_for(const vnr_auto_candidate& candidate) const {
    vnr_context_desc desc = desc_;
    desc.upscaler = candidate.upscaler;
    desc.options = candidate.options;
    return desc;
}

const vnr_auto_candidate& Candidates::by_rules() const {
    for (const vnr_auto_candidate& candidate : all()) {
        if (candidate.estimated_milliseconds <= wishes_.budget_milliseconds) {
            return candidate;
        }
    }
    return cheapest();
}

const vnr_auto_candidate& Candidates::cheapest() const {
    return *std::ranges::min_element(all(), {}, &vnr_auto_candidate::estimated_milliseconds);
}

vnr_auto_pick Candidates::pick(const vnr_auto_candidate& choice, vnr_auto_state state, const char* reason) const {
    const bool measured = state == VNR_AUTO_MEASURED || state == VNR_AUTO_LOADED;
    const float milliseconds = measured ? choice.measured_milliseconds : choice.estimated_milliseconds;
    return {.choice = choice,
            .state = state,
            .is_final = measured || state == VNR_AUTO_RULES_ONLY,
            .fits = milliseconds <= wishes_.budget_milliseconds,
            .gpu_class = gpu_class_,
            .reason = reason};
}

}  // namespace vernier::choosing
