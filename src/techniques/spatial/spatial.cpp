// The upscaler that needs nothing but colour: one pass of a small trained filter, with no history.
#include <algorithm>
#include <bit>

#include "core/plan.hpp"
#include "shaders/spatial_full_size_compute.h"
#include "shaders/spatial_full_size_fragment.h"
#include "shaders/spatial_upscale_compute.h"
#include "shaders/spatial_upscale_fragment.h"
#include "shaders/spatial_vertex.h"
#include "techniques/common/octaves.hpp"
#include "techniques/common/shared.h"
#include "techniques/common/transform.hpp"

namespace vernier::spatial {

#include "techniques/spatial/interface.h"

namespace {

// The least render scale that is not upscaled. The margin takes in 0.95 itself, whatever its rounding.
constexpr float kFullSizeScale = 0.95F - 1e-6F;

constexpr std::array<Pass, 4> kPasses = [] {
    auto [draw, dispatch] = per_pixel_passes("upscale", shaders::kSpatialVertex, shaders::kSpatialUpscaleFragment,
                                             shaders::kSpatialUpscaleCompute, kBindings);
    auto [copy_draw, copy_dispatch] =
        per_pixel_passes("copy", shaders::kSpatialVertex, shaders::kSpatialFullSizeFragment,
                         shaders::kSpatialFullSizeCompute, kBindings);
    dispatch.group_size = {kTileThreads / kTileThreadRows, kTileThreadRows};
    draw.condition = dispatch.condition = unless<&Variant::full_size>;
    copy_draw.condition = copy_dispatch.condition = when<&Variant::full_size>;
    return std::array{draw, dispatch, copy_draw, copy_dispatch};
}();
constexpr const Pass& kTiledPass = kPasses[1];

using Row = std::array<float, sizeof(Weights) / sizeof(float)>;

// A frame's weights are the base, plus each other row times its condition. So sharpening costs the GPU nothing.
struct WeightTable {
    int format_version;
    Row base, per_octave_of_ratio, tone_mapped, tone_mapped_per_octave;
    Row sharp_base, sharp_per_octave_of_ratio, sharp_tone_mapped, sharp_tone_mapped_per_octave;
};

constexpr WeightTable kTable{
#include "techniques/spatial/weights.inc"
};
static_assert(kTable.format_version == 1);

Weights weights_for(const Frame& frame, vec2 ratio) {
    const float octaves = octaves_above_double(ratio);
    const float tone_mapped = frame.variant.tone_mapped ? 1.0F : 0.0F;
    Row sum{};
    for (size_t i = 0; i < sum.size(); ++i) {
        const auto sharpened = [&](const Row& plain, const Row& sharp) {
            return plain[i] + frame.sharpness * sharp[i];
        };
        const float at_double = sharpened(kTable.base, kTable.sharp_base) +
                                tone_mapped * sharpened(kTable.tone_mapped, kTable.sharp_tone_mapped);
        const float per_octave =
            sharpened(kTable.per_octave_of_ratio, kTable.sharp_per_octave_of_ratio) +
            tone_mapped * sharpened(kTable.tone_mapped_per_octave, kTable.sharp_tone_mapped_per_octave);
        sum[i] = at_double + octaves * per_octave;
    }
    auto weights = std::bit_cast<Weights>(sum);
    // Leaning to the dark side of an edge suits the eye, but would shrink whatever alpha outlines.
    if (frame.variant.upscale_alpha) {
        weights.darkening = 0.0F;
    }
    return weights;
}

// As many pixels as a tile's cells cover. Whole blocks of 4x2 keep two groups from sharing a line of the GPU's cache.
vnr_size tile_size_at(vec2 ratio) {
    // The centres of n pixels span only n - 1, so a ratio that rounding has left just under 1.5 or 2 keeps its tile.
    constexpr float kSparePixels = 0.5F;
    const vec2 pixels = vec2{kTileColumns - 1, kTileRows - 1} * ratio + splat(kSparePixels);
    return {static_cast<uint32_t>(pixels.x) / 4 * 4, static_cast<uint32_t>(pixels.y) / 2 * 2};
}

void plan_frame(const Frame& frame, Plan& plan) {
    const Region color = frame.region(kHostColor);
    const Region output = frame.region(kHostOutput);
    const vec2 ratio = to_vec2(output.size) / to_vec2(color.size);
    const ivec2 size = to_ivec2(color.size);
    // A picture one texel wide still has one cell.
    const vec2 cells{static_cast<float>(std::max(size.x - 1, 1)), static_cast<float>(std::max(size.y - 1, 1))};

    const Transform uv_to_position{to_vec2(color.size), frame.jitter + splat(kTieBreak - 0.5F)};
    const Transform to_color = Transform::to_uv(to_vec2(color.image_size), to_vec2(color.offset) + splat(0.5F));
    const Transform inset{splat(2.0F - 2.0F * kFetchInset), splat(kFetchInset - 0.5F)};
    const auto middle_of = [&](vec2 cell) { return (cell + splat(0.5F)) * to_color.scale + to_color.offset; };
    const vnr_size tile_size = tile_size_at(ratio);

    plan.set_constants(Constants{
        .grid = pixel_grid(output, uv_to_position.packed()),
        .pixel_to_position = Transform::to_uv(to_vec2(output.size), splat(0.5F)).then(uv_to_position).packed(),
        .position_to_color = to_color.packed(),
        .within_to_color = inset.then(to_color).packed(),
        .color_bounds = color.uv_bounds(),
        .gather_bounds = join(middle_of(splat(0.0F)), middle_of(cells - splat(1.0F))),
        .neighbour_offsets = join(middle_of(splat(-1.0F)), middle_of(splat(1.0F))),
        .weights = weights_for(frame, ratio),
        .last_position = cells - splat(kTieBreak),
        .color_offset = to_ivec2(color.offset),
        .last_texel = {size.x - 1, size.y - 1},
        .tile_size = to_ivec2(tile_size),
        .sharpness = frame.sharpness,
        .copies_texels = color.size == output.size && frame.jitter.x == 0.0F && frame.jitter.y == 0.0F ? 1 : 0,
    });
    plan.set_group_count(kTiledPass, tile_count(output.size, tile_size));
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = {.id = "vernier.spatial",
             .name = "Vernier Spatial",
             .has_quality_modes = true,
             .upscales_alpha = true,
             .can_sharpen = true,
             .keeps_alpha = true,
             .can_rotate = true},
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
    .forms = {.full_size_below = 1.0F / kFullSizeScale},
};

}  // namespace vernier::spatial
