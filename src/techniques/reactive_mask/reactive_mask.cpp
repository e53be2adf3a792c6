// Writes a reactive mask, from the colour before and after transparent drawing.
#include "core/plan.hpp"
#include "shaders/reactive_mask_compute.h"
#include "shaders/reactive_mask_fragment.h"
#include "shaders/reactive_mask_vertex.h"
#include "techniques/common/shared.h"

namespace vernier::reactive_mask {

#include "techniques/reactive_mask/interface.h"

namespace {

constexpr auto kPasses = per_pixel_passes("reactive mask", shaders::kReactiveMaskVertex, shaders::kReactiveMaskFragment,
                                          shaders::kReactiveMaskCompute, kBindings);

void plan_frame(const Frame& frame, Plan& plan) {
    plan.set_constants(Constants{
        .grid = pixel_grid(frame.region(kHostOutput), {1, 1, 0, 0}),
        .color_transform = frame.region(kHostColor).uv_transform(),
        .opaque_transform = frame.region(kHostOpaqueColor).uv_transform(),
        .exposure_scale = frame.exposure_scale,
        .strength = frame.is_given[kOpaqueColorImage] ? 1.0F : 0.0F,
    });
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = {.id = "vernier.reactive-mask", .name = "Reactive mask"},
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
    .product = Product::kMask,
};

}  // namespace vernier::reactive_mask
