// One fetch per display pixel: the least that any upscaler can cost.
#include "core/plan.hpp"
#include "shaders/bilinear_compute.h"
#include "shaders/bilinear_fragment.h"
#include "shaders/bilinear_vertex.h"
#include "techniques/common/shared.h"

namespace vernier::bilinear {

#include "techniques/bilinear/interface.h"

namespace {

constexpr auto kPasses = per_pixel_passes("resolve", shaders::kBilinearVertex, shaders::kBilinearFragment,
                                          shaders::kBilinearCompute, kBindings);

void plan_frame(const Frame& frame, Plan& plan) {
    const Region color = frame.region(kHostColor);
    const vec2 image_size = to_vec2(color.image_size);
    const vec4 to_color = join(to_vec2(color.size) / image_size, (to_vec2(color.offset) + frame.jitter) / image_size);
    plan.set_constants(Constants{pixel_grid(frame.region(kHostOutput), to_color), color.uv_bounds()});
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = {.id = "vernier.bilinear",
             .name = "Bilinear",
             .has_quality_modes = true,
             .upscales_alpha = true,
             .keeps_alpha = true,
             .can_rotate = true},
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
};

}  // namespace vernier::bilinear
