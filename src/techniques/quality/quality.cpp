// The temporal upscaler for desktops and good phones: `fast`'s plan, with more evidence and a sharper history filter.
#include "shaders/quality_fused_compute.h"
#include "shaders/quality_guide_fragment.h"
#include "shaders/quality_resolve_fragment.h"
#include "shaders/quality_single_compute.h"
#include "shaders/quality_single_fragment.h"
#include "techniques/debug_views/debug_views.hpp"
#include "techniques/temporal/family.hpp"

#ifdef VNR_DEBUG_VIEWS
#include "shaders/quality_rejection_compute.h"
#include "shaders/quality_rejection_fragment.h"
#include "shaders/quality_single_rejection_compute.h"
#include "shaders/quality_single_rejection_fragment.h"
#endif

namespace vernier::quality {
namespace {

using namespace temporal;
using namespace debug_views;

#define TEMPORAL_SHADER(pass) shaders::kQuality##pass
#include "techniques/quality/interface.h"
#include "techniques/temporal/passes.inc"

namespace two_passes {
#include "techniques/quality/guide_interface.h"
constexpr WeightTable<Weights> kTable{
#include "techniques/quality/weights.inc"
};
}  // namespace two_passes

namespace single_pass {
#include "techniques/quality/single_interface.h"
constexpr WeightTable<Weights> kTable{
#include "techniques/quality/single_weights.inc"
};
}  // namespace single_pass

static_assert(two_passes::kTable.format_version == 1 && single_pass::kTable.format_version == 1);

void plan_frame(const Frame& frame, Plan& plan) {
    const auto plan_with = [&]<typename Weights>(const WeightTable<Weights>& table) {
        plan.set_constants(Constants<Weights>{plan_geometry(frame, kState), table.weights_for(frame)});
    };
    frame.variant.single_pass ? plan_with(single_pass::kTable) : plan_with(two_passes::kTable);
}

constexpr Technique kUpscaler{
    .info = member_info("vernier.quality", "Vernier Quality"),
    .passes = kPasses,
    .constant_bytes = std::max(sizeof(Constants<two_passes::Weights>), sizeof(Constants<single_pass::Weights>)),
    .plan = plan_frame,
    .mip_bias = -1.0F,
    .forms = {.still_camera = true, .single_pass_below = 1.15F},
};

}  // namespace

extern constexpr Technique kTechnique = kViewable<kUpscaler, kRejectionPasses>;

}  // namespace vernier::quality
