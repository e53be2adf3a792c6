// The temporal upscaler for the weakest GPUs: a small perceptron decides at render size, and the display pass blends.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/plan.hpp"
#include "shaders/fast_exposure_compute.h"
#include "shaders/fast_exposure_fragment.h"
#include "shaders/fast_exposure_vertex.h"
#include "shaders/fast_fused_compute.h"
#include "shaders/fast_guide_fragment.h"
#include "shaders/fast_guide_vertex.h"
#include "shaders/fast_resolve_fragment.h"
#include "shaders/fast_resolve_vertex.h"
#include "techniques/common/shared.h"
#include "techniques/common/transform.hpp"

namespace vernier::fast {

using std::clamp;
using std::sqrt;

constexpr Image kHistory{"history", Lifetime::kPingPong, Format::rgb10_a2, SizeRule::kOutput};
constexpr Image kState{"state", Lifetime::kPingPong, Format::rg8, SizeRule::kRender, 1};
constexpr Image kGuide{"guide", Lifetime::kScratch, Format::rgba16f, SizeRule::kRender, kState.border};
constexpr Image kExposure{"knee", Lifetime::kPingPong, Format::rgba32f, SizeRule::kFixed};

#include "techniques/fast/interface.h"

namespace {

static_assert(kState.border == kBorder);

constexpr Pass kPasses[] = {
    {.name = "exposure",
     .stage = VNR_STAGE_FRAGMENT,
     .condition = when<&Variant::exposure_image>,
     .vertex_shader = &shaders::kFastExposureVertex,
     .shader = &shaders::kFastExposureFragment,
     .bindings = kExposureBindings},
    {.name = "guide",
     .stage = VNR_STAGE_FRAGMENT,
     .vertex_shader = &shaders::kFastGuideVertex,
     .shader = &shaders::kFastGuideFragment,
     .bindings = kGuideBindings},
    {.name = "resolve",
     .stage = VNR_STAGE_FRAGMENT,
     .vertex_shader = &shaders::kFastResolveVertex,
     .shader = &shaders::kFastResolveFragment,
     .bindings = kResolveBindings},
    {.name = "exposure",
     .stage = VNR_STAGE_COMPUTE,
     .condition = when<&Variant::exposure_image>,
     .shader = &shaders::kFastExposureCompute,
     .bindings = kExposureBindings},
    {.name = "guide and resolve",
     .stage = VNR_STAGE_COMPUTE,
     .shader = &shaders::kFastFusedCompute,
     .bindings = kFusedBindings,
     .group_size = {kTileWidth, kTileHeight}},
};

using WeightRow = std::array<float, sizeof(Weights) / sizeof(float)>;

// A frame's weights are the first row, plus each other row times its condition.
struct WeightTable {
    int format_version;
    WeightRow base, per_octave_of_ratio, tone_mapped, without_object_motion, with_reactive_mask, youth;
};

constexpr WeightTable kWeightTable{
#include "techniques/fast/weights.inc"
};
static_assert(kWeightTable.format_version == 1);

// Frames after a reset at which youth has halved.
constexpr float kYouthFrames = 4.0F;

Weights weights_for(const Frame& frame, vec2 ratio) {
    const float octaves_above_double = 0.5F * std::log2(ratio.x * ratio.y) - 1.0F;
    WeightRow sum = kWeightTable.base;
    const auto add = [&sum](const WeightRow& row, float condition) {
        for (size_t i = 0; i < sum.size(); ++i) {
            sum[i] += row[i] * condition;
        }
    };
    add(kWeightTable.per_octave_of_ratio, octaves_above_double);
    add(kWeightTable.tone_mapped, frame.variant.tone_mapped ? 1.0F : 0.0F);
    add(kWeightTable.without_object_motion, frame.variant.motion_image ? 0.0F : 1.0F);
    add(kWeightTable.with_reactive_mask, frame.variant.reactive_mask ? 1.0F : 0.0F);
    add(kWeightTable.youth, kYouthFrames / (kYouthFrames + static_cast<float>(frame.frames_since_reset)));
    return std::bit_cast<Weights>(sum);
}

// From a span to its rectangle's uv. `inset` is how many texels inside the edge the span begins.
Transform span_to_uv(vnr_size size, float inset) {
    const vec2 start = splat(inset) / to_vec2(size);
    // A rectangle one texel wide has nothing to span, but the transform must have an inverse.
    const auto length = [](float from) { return std::max(1.0F - 2.0F * from, 1.0F / 1024.0F); };
    return {{length(start.x), length(start.y)}, start};
}

// History holds no NaN, and an edge pixel must find itself exactly: this only covers the rounding of coordinates.
constexpr float kHistoryInset = 0.5F + 1.0F / 1024.0F;

// Render pixels, towards the block's corner: beyond the block, and between texels so that the fetch averages four.
constexpr vec2 kFarOffset{3.5F, 1.75F};
// Display pixels beyond the outer centres. Edge samples of a still picture lie up to half a pixel there.
constexpr float kOnScreenMargin = 1.5F;

// Render pixels. At 2x a jitter of a quarter puts pixels midway between two samples; rounding must not choose.
constexpr float kTieBreak = 0.0023F;

Constants plan_guide(const Frame& frame, const Transform& span, const Transform& place) {
    const vec2 render_size = to_vec2(frame.render_size);
    const vec2 spans_per_sample = splat(1.0F) / (render_size * span.scale);
    const vec2 pixels_per_place = to_vec2(frame.display_size) * place.scale;
    const auto span_to = [&](const Image& image) { return span.then(Transform::of(frame.region(image))).packed(); };

    // The block lies on the side where the jitter left more of the pixel without a sample.
    const vec2 side{frame.jitter.x > 0.0F ? 1.0F : -1.0F, frame.jitter.y > 0.0F ? 1.0F : -1.0F};
    const vec2 state_image_size = to_vec2(frame.region(kState).image_size);
    const Transform uv_to_state{to_vec2(frame.previous_render_size) / state_image_size,
                                splat(kBorder) / state_image_size};
    const Reprojection rows = reprojection_within(frame.reprojection, place);
    const float knee = knee_of(frame.exposure_scale);

    return {
        .texel_to_span = Transform::to_uv(render_size, splat(0.5F - kBorder)).then(span.inverse()).packed(),
        .span_to_place =
            span.then({splat(1.0F), splat(0.0F) - frame.jitter / render_size}).then(place.inverse()).packed(),
        .span_to_color = span_to(kHostColor),
        .span_to_depth = span_to(kHostDepth),
        .span_to_motion = span_to(kHostMotion),
        .span_to_reactive = span_to(kHostReactive),
        .place_to_history = place.then(Transform::of(frame.region(kHistory))).packed(),
        .place_to_state = place.then(uv_to_state).packed(),
        .motion_decoding = join(frame.motion_scale, frame.motion_bias),
        .row_x = rows.row_x,
        .row_y = rows.row_y,
        .row_w = rows.row_w,
        .block_offset = side * splat(0.5F) * spans_per_sample,
        .half_sample = splat(0.5F) * spans_per_sample,
        .far_offset = side * kFarOffset / (render_size * place.scale),
        .pixels_per_place = pixels_per_place,
        .places_per_pixel = splat(1.0F) / pixels_per_place,
        .on_screen_margin = frame.reset ? splat(-1.0F) : splat(kOnScreenMargin) / pixels_per_place,
        .state_size = to_ivec2(frame.region(kState).size),
        .motion_sentinel = frame.motion_sentinel,
        .exposure_scale = frame.exposure_scale,
        .knee = knee,
        .brightening = brightening_of(knee / frame.pre_exposure,
                                      knee_of(frame.previous_exposure_scale) / frame.previous_pre_exposure),
        .pre_exposure = frame.pre_exposure,
        .reset = frame.reset ? 1 : 0,
    };
}

void plan_frame(const Frame& frame, Plan& plan) {
    const vec2 render_size = to_vec2(frame.render_size);
    const vec2 display_size = to_vec2(frame.display_size);
    const Transform span = span_to_uv(frame.render_size, kFetchInset);
    const Transform place = span_to_uv(frame.display_size, kHistoryInset);
    const Transform pixel_to_uv = Transform::to_uv(display_size, splat(0.5F));

    Constants constants = plan_guide(frame, span, place);
    constants.pixels_per_sample = display_size / render_size;
    constants.weights = weights_for(frame, constants.pixels_per_sample);
    constants.pixel_to_sample = pixel_to_uv.then({render_size, frame.jitter + splat(kTieBreak - 0.5F)}).packed();
    constants.pixel_to_place = pixel_to_uv.then(place.inverse()).packed();
    constants.sample_to_guide =
        Transform::to_uv(to_vec2(frame.region(kGuide).image_size), splat(0.5F + kBorder)).packed();
    constants.sample_to_span = Transform::to_uv(render_size, splat(0.5F)).then(span.inverse()).packed();
    constants.display_size = to_ivec2(frame.display_size);
    constants.output_offset = to_ivec2(frame.region(kHostOutput).offset);
    constants.history_offset = to_ivec2(frame.history_offset);
    plan.set_constants(constants);
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = {.id = "vernier.fast",
             .name = "Vernier Fast",
             .temporal = true,
             .has_quality_modes = true,
             .reactive_mask = VNR_REACTIVE_COVERAGE},
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
    .mip_bias = -1.0F,
};

}  // namespace vernier::fast
