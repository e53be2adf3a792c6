// Our implementation of Qualcomm's Snapdragon Game Super Resolution 2, to compare with on any device.
#include <cmath>

#include "shaders/sgsr2_prepare_compute.h"
#include "shaders/sgsr2_prepare_fragment.h"
#include "shaders/sgsr2_resolve_compute.h"
#include "shaders/sgsr2_resolve_fragment.h"
#include "shaders/sgsr2_resolve_vertex.h"
#include "shaders/sgsr2_three_inspect_compute.h"
#include "shaders/sgsr2_three_inspect_fragment.h"
#include "shaders/sgsr2_three_prepare_compute.h"
#include "shaders/sgsr2_three_prepare_fragment.h"
#include "shaders/sgsr2_three_resolve_compute.h"
#include "shaders/sgsr2_three_resolve_fragment.h"
#include "techniques/common/transform.hpp"
#include "techniques/debug_views/debug_views.hpp"
#include "techniques/temporal/family.hpp"

namespace vernier::sgsr2 {
namespace {

using namespace temporal;
using namespace shaders;

constexpr Image kSamples{"samples", Lifetime::kScratch, Format::rgb10_a2, SizeRule::kRender, kBorder};
constexpr Image kLumaHistory{"luma history", Lifetime::kPingPong, Format::rg16f, SizeRule::kRender, kBorder};

#include "techniques/sgsr2/interface.h"

constexpr vnr_size kGroup{kGroupSide, kGroupSide};

constexpr Pass kTwoPasses[] = {
    kExposureDraw,
    draw("prepare", nullptr, kTemporalBareVertex, kSgsr2PrepareFragment, kPrepareBindings<kGuide>),
    draw("resolve", nullptr, kSgsr2ResolveVertex, kSgsr2ResolveFragment, kResolveBindings),
    kOutputDraw,
    kExposureDispatch,
    dispatch("prepare", nullptr, kSgsr2PrepareCompute, kPrepareBindings<kGuide>, kGroup),
    dispatch("resolve", nullptr, kSgsr2ResolveCompute, kResolveBindings, kGroup),
    kOutputDispatch,
};

constexpr Pass kThreePasses[] = {
    kExposureDraw,
    draw("prepare", nullptr, kTemporalBareVertex, kSgsr2ThreePrepareFragment, kPrepareBindings<kSecondGuide>),
    draw("inspect", nullptr, kTemporalBareVertex, kSgsr2ThreeInspectFragment, kInspectBindings),
    draw("resolve", nullptr, kSgsr2ResolveVertex, kSgsr2ThreeResolveFragment, kResolveBindings),
    kOutputDraw,
    kExposureDispatch,
    dispatch("prepare", nullptr, kSgsr2ThreePrepareCompute, kPrepareBindings<kSecondGuide>, kGroup),
    dispatch("inspect", nullptr, kSgsr2ThreeInspectCompute, kInspectBindings, kGroup),
    dispatch("resolve", nullptr, kSgsr2ThreeResolveCompute, kResolveBindings, kGroup),
    kOutputDispatch,
};

// For each render pixel of the diagonal, at a horizontal field of view of 90 degrees. A frame need not tell its own.
constexpr float kDepthTolerance = 1.37e-5F;
constexpr float kNarrowestWindow = 1.99F;
constexpr float kWidestDeviations = 20.0F;

void plan_frame(const Frame& frame, Plan& plan) {
    const Geometry geometry = plan_geometry(frame, kLumaHistory);
    const vec2 render_size = to_vec2(frame.render_size);
    const vec2 ratio = geometry.pixels_per_sample;
    const auto unpacked = [](vec4 both) { return Transform{{both.x, both.y}, {both.z, both.w}}; };
    plan.set_constants(Constants{
        .geometry = geometry,
        .span_to_guide = unpacked(geometry.sample_to_span).inverse().then(unpacked(geometry.sample_to_guide)).packed(),
        .samples_per_pixel = splat(1.0F) / ratio,
        .last_sample = render_size - splat(1.0F),
        .depth_tolerance = kDepthTolerance * std::hypot(render_size.x, render_size.y),
        .narrowest_window = std::min(ratio.x, kNarrowestWindow),
        .widest_deviations = std::min(std::pow(ratio.x * ratio.y, 3.0F), kWidestDeviations),
    });
}

constexpr Technique technique(const char* id, const char* name, vnr_reactive mask, std::span<const Pass> passes) {
    return {.info = {.id = id,
                     .name = name,
                     .temporal = true,
                     .has_quality_modes = true,
                     .keeps_alpha = true,
                     .works_in_place = true,
                     .meters_exposure = true,
                     .can_rotate = true,
                     .reactive_mask = mask},
            .passes = passes,
            .constant_bytes = sizeof(Constants),
            .plan = plan_frame,
            .mip_bias = -1.0F};
}

constexpr Technique kInTwo = technique("vernier.sgsr2", "SGSR2 algorithm", VNR_REACTIVE_NONE, kTwoPasses);
constexpr Technique kInThree =
    technique("vernier.sgsr2-3pass", "SGSR2 algorithm, three passes", VNR_REACTIVE_COVERAGE, kThreePasses);

}  // namespace

extern constexpr Technique kTechnique = debug_views::kViewable<kInTwo>;

namespace three_pass {
extern constexpr Technique kTechnique = debug_views::kViewable<kInThree>;
}

}  // namespace vernier::sgsr2
