// A member's images, `Constants`, `kPasses` and `kRejectionPasses`. The member includes this in its own namespace,
// after its interface.h, and defines TEMPORAL_SHADER(pass) to name its shaders.

#ifdef TEMPORAL_HAS_SINGLE_PASS
constexpr SizeRule kStateSize = SizeRule::kRenderOrOutput;
#else
constexpr SizeRule kStateSize = SizeRule::kRender;
#endif

constexpr Image kState{"state", Lifetime::kPingPong, Format::TEMPORAL_STATE_FORMAT, kStateSize, kBorder};

#include "techniques/temporal/member_bindings.h"

constexpr Condition kInTwoSteps = unless<&Variant::single_pass>;

constexpr Pass kPasses[] = {
    kExposureDraw,
    draw("guide", kInTwoSteps, shaders::kTemporalSampleVertex, TEMPORAL_SHADER(GuideFragment), kGuideBindings),
    draw("resolve", kInTwoSteps, shaders::kTemporalPixelVertex, TEMPORAL_SHADER(ResolveFragment), kResolveBindings),
    kExposureDispatch,
    dispatch("guide and resolve", kInTwoSteps, TEMPORAL_SHADER(FusedCompute), kFusedBindings),
#ifdef TEMPORAL_HAS_SINGLE_PASS
    draw("single pass", when<&Variant::single_pass>, shaders::kTemporalPixelVertex, TEMPORAL_SHADER(SingleFragment),
         kFusedBindings),
    dispatch("single pass", when<&Variant::single_pass>, TEMPORAL_SHADER(SingleCompute), kFusedBindings),
#endif
    kOutputDraw,
    kOutputDispatch,
};

#ifdef VNR_DEBUG_VIEWS
constexpr std::array kRejectionPasses{
    view_draw(judges_samples, TEMPORAL_SHADER(RejectionFragment), kRejectionBindings),
    view_dispatch(judges_samples, TEMPORAL_SHADER(RejectionCompute), kRejectionBindings),
#ifdef TEMPORAL_HAS_SINGLE_PASS
    view_draw(judges_pixels, TEMPORAL_SHADER(SingleRejectionFragment), kRejectionBindings),
    view_dispatch(judges_pixels, TEMPORAL_SHADER(SingleRejectionCompute), kRejectionBindings),
#endif
};
#else
constexpr auto kRejectionPasses = kNoPasses;
#endif
