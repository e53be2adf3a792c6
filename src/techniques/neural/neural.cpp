// The temporal upscaler for large GPUs: a small recurrent convolutional network decides how each pixel is filtered.
#include "shaders/neural_boost.h"
#include "shaders/neural_context_fp16.h"
#include "shaders/neural_context_fp32.h"
#include "shaders/neural_context_int8.h"
#include "shaders/neural_prepare_fp16.h"
#include "shaders/neural_prepare_fp32.h"
#include "shaders/neural_prepare_int8.h"
#include "shaders/neural_resolve_fp16.h"
#include "shaders/neural_resolve_fp32.h"
#include "shaders/neural_resolve_int8.h"
#include "techniques/common/buffers.h"
#include "techniques/common/transform.hpp"
#include "techniques/debug_views/debug_views.hpp"
#include "techniques/neural/weights.hpp"
#include "techniques/temporal/family.hpp"

#ifdef VNR_NEURAL_MATRICES
#include "shaders/neural_arrange.h"
#include "shaders/neural_context_matrices.h"
#include "shaders/neural_prepare_matrices.h"
#include "shaders/neural_resolve_matrices.h"
#endif

namespace vernier::neural {
namespace {

using namespace temporal;

#include "techniques/neural/network.h"
#include "techniques/neural/tiles.h"

// Youth ends after one and a half cycles of jitter: this many frames times the ratio squared.
constexpr float kYouthfulFrames = 12.0F;
// Texels. As for history, this only covers the rounding of coordinates.
constexpr float kStateInset = 0.5F + 1.0F / 1024.0F;

constexpr Image of_cells(const char* name, Lifetime lifetime, Format format) {
    return {.name = name, .lifetime = lifetime, .format = format, .size = SizeRule::kCells, .halvings = 1};
}

constexpr Image of_blocks(const char* name, uint32_t words) {
    return {.name = name, .size = SizeRule::kCells, .halvings = 2, .texel_bytes = words * kWordBytes};
}

// Only the last pass writes what lasts, and it reads none of it, so one copy is enough.
constexpr Image kOnlyHistory{"history", Lifetime::kLasting, Format::rgb10_a2, SizeRule::kOutput};
constexpr Image kConfidence{"confidence", Lifetime::kLasting, Format::r8, SizeRule::kCells};
constexpr Image kState = of_cells("state", Lifetime::kLasting, Format::rgba8);
constexpr Image kSecondState = of_cells("second state", Lifetime::kLasting, Format::rgba8);
constexpr Image kLevel = of_cells("level", Lifetime::kPingPong, Format::r8);

constexpr Image kBoost{"boost", Lifetime::kScratch, Format::rgb10_a2, SizeRule::kOutput};
constexpr Image kWarped{"warped history", Lifetime::kScratch, Format::rgb10_a2, SizeRule::kOutput};
constexpr Image kOther{"far surface and confidence", Lifetime::kScratch, Format::rgba8, SizeRule::kOutput};
constexpr Image kWarpedAlpha{.name = "warped alpha",
                             .format = Format::r16f,
                             .size = SizeRule::kOutput,
                             .condition = when<&Variant::upscale_alpha>};
// That of the cells, and after it the pooled detail of the blocks.
constexpr Image kDetail = of_blocks("detail", kBlockCells* kStoredDetailWords + kStoredPooledWords);
constexpr Image kContext = of_blocks("context", kStoredContextWords);
constexpr Image kFragments{
    .name = "fragments", .size = SizeRule::kFixed, .fixed_size = {1, 1}, .texel_bytes = kFragmentWords * kWordBytes};

#include "techniques/neural/interface.h"

// What a pass is in every form.
struct Step {
    const char* name;
    uint32_t threads;
    uint32_t shared_bytes;
    const Image* grid;  // a work group covers `tile` of this; without one, `tile` counts the groups
    vnr_size tile;

    [[nodiscard]] vnr_size groups(const Frame& frame) const {
        return grid == nullptr ? tile : tile_count(frame.region(*grid).size, tile);
    }

    [[nodiscard]] constexpr Pass pass(Condition form, const Shader& shader, std::span<const Binding> bindings) const {
        Pass pass = dispatch(name, form, shader, bindings, {threads, 1});
        pass.shared_bytes = shared_bytes;
        return pass;
    }
};

constexpr Step kArrangeStep{"arrange", kArrangeThreads, 0, nullptr, {kArrangeGroups, 1}};
constexpr Step kBoostStep{"boost", kBoostThreads, kBoostBytes, &kBoost, {kBoostColumns, kBoostRows}};
constexpr Step kPrepareStep{"prepare", kPrepareThreads, kPrepareBytes, &kState, {kColumns, kPrepareRows}};
constexpr Step kContextStep{"context", kContextThreads, kContextBytes, &kContext, {kColumns, kContextRows}};
constexpr Step kResolveStep{"resolve", kResolveThreads, kResolveBytes, &kState, {kColumns, kResolveRows}};

constexpr bool in_fp32(const Variant& variant) { return !variant.native_half; }
constexpr bool in_fp16(const Variant& variant) { return variant.native_half && !variant.matrices && !variant.int8; }

constexpr Pass showing(Pass output, std::span<const Binding> bindings) {
    output.bindings = bindings;
    return output;
}

#define NEURAL_PASSES(form, Form, weights)                                                    \
    kPrepareStep.pass(form, shaders::kNeuralPrepare##Form, kPrepareBindings<kPast, weights>), \
        kContextStep.pass(form, shaders::kNeuralContext##Form, kContextBindings<weights>),    \
        kResolveStep.pass(form, shaders::kNeuralResolve##Form, kResolveBindings<kPast, weights>)

template <const Image& kPast>
constexpr std::array kPasses{
    kExposureDispatch,
    kBoostStep.pass(nullptr, shaders::kNeuralBoost, kBoostBindings<kPast>),
    NEURAL_PASSES(in_fp32, Fp32, kWeights),
    NEURAL_PASSES(in_fp16, Fp16, kWeights),
    NEURAL_PASSES(when<&Variant::int8>, Int8, kWeights),
#ifdef VNR_NEURAL_MATRICES
    kArrangeStep.pass(when<&Variant::matrices>, shaders::kNeuralArrange, kArrangeBindings),
    NEURAL_PASSES(when<&Variant::matrices>, Matrices, kFragments),
#endif
    showing(kOutputDispatch, kOutputBindings<kPast>),
};

// A network is not symmetric, so it takes the rows in one order, whichever way the host stores them.
Geometry plan_top_down(Frame frame) {
    if (!frame.bottom_up) {
        return plan_geometry(frame, kState);
    }
    constexpr Transform kFlip{{1.0F, -1.0F}, {0.0F, 1.0F}};  // of a uv, a span or a place
    for (vec2* vector : {&frame.jitter, &frame.motion_scale, &frame.motion_bias}) {
        vector->y = -vector->y;
    }
    frame.reprojection = reprojection_within(frame.reprojection, kFlip);
    Geometry geometry = plan_geometry(frame, kState);
    for (vec4* to_image : {&geometry.span_to_color, &geometry.span_to_depth, &geometry.span_to_motion,
                           &geometry.span_to_reactive, &geometry.place_to_history}) {
        *to_image = kFlip.then({{to_image->x, to_image->y}, {to_image->z, to_image->w}}).packed();
    }
    return geometry;
}

Grid plan_grid(const Frame& frame) {
    const Region cells = frame.region(kState);
    const vec2 ratio = to_vec2(frame.display_size) / to_vec2(frame.render_size);
    const auto age = static_cast<float>(frame.frames_since_reset);
    return {
        .kernel_shape = kernel_shape(frame.weights),
        .cells = to_ivec2(cells.size),
        .blocks = to_ivec2(frame.region(kContext).size),
        .last_cell = to_vec2(cells.size) - splat(kStateInset),
        .cell_to_uv = splat(1.0F) / to_vec2(cells.image_size),
        .last_pixel = to_vec2(frame.display_size) - splat(kStateInset),
        .pixel_to_uv = splat(1.0F) / to_vec2(frame.region(kConfidence).image_size),
        .octaves = std::min(octaves_above_double(ratio), 1.0F),
        .youth = std::max(1.0F - age / (kYouthfulFrames * ratio.x * ratio.y), 0.0F),
        .object_motion = frame.variant.motion_image && !frame.motion_lacks_objects ? 1.0F : 0.0F,
        .first_pooled = static_cast<int>(cells.size.width * cells.size.height) * kStoredDetailWords,
        .first_row = frame.bottom_up ? to_ivec2(frame.display_size).y - 1 : 0,
        .row_step = frame.bottom_up ? -1 : 1,
    };
}

void plan_frame(const Frame& frame, Plan& plan) {
    plan.set_constants(Constants{plan_geometry(frame, kState), plan_top_down(frame), plan_grid(frame)});
    for (const Pass& pass : plan.technique().passes) {
        for (const Step* step : {&kArrangeStep, &kBoostStep, &kPrepareStep, &kContextStep, &kResolveStep}) {
            if (std::string_view(pass.name) == step->name) {
                plan.set_group_count(pass, step->groups(frame));
            }
        }
    }
}

constexpr vnr_upscaler kInfo = [] {
    vnr_upscaler info = member_info("vernier.neural", "Vernier Neural");
    info.compute_only = true;
    info.takes_weights = true;
    return info;
}();

template <const Image& kPast>
constexpr Technique kUpscaler{
    .info = kInfo,
    .passes = kPasses<kPast>,
    .constant_bytes = sizeof(Constants),
    .plan = plan_frame,
    .mip_bias = -1.0F,
    .network = &kNetwork,
};

#ifdef VNR_DEBUG_VIEWS
// The views compare two frames' history, so they need both. The resolve itself paints its rejection.
constexpr Technique kWithViews = [] {
    Technique technique = debug_views::kWithViews<kUpscaler<kHistory>, debug_views::kNoPasses>;
    technique.debug_views |= 1U << VNR_DEBUG_VIEW_REJECTION;
    return technique;
}();
#endif

}  // namespace

extern constexpr Technique kTechnique = [] {
    Technique technique = kUpscaler<kOnlyHistory>;
#ifdef VNR_DEBUG_VIEWS
    technique.with_debug_views = &kWithViews;
    technique.debug_views = kWithViews.debug_views;
#endif
    return technique;
}();

}  // namespace vernier::neural
