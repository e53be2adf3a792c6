// The CPU side of what the temporal upscalers share. passes.inc says what a member supplies.
#pragma once

#include <algorithm>

#include "core/plan.hpp"
#include "shaders/temporal_bare_vertex.h"
#include "shaders/temporal_exposure_compute.h"
#include "shaders/temporal_exposure_fragment.h"
#include "shaders/temporal_output_compute.h"
#include "shaders/temporal_output_fragment.h"
#include "shaders/temporal_pixel_vertex.h"
#include "shaders/temporal_sample_vertex.h"
#include "techniques/common/shared.h"
#include "techniques/temporal/weight_table.hpp"

namespace vernier::temporal {

using std::clamp;

#include "techniques/temporal/geometry.h"

inline constexpr Image kHistory{"history", Lifetime::kPingPong, Format::rgb10_a2, SizeRule::kOutput};
inline constexpr Image kAlpha{.name = "alpha history",
                              .lifetime = Lifetime::kPingPong,
                              .format = Format::r16f,
                              .size = SizeRule::kOutput,
                              .condition = when<&Variant::upscale_alpha>};
inline constexpr Image kExposure{"knee", Lifetime::kPingPong, Format::rgba32f, SizeRule::kFixed};
inline constexpr Image kGuide{"guide", Lifetime::kScratch, Format::rgba16f, SizeRule::kRender, kBorder};
inline constexpr Image kSecondGuide{"second guide", Lifetime::kScratch, Format::rgba16f, SizeRule::kRender, kBorder};

#include "techniques/temporal/shared_bindings.h"

constexpr bool has_exposure_pass(const Variant& variant) { return variant.exposure_image || variant.metered_exposure; }

// A debug view has an output pass of its own.
constexpr bool has_output_pass(const Variant& variant) { return variant.off_screen && !variant.has_debug_view(); }

constexpr Pass draw(const char* name, Condition condition, const Shader& vertex_shader, const Shader& shader,
                    std::span<const Binding> bindings) {
    return {.name = name,
            .stage = VNR_STAGE_FRAGMENT,
            .condition = condition,
            .vertex_shader = &vertex_shader,
            .shader = &shader,
            .bindings = bindings};
}

constexpr Pass dispatch(const char* name, Condition condition, const Shader& shader, std::span<const Binding> bindings,
                        vnr_size group_size = {kTileWidth, kTileHeight}, uint32_t rows_per_invocation = 1) {
    return {.name = name,
            .stage = VNR_STAGE_COMPUTE,
            .condition = condition,
            .shader = &shader,
            .bindings = bindings,
            .group_size = group_size,
            .rows_per_invocation = rows_per_invocation};
}

// These four need only a Geometry at the start of the constants.
inline constexpr Pass kExposureDraw = draw("exposure", has_exposure_pass, shaders::kTemporalBareVertex,
                                           shaders::kTemporalExposureFragment, kExposureBindings);
inline constexpr Pass kExposureDispatch =
    dispatch("exposure", has_exposure_pass, shaders::kTemporalExposureCompute, kExposureBindings, {1, 1});
inline constexpr Pass kOutputDraw = draw("output", has_output_pass, shaders::kTemporalBareVertex,
                                         shaders::kTemporalOutputFragment, kOutputBindings<kHistory>);
inline constexpr Pass kOutputDispatch =
    dispatch("output", has_output_pass, shaders::kTemporalOutputCompute, kOutputBindings<kHistory>,
             {kTileWidth, kTileHeight}, kPixelsPerThread);

// Every member has every option.
constexpr vnr_upscaler member_info(const char* id, const char* name) {
    return {.id = id,
            .name = name,
            .temporal = true,
            .has_quality_modes = true,
            .upscales_alpha = true,
            .can_sharpen = true,
            .keeps_alpha = true,
            .works_in_place = true,
            .meters_exposure = true,
            .can_rotate = true,
            .reactive_mask = VNR_REACTIVE_COVERAGE};
}

// `state` is the member's image that `place_to_state` leads into.
Geometry plan_geometry(const Frame& frame, const Image& state);

}  // namespace vernier::temporal
