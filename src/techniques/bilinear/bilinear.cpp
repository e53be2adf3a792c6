// One fetch per display pixel: the least that any upscaler can cost.
#include "core/plan.hpp"
#include "shaders/bilinear_compute.h"
#include "shaders/bilinear_fragment.h"
#include "shaders/bilinear_vertex.h"
#include "techniques/common/shared.h"

namespace vernier::bilinear {
namespace {

#include "techniques/bilinear/interface.h"

constexpr Pass kPasses[] = {
    {.name = "resolve",
     .stage = VNR_STAGE_FRAGMENT,
     .vertex_shader = &shaders::kBilinearVertex,
     .shader = &shaders::kBilinearFragment,
     .bindings = kBindings},
    {.name = "resolve",
     .stage = VNR_STAGE_COMPUTE,
     .shader = &shaders::kBilinearCompute,
     .bindings = kBindings,
     .group_size = {kGroupWidth, kGroupHeight}},
};

void plan_frame(const Frame& frame, Plan& plan) {
    const Region color = frame.region(kHostColor);
    const Region output = frame.region(kHostOutput);
    const vec2 image_size = to_vec2(color.image_size);
    plan.set_constants(Constants{
        .color_transform = join(to_vec2(color.size) / image_size, (to_vec2(color.offset) + frame.jitter) / image_size),
        .color_bounds = color.uv_bounds(),
        .output_texel = splat(1.0F) / to_vec2(output.size),
        .output_offset = to_ivec2(output.offset),
        .output_size = to_ivec2(output.size),
    });
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = {.id = "vernier.bilinear", .name = "Bilinear", .has_quality_modes = true, .upscales_alpha = true},
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
};

}  // namespace vernier::bilinear
