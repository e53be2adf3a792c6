// The CPU side of what the classic spatial upscalers, fsr1 and nis, share.
#pragma once

#include <algorithm>

#include "core/plan.hpp"
#include "shaders/classic_encode_compute.h"
#include "shaders/classic_encode_fragment.h"
#include "shaders/temporal_bare_vertex.h"
#include "techniques/common/shared.h"

namespace vernier::classic {

inline constexpr Image kEncoded{
    .name = "encoded", .format = Format::rgba16f, .condition = unless<&Variant::tone_mapped>};

#include "techniques/classic/mapping.h"

// A pass that is the same as a draw and as a dispatch. Its shaders end with each_texel.glsl.
struct Step {
    const char* name;
    Condition condition;
    const Shader& fragment;
    const Shader& compute;
    std::span<const Binding> bindings;
};

// It needs only a Mapping at the start of the constants.
inline constexpr Step kEncodeStep{"encode", unless<&Variant::tone_mapped>, shaders::kClassicEncodeFragment,
                                  shaders::kClassicEncodeCompute, kEncodeBindings};

template <size_t kCount>
constexpr std::array<Pass, 2 * kCount> in_both_stages(const Step (&steps)[kCount]) {
    std::array<Pass, 2 * kCount> passes;
    auto next = passes.begin();
    for (const Step& step : steps) {
        for (Pass pass :
             per_pixel_passes(step.name, shaders::kTemporalBareVertex, step.fragment, step.compute, step.bindings)) {
            pass.condition = step.condition;
            *next++ = pass;
        }
    }
    return passes;
}

constexpr vnr_upscaler describe(const char* id, const char* name) {
    return {.id = id,
            .name = name,
            .has_quality_modes = true,
            .upscales_alpha = true,
            .can_sharpen = true,
            .keeps_alpha = true,
            .can_rotate = true};
}

inline Region source_region(const Frame& frame) {
    return frame.region(frame.variant.tone_mapped ? kHostColor : kEncoded);
}

// A picture one sample wide is written twice: a filter touches the next texel, and a NaN survives a weight of zero.
inline vnr_size encoded_size(const Frame& frame) {
    const vnr_size room = source_region(frame).image_size;
    return {std::min(std::max(frame.render_size.width, 2U), room.width),
            std::min(std::max(frame.render_size.height, 2U), room.height)};
}

inline Mapping plan_mapping(const Frame& frame) {
    const vec2 step = to_vec2(frame.render_size) / to_vec2(frame.display_size);
    const ivec4 source = rectangle_of(source_region(frame));
    return {.pixel_to_position = join(step, (step - splat(1.0F)) * splat(0.5F) + frame.jitter),
            .color_rectangle = rectangle_of(frame.region(kHostColor)),
            .output_rectangle = rectangle_of(frame.region(kHostOutput)),
            .source_bounds = {source.x, source.y, source.x + source.z - 1, source.y + source.w - 1},
            .encoded_size = to_ivec2(encoded_size(frame)),
            .exposure_scale = frame.exposure_scale};
}

}  // namespace vernier::classic
