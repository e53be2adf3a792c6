// Our implementation of AMD's FidelityFX Super Resolution 1, to compare with on any device.
#include "shaders/fsr1_before_sharpen_compute.h"
#include "shaders/fsr1_before_sharpen_fragment.h"
#include "shaders/fsr1_sharpen_compute.h"
#include "shaders/fsr1_sharpen_fragment.h"
#include "shaders/fsr1_upsample_compute.h"
#include "shaders/fsr1_upsample_fragment.h"
#include "techniques/classic/classic.hpp"

namespace vernier::fsr1 {
namespace {

using namespace classic;
using namespace shaders;

constexpr Image kUpsampled{"upsampled", Lifetime::kScratch, Format::rgba16f, SizeRule::kOutput};

#include "techniques/fsr1/interface.h"

constexpr auto kPasses = in_both_stages({
    kEncodeStep,
    {"upsample", unless<&Variant::sharpen>, kFsr1UpsampleFragment, kFsr1UpsampleCompute, kUpsampleBindings},
    {"upsample", when<&Variant::sharpen>, kFsr1BeforeSharpenFragment, kFsr1BeforeSharpenCompute,
     kBeforeSharpenBindings},
    {"sharpen", when<&Variant::sharpen>, kFsr1SharpenFragment, kFsr1SharpenCompute, kSharpenBindings},
});

void plan_frame(const Frame& frame, Plan& plan) {
    plan.set_constants(Constants{plan_mapping(frame), rectangle_of(frame.region(kUpsampled)), frame.sharpness});
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = describe("vernier.fsr1", "FSR 1 algorithm"),
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
};

}  // namespace vernier::fsr1
