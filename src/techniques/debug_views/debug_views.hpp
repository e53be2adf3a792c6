// Gives an upscaler of the temporal family its debug views. After the upscaler's own passes one more paints the view,
// encoded and laid out as history is. The family's output pass then shows that in place of the history, which takes
// care of exposure, rotation, alpha, working in place and the host's hook.
#pragma once

#include "techniques/temporal/family.hpp"

#ifdef VNR_DEBUG_VIEWS
#include "shaders/debug_inputs_compute.h"
#include "shaders/debug_inputs_fragment.h"
#endif

namespace vernier::debug_views {

using namespace temporal;

inline constexpr Image kView{"debug view", Lifetime::kScratch, Format::rgb10_a2, SizeRule::kOutput};

#include "techniques/debug_views/interface.h"

inline constexpr std::array<Pass, 0> kNoPasses{};

#ifdef VNR_DEBUG_VIEWS

inline constexpr size_t kUpscalerBytes = kUpscalerVectors * sizeof(vec4);

constexpr bool has_view(const Variant& variant) { return variant.has_debug_view(); }
constexpr bool judges_samples(const Variant& variant) { return variant.rejection_view && !variant.single_pass; }
constexpr bool judges_pixels(const Variant& variant) { return variant.rejection_view && variant.single_pass; }

constexpr Pass view_draw(Condition condition, const Shader& shader, std::span<const Binding> bindings) {
    return draw("debug view", condition, shaders::kTemporalBareVertex, shader, bindings);
}

constexpr Pass view_dispatch(Condition condition, const Shader& shader, std::span<const Binding> bindings) {
    return dispatch("debug view", condition, shader, bindings);
}

constexpr Pass showing_view(Pass output) {
    output.condition = has_view;
    output.bindings = kOutputBindings<kView>;
    return output;
}

inline constexpr std::array kSharedPasses{
    view_draw(when<&Variant::input_view>, shaders::kDebugInputsFragment, kInputsBindings),
    view_dispatch(when<&Variant::input_view>, shaders::kDebugInputsCompute, kInputsBindings),
    showing_view(kOutputDraw),
    showing_view(kOutputDispatch),
};

template <const Technique& kUpscaler, const auto& kRejectionPasses>
inline constexpr auto kAllPasses = [] {
    std::array<Pass, kUpscaler.passes.size() + kRejectionPasses.size() + kSharedPasses.size()> all{};
    static_assert(all.size() <= kMaxPasses && kUpscaler.constant_bytes <= kUpscalerBytes);
    auto end = std::ranges::copy(kUpscaler.passes, all.begin()).out;
    std::ranges::copy(kSharedPasses, std::ranges::copy(kRejectionPasses, end).out);
    return all;
}();

void plan_with_view(const Technique& upscaler, const Frame& frame, Plan& plan);

template <const Technique& kUpscaler, const auto& kRejectionPasses>
inline constexpr Technique kWithViews = [] {
    Technique technique = kUpscaler;
    technique.passes = kAllPasses<kUpscaler, kRejectionPasses>;
    technique.constant_bytes = 2 * kUpscalerBytes;
    technique.plan = [](const Frame& frame, Plan& plan) { plan_with_view(kUpscaler, frame, plan); };
    technique.debug_views = 1U << VNR_DEBUG_VIEW_MOTION | 1U << VNR_DEBUG_VIEW_REPROJECTED |
                            1U << VNR_DEBUG_VIEW_ERROR | 1U << VNR_DEBUG_VIEW_DEPTH |
                            (kRejectionPasses.empty() ? 0 : 1U << VNR_DEBUG_VIEW_REJECTION) |
                            (kUpscaler.info.reactive_mask == VNR_REACTIVE_NONE ? 0 : 1U << VNR_DEBUG_VIEW_REACTIVE);
    return technique;
}();

#endif

// The upscaler as the registry takes it. Only its own code can show its rejection, so it brings those passes.
template <const Technique& kUpscaler, const auto& kRejectionPasses = kNoPasses>
inline constexpr Technique kViewable = [] {
    Technique technique = kUpscaler;
#ifdef VNR_DEBUG_VIEWS
    technique.with_debug_views = &kWithViews<kUpscaler, kRejectionPasses>;
    technique.debug_views = technique.with_debug_views->debug_views;
#endif
    return technique;
}();

}  // namespace vernier::debug_views
