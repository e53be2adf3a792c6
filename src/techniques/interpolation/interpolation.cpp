// Generates a frame at any moment between two real ones. docs/frame-generation.md describes the passes.
#include <algorithm>

#include "core/plan.hpp"
#include "shaders/interpolation_choose.h"
#include "shaders/interpolation_compose.h"
#include "shaders/interpolation_cut_check.h"
#include "shaders/interpolation_flow.h"
#include "shaders/interpolation_lean_compose.h"
#include "shaders/interpolation_scatter.h"
#include "shaders/interpolation_shrink.h"
#include "shaders/interpolation_surfaces.h"
#include "shaders/interpolation_thumbnail.h"
#include "shaders/interpolation_ui_check.h"
#include "techniques/common/shared.h"

namespace vernier::interpolation {
namespace {

constexpr Image reduced(const char* name, Lifetime lifetime, Format format, uint32_t halvings) {
    return {.name = name, .lifetime = lifetime, .format = format, .size = SizeRule::kReduced, .halvings = halvings};
}

// What each holds is told where it is written.
constexpr Image kSurfaces = reduced("surfaces", Lifetime::kPingPong, Format::rgba16f, 1);
constexpr Image kMotionRanges = reduced("motion ranges", Lifetime::kPingPong, Format::rgba16f, 5);
constexpr Image kPaths = reduced("paths", Lifetime::kScratch, Format::rgba16f, 1);
constexpr Image kFlowPaths = reduced("flow paths", Lifetime::kScratch, Format::rgba16f, 2);
constexpr Image kUiVerdict{"ui verdict", Lifetime::kScratch, Format::rgba8, SizeRule::kFixed};
constexpr Image kVerdict{"verdict", Lifetime::kKept, Format::rgba32f, SizeRule::kFixed};
constexpr Image kThumbnails[] = {reduced("thumbnail 1/2", Lifetime::kPingPong, Format::rgba8, 1),
                                 reduced("thumbnail 1/4", Lifetime::kPingPong, Format::rgba8, 2),
                                 reduced("thumbnail 1/8", Lifetime::kPingPong, Format::rgba8, 3),
                                 reduced("thumbnail 1/16", Lifetime::kPingPong, Format::rgba8, 4),
                                 reduced("thumbnail 1/32", Lifetime::kPingPong, Format::rgba8, 5)};
// A texel for each 4x4 of the level's thumbnail.
constexpr Image kFlows[] = {reduced("flow 1/8", Lifetime::kPingPong, Format::rg16f, 3),
                            reduced("flow 1/16", Lifetime::kScratch, Format::rg16f, 4),
                            reduced("flow 1/32", Lifetime::kScratch, Format::rg16f, 5),
                            reduced("flow 1/64", Lifetime::kScratch, Format::rg16f, 6),
                            reduced("flow 1/128", Lifetime::kScratch, Format::rg16f, 7)};

#include "techniques/interpolation/interface.h"

template <bool Variant::*flag>
constexpr bool in_analysis(const Variant& variant) {
    return variant.*flag && !variant.same_frames;
}

constexpr bool is_lean(const Variant& variant) { return !variant.follows_flow && !variant.ui_found; }

constexpr Pass dispatch(const char* name, Condition condition, const Shader& shader, std::span<const Binding> bindings,
                        vnr_size group_size = {kGroupWidth, kGroupHeight}) {
    return {.name = name,
            .stage = VNR_STAGE_COMPUTE,
            .condition = condition,
            .shader = &shader,
            .bindings = bindings,
            .group_size = group_size};
}

constexpr Condition kInFlowAnalysis = in_analysis<&Variant::follows_flow>;

template <size_t kLevel>
constexpr Pass kShrink = dispatch(kThumbnails[kLevel].name, kInFlowAnalysis, shaders::kInterpolationShrink,
                                  kShrinkBindings<kLevel>);

template <size_t kLevel>
constexpr Pass kFlow = dispatch(kFlows[kLevel].name, kInFlowAnalysis, shaders::kInterpolationFlow,
                                kFlowBindings<kLevel>);

constexpr std::array kPasses{
    dispatch("ui check", in_analysis<&Variant::ui_found>, shaders::kInterpolationUiCheck, kUiCheckBindings),
    dispatch("surfaces", in_analysis<&Variant::follows_vectors>, shaders::kInterpolationSurfaces, kSurfacesBindings,
             {kSourceTileSide, kSurfacesGroupHeight}),
    dispatch(kThumbnails[0].name, kInFlowAnalysis, shaders::kInterpolationThumbnail, kThumbnailBindings),
    kShrink<1>,
    kShrink<2>,
    kShrink<3>,
    kShrink<4>,
    kFlow<4>,
    kFlow<3>,
    kFlow<2>,
    kFlow<1>,
    kFlow<0>,
    dispatch("cut check", unless<&Variant::same_frames>, shaders::kInterpolationCutCheck, kCutCheckBindings),
    dispatch("scatter", when<&Variant::follows_vectors>, shaders::kInterpolationScatter, kScatterBindings),
    dispatch("choose", when<&Variant::follows_flow>, shaders::kInterpolationChoose, kChooseBindings),
    dispatch("compose", is_lean, shaders::kInterpolationLeanCompose, kComposeBindings),
    dispatch(
        "compose", [](const Variant& variant) { return !is_lean(variant); }, shaders::kInterpolationCompose,
        kComposeBindings),
};

constexpr const Pass& pass_of(const Shader& shader) { return *std::ranges::find(kPasses, &shader, &Pass::shader); }

Place place_of(const Frame& frame, const Image& image) {
    const Region region = frame.region(image);
    const vec4 transform = region.uv_transform();
    const ivec2 offset = to_ivec2(region.offset);
    return {.transform = join(vec2{transform.x, transform.y} / to_vec2(frame.display_size), {transform.z, transform.w}),
            .bounds = region.uv_bounds(),
            .offset = {offset.x, offset.y, 0, 0}};
}

constexpr Rows rows_of(const Reprojection& rows) { return {rows.row_x, rows.row_y, rows.row_w}; }

void plan_frame(const Frame& frame, Plan& plan) {
    const vec2 display = to_vec2(frame.display_size);
    const Variant& variant = frame.variant;
    plan.set_constants(Constants{
        .color = place_of(frame, kHostColor),
        .previous_color = place_of(frame, kHostPreviousColor),
        .ui = place_of(frame, kHostUi),
        .previous_ui = place_of(frame, kHostPreviousUi),
        .depth = place_of(frame, kHostDepth),
        .motion = place_of(frame, kHostMotion),
        .backward = rows_of(frame.reprojection),
        .forward = rows_of(frame.forward_reprojection),
        .motion_decoding = join(frame.motion_scale, frame.motion_bias),
        .display = display,
        .uv_per_pixel = splat(1.0F) / display,
        .jitter = frame.jitter * display / to_vec2(frame.render_size),
        .previous_jitter = frame.previous_jitter * display / to_vec2(frame.previous_render_size),
        .output_offset = to_ivec2(frame.region(kHostOutput).offset),
        .coarsest_flow_size = to_ivec2(frame.region(kFlows[4]).size),
        .moment = frame.moment,
        .motion_sentinel = frame.motion_sentinel,
        .exposure_scale = frame.exposure_scale,
        .previous_gain = frame.pre_exposure / frame.previous_pre_exposure,
        .is_reset = frame.reset ? 1 : 0,
        .follows_vectors = variant.follows_vectors ? 1 : 0,
        .follows_flow = variant.follows_flow ? 1 : 0,
        .composes_ui = variant.ui_image ? 1 : 0,
        .finds_ui = variant.ui_found ? 1 : 0,
    });
    plan.set_group_count(pass_of(shaders::kInterpolationSurfaces), frame.region(kMotionRanges).size);
    const Pass* flow_pass = &pass_of(shaders::kInterpolationFlow);  // the coarsest, which the others follow
    for (size_t level = std::size(kFlows); level-- > 0; ++flow_pass) {
        plan.set_group_count(*flow_pass,
                             tile_count(frame.region(kFlows[level]).size, {kFlowGroupSide, kFlowGroupSide}));
    }
    plan.set_group_count(pass_of(shaders::kInterpolationScatter),
                         tile_count(frame.region(kPaths).size, {kTargetTileSide, kTargetTileSide}));
    plan.set_group_count(
        pass_of(is_lean(variant) ? shaders::kInterpolationLeanCompose : shaders::kInterpolationCompose),
        tile_count(frame.display_size, {kComposedSide, kComposedSide}));
}

}  // namespace

extern constexpr Technique kTechnique{
    .info = {.id = "vernier.interpolation", .name = "Interpolation"},
    .passes = kPasses,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
    .product = Product::kMoment,
    .ui_verdict = &kUiVerdict,
};

}  // namespace vernier::interpolation
