// The temporal upscaler for the weakest GPUs: a small perceptron decides at render size, and the display pass blends.
#include "shaders/fast_fused_compute.h"
#include "shaders/fast_guide_fragment.h"
#include "shaders/fast_resolve_fragment.h"
#include "shaders/fast_single_compute.h"
#include "shaders/fast_single_fragment.h"
#include "techniques/debug_views/debug_views.hpp"
#include "techniques/temporal/family.hpp"

#ifdef VNR_DEBUG_VIEWS
#include "shaders/fast_rejection_compute.h"
#include "shaders/fast_rejection_fragment.h"
#include "shaders/fast_single_rejection_compute.h"
#include "shaders/fast_single_rejection_fragment.h"
#endif

namespace vernier::fast {
namespace {

using namespace temporal;
using namespace debug_views;

#define TEMPORAL_SHADER(pass) shaders::kFast##pass
#include "techniques/fast/interface.h"
#include "techniques/temporal/passes.inc"

constexpr WeightTable<Weights> kTwoPassWeights{
#include "techniques/fast/weights.inc"
};
constexpr WeightTable<Weights> kSinglePassWeights{
#include "techniques/fast/single_weights.inc"
};
static_assert(kTwoPassWeights.format_version == 1 && kSinglePassWeights.format_version == 1);

void plan_frame(const Frame& frame, Plan& plan) {
    const WeightTable<Weights>& table = frame.variant.single_pass ? kSinglePassWeights : kTwoPassWeights;
    plan.set_constants(Constants<Weights>{plan_geometry(frame, kState), table.weights_for(frame)});
}

constexpr Technique kUpscaler{
    .info = member_info("vernier.fast", "Vernier Fast"),
    .passes = kPasses,
    .constant_bytes = sizeof(Constants<Weights>),
    .plan = plan_frame,
    .mip_bias = -1.0F,
    .forms = {.still_camera = true, .single_pass_below = 1.15F},
};

}  // namespace

extern constexpr Technique kTechnique = kViewable<kUpscaler, kRejectionPasses>;

}  // namespace vernier::fast
