#include "core/variants.hpp"

#include <algorithm>
#include <tuple>

#include "core/error.hpp"
#include "core/geometry.hpp"

namespace vernier {
namespace {

vnr_result check_enums(const vnr_options& options) {
    VNR_TRY(check_enum(options.stage, VNR_STAGE_COMPUTE, "options.stage"));
    VNR_TRY(check_enum(options.motion, VNR_MOTION_OBJECTS, "options.motion"));
    VNR_TRY(check_enum(options.alpha, VNR_ALPHA_UNTOUCHED, "options.alpha"));
    VNR_TRY(check_enum(options.precision, VNR_PRECISION_FP16, "options.precision"));
    VNR_TRY(check_enum(options.fetch, VNR_FETCH_PLAIN, "options.fetch"));
    VNR_TRY(check_enum(options.passes, VNR_PASSES_TWO, "options.passes"));
    VNR_TRY(check_enum(options.still_camera, VNR_STILL_CAMERA_NEVER, "options.still_camera"));
    return check_enum(options.output, VNR_OUTPUT_OFF_SCREEN, "options.output");
}

// Only what would change the picture is refused.
vnr_result check_abilities(const vnr_options& options, const vnr_upscaler& upscaler) {
    if (options.alpha == VNR_ALPHA_UPSCALED && !upscaler.upscales_alpha) {
        return fail(VNR_ERROR_UNSUPPORTED, "options.alpha asks for upscaled alpha, which %s does not give.",
                    upscaler.id);
    }
    if (options.alpha == VNR_ALPHA_UNTOUCHED && !upscaler.keeps_alpha) {
        return fail(VNR_ERROR_UNSUPPORTED, "options.alpha asks for untouched alpha, which %s does not give.",
                    upscaler.id);
    }
    if (options.sharpen && !upscaler.can_sharpen) {
        return fail(VNR_ERROR_UNSUPPORTED, "options.sharpen is set, but %s cannot sharpen.", upscaler.id);
    }
    return VNR_OK;
}

// A context that does not upscale may be given an upscaler's descriptor.
vnr_options options_for(Product product, const vnr_options& options) {
    if (product == Product::kMoment) {
        return {.stage = VNR_STAGE_COMPUTE, .motion = options.motion, .exposure_image = options.exposure_image};
    }
    return product == Product::kPicture
               ? options
               : vnr_options{.stage = options.stage,
                             .exposure_image = options.exposure_image && product == Product::kMask};
}

// A draw has one colour mask for all its targets, so keeping the output's alpha would drop that of an RGBA8 state too.
bool single_pass_would_lose_alpha(const Technique& technique, Variant variant) {
    variant.single_pass = true;
    const auto is_rgba8_target = [&](const Binding& binding) {
        return binding.writes() && binding.applies_in(variant) && binding.image->format == Format::rgba8;
    };
    return variant.keep_alpha && std::ranges::any_of(technique.passes, [&](const Pass& pass) {
               return pass.stage == VNR_STAGE_FRAGMENT && pass.runs_in(variant) && pass.writes(kHostOutput, variant) &&
                      std::ranges::any_of(pass.bindings, is_rgba8_target);
           });
}

}  // namespace

// What the technique has no use for is dropped, so that a host can change upscaler and nothing else.
vnr_result Choice::init(const vnr_options& options, const vnr_conventions& conventions, const Technique& technique,
                        const Platform& platform) {
    VNR_TRY(check_reserved(options, "options"));
    VNR_TRY(check_enums(options));
    vnr_options used = options_for(technique.product, options);
    const vnr_upscaler& upscaler = technique.info;
    used.stage = upscaler.compute_only ? VNR_STAGE_COMPUTE : used.stage;
    VNR_TRY(check_abilities(used, upscaler));
    if (std::ranges::count(technique.passes, used.stage, &Pass::stage) == 0) {
        return fail(VNR_ERROR_UNSUPPORTED, "options.stage asks for passes that %s does not have.", upscaler.id);
    }
    if (platform.rotation != Rotation{} && !upscaler.can_rotate) {
        return fail(VNR_ERROR_UNSUPPORTED, "pre_transform asks for a rotated output, which %s does not give.",
                    upscaler.id);
    }

    const Forms& forms = technique.forms;
    const bool tone_mapped = conventions.color == VNR_COLOR_TONE_MAPPED;
    const bool has_single_pass = forms.single_pass_below > 0.0F;
    options_ = options;
    has_full_size_form_ = forms.full_size_below > 0.0F;
    base_ = {
        .stage = used.stage,
        .tone_mapped = tone_mapped,
        .reversed_depth = conventions.depth == VNR_DEPTH_REVERSED || conventions.depth == VNR_DEPTH_REVERSED_INFINITE,
        .camera_motion = used.motion != VNR_MOTION_IMAGE,
        .motion_image = used.motion != VNR_MOTION_CAMERA,
        .reactive_mask = used.reactive_mask && upscaler.reactive_mask != VNR_REACTIVE_NONE,
        .exposure_image = used.exposure_image && !tone_mapped,
        .upscale_alpha = used.alpha == VNR_ALPHA_UPSCALED,
        .keep_alpha = used.alpha == VNR_ALPHA_UNTOUCHED,
        .quarter_turn = platform.rotation.quarter,
        .half_turn = platform.rotation.half,
        .half_precision = used.precision == VNR_PRECISION_FP16,
        .native_half = used.precision == VNR_PRECISION_FP16 && platform.float16,
        .plain_fetch = used.fetch == VNR_FETCH_PLAIN || platform.no_gathers,
        .single_pass = has_single_pass && used.passes == VNR_PASSES_ONE,
        .off_screen = upscaler.works_in_place && (used.output == VNR_OUTPUT_OFF_SCREEN || platform.lone_output),
    };
    single_pass_is_off_screen_ = has_single_pass && single_pass_would_lose_alpha(technique, base_);
    base_.off_screen |= platform.hooked && technique.network != nullptr;
    base_.off_screen |= base_.single_pass && single_pass_is_off_screen_;
    heeded_ = {
        .still_camera = forms.still_camera && !base_.motion_image && used.still_camera == VNR_STILL_CAMERA_DETECTED,
        .near_native = has_single_pass && used.passes == VNR_PASSES_AUTO && !platform.equal_targets,
        .in_place = upscaler.works_in_place,
        .sharpened = used.sharpen,
        .no_exposure = upscaler.meters_exposure && !tone_mapped && !used.exposure_image,
    };
    return VNR_OK;
}

void Choice::set_interpolation(vnr_interpolation interpolation, vnr_ui ui) {
    base_.follows_vectors = interpolation != VNR_INTERPOLATION_COLOR;
    base_.follows_flow = interpolation != VNR_INTERPOLATION_VECTORS;
    base_.ui_image = ui == VNR_UI_IMAGE;
    base_.ui_found = ui == VNR_UI_FOUND;
}

void Choice::set_inference(vnr_inference form) {
    base_.half_precision = base_.native_half = form != VNR_INFERENCE_FP32;
    base_.matrices = form == VNR_INFERENCE_MATRICES;
    base_.int8 = form == VNR_INFERENCE_INT8;
}

Variant Choice::variant(const Circumstances& circumstances) const {
    Variant variant = base_;
    variant.still_camera = heeded_.still_camera && circumstances.still_camera;
    variant.single_pass |= heeded_.near_native && circumstances.near_native;
    variant.full_size = has_full_size_form_ && circumstances.near_native;
    variant.off_screen |= heeded_.in_place && circumstances.in_place;
    variant.off_screen |= variant.single_pass && single_pass_is_off_screen_;
    variant.sharpen = heeded_.sharpened && circumstances.sharpened;
    variant.metered_exposure = heeded_.no_exposure && circumstances.no_exposure;
    return variant;
}

bool same(const vnr_options& a, const vnr_options& b) {
    const auto fields = [](const vnr_options& all) {
        return std::tie(all.stage, all.motion, all.alpha, all.precision, all.fetch, all.passes, all.still_camera,
                        all.output, all.reactive_mask, all.exposure_image, all.sharpen);
    };
    return fields(a) == fields(b);
}

bool is_near_native(const Technique& technique, vnr_size render_size, vnr_size display_size) {
    const vec2 ratio = to_vec2(display_size) / to_vec2(render_size);
    return std::max(ratio.x, ratio.y) < std::max(technique.forms.single_pass_below, technique.forms.full_size_below);
}

bool has_near_native_form(const Technique& technique, vnr_size render_size, vnr_size display_size) {
    return technique.forms.full_size_below > 0.0F || is_near_native(technique, render_size, display_size);
}

bool has_image(const Technique& technique, const Variant& variant, const Image& image) {
    if (image.lifetime == Lifetime::kHost || image.lifetime == Lifetime::kConstant) {
        return holds(image.condition, variant);
    }
    Variant whole = variant;
    whole.same_frames = false;
    return std::any_of(technique.passes.begin(), technique.passes.end(),
                       [&](const Pass& pass) { return pass.runs_in(whole) && pass.writes(image, whole); });
}

vnr_form form_of(const Variant& variant, const Inference& inference) {
    return {.still_camera = variant.still_camera,
            .single_pass = variant.single_pass,
            .off_screen = variant.off_screen,
            .sharpened = variant.sharpen,
            .metered_exposure = variant.metered_exposure,
            .inference = inference.form};
}

}  // namespace vernier
