// The temporal upscaler for desktops and good phones: `fast`'s plan, with more evidence and a sharper history filter.
#include "shaders/quality_fused_compute.h"
#include "shaders/quality_guide_fragment.h"
#include "shaders/quality_resolve_fragment.h"
#include "techniques/temporal/family.hpp"

namespace vernier::quality {
namespace {

using namespace temporal;

#define TEMPORAL_SHADER(pass) shaders::kQuality##pass
#include "techniques/quality/interface.h"
#include "techniques/temporal/passes.inc"

constexpr WeightTable<Weights> kWeights{
#include "techniques/quality/weights.inc"
};
static_assert(kWeights.format_version == 1);

void plan_frame(const Frame& frame, Plan& plan) {
    plan.set_constants(Constants{plan_geometry(frame, kState), kWeights.weights_for(frame)});
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = member_info("vernier.quality", "Vernier Quality"),
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
    .mip_bias = -1.0F,
    .forms = {.still_camera = true},
};

}  // namespace vernier::quality
