// The library's decisions, for the tests of the package's core. The structs match those of Tests/Core/Library.cs.
#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <string>

#include "vernier/auto.h"
#include "vernier/dynamic_resolution.h"
#include "vernier/pass_list.h"
#include "vernier/vernier.hpp"

namespace vernier::tests {

struct PlanOptions {
    bool tone_mapped, reversed_depth, motion_image, reactive_mask, upscale_alpha, half_precision, never_still,
        off_screen;
    vnr_passes passes;
};

// Projections are OpenGL's, and motion is URP's.
struct PlanFrame {
    PlanOptions options;
    vnr_size render_size, display_size;
    vnr_vec2 jitter;
    float exposure, pre_exposure, sharpness;
    std::array<float, 16> view, projection;
    bool reset;
};

struct PickedUpscaler {
    const char *id, *gpu_class;
    vnr_precision precision;
    vnr_passes passes;
    float milliseconds;
    int fits;
};

namespace {

vnr_options planned_options(const PlanOptions& options, bool sharpen) {
    return {.motion = options.motion_image ? VNR_MOTION_IMAGE : VNR_MOTION_CAMERA,
            .alpha = options.upscale_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE,
            .precision = options.half_precision ? VNR_PRECISION_FP16 : VNR_PRECISION_FP32,
            .passes = options.passes,
            .still_camera = options.never_still ? VNR_STILL_CAMERA_NEVER : VNR_STILL_CAMERA_DETECTED,
            .output = options.off_screen ? VNR_OUTPUT_OFF_SCREEN : VNR_OUTPUT_FINAL_BLIT,
            .reactive_mask = options.reactive_mask,
            .sharpen = sharpen};
}

vnr_conventions planned_conventions(const PlanOptions& options) {
    return {.color = options.tone_mapped ? VNR_COLOR_TONE_MAPPED : VNR_COLOR_HDR,
            .depth = options.reversed_depth ? VNR_DEPTH_REVERSED : VNR_DEPTH_STANDARD,
            .motion_units = VNR_MOTION_IN_UV,
            .motion_scale = {-1, -1}};
}

bool can_sharpen(const char* id) { return id != nullptr && vnr_upscaler_find(id)->can_sharpen; }

// A line "pass|NAME|WIDTH|HEIGHT" for each, then "in" or "out" and "|NAME|NUMBER|IMAGE|FORMAT|WIDTH|HEIGHT" for each
// of its images.
std::string describe_passes(const vnr_pass_list& list, const vnr_list_resources& resources) {
    const auto size_of = [](vnr_size size) {
        return std::to_string(size.width) + '|' + std::to_string(size.height) + '\n';
    };
    const auto image_at = [&](const char* name, uint32_t number) {
        const vnr_list_image& image = resources.images[number];
        return std::string(name) + '|' + std::to_string(number) + '|' + image.name + '|' +
               std::to_string(image.format) + '|' + size_of(image.size);
    };
    std::string text;
    for (const vnr_pass& pass : std::span(list.passes, list.pass_count)) {
        const vnr_list_pipeline& pipeline = resources.pipelines[pass.pipeline];
        text += "pass|" + std::string(pipeline.name) + '|' + size_of(pass.viewport_size);
        for (uint32_t i = 0; i < pipeline.input_count; ++i)
            text += "in|" + image_at(pipeline.inputs[i].name, pass.inputs[i]);
        for (uint32_t i = 0; i < pipeline.target_count; ++i) {
            text += "out|" + image_at(pipeline.targets[i].name, pass.targets[i]);
        }
    }
    return text;
}

}  // namespace

extern "C" {

// `id` is null for the reactive mask. Frames may have any of the options.
vnr_context* planning_create(const char* id, vnr_size display_size, const PlanOptions* options, uint32_t count) {
    std::array<vnr_options, VNR_MAX_OTHER_OPTIONS + 1> all{};
    for (uint32_t i = 0; i < count; ++i) all.at(i) = planned_options(options[i], can_sharpen(id));
    const vnr_context_desc desc{.upscaler = id == nullptr ? nullptr : vnr_upscaler_find(id),
                                .display_size = display_size,
                                .conventions = planned_conventions(options[0]),
                                .options = all[0],
                                .other_options = &all[1],
                                .other_option_count = count - 1};
    const vnr_list_desc list_desc{.product = id == nullptr ? VNR_PRODUCT_REACTIVE_MASK : VNR_PRODUCT_PICTURE,
                                  .signed_clip_depth = true};
    vnr_context* context = nullptr;
    vnr_list_context_create(&desc, &list_desc, &context);
    return context;
}

void planning_destroy(vnr_context* context) { vnr_context_destroy(context); }

// Returns the passes, or else the library's error. The text lasts until the next call.
const char* planning_record(vnr_context* context, const char* id, const PlanFrame* given, void* constants,
                            uint32_t* switches) {
    const vnr_options options = planned_options(given->options, can_sharpen(id));
    vnr_frame frame{.render_size = given->render_size,
                    .display_size = given->display_size,
                    .jitter = given->jitter,
                    .exposure = given->exposure,
                    .pre_exposure = given->pre_exposure,
                    .sharpness = given->sharpness,
                    .reset = given->reset,
                    .options = &options};
    std::ranges::copy(given->view, frame.view);
    std::ranges::copy(given->projection, frame.projection);
    const vnr_list_place input{given->render_size};
    const vnr_list_frame places{.color = input,
                                .depth = input,
                                .motion = given->options.motion_image ? input : vnr_list_place{},
                                .reactive = given->options.reactive_mask ? input : vnr_list_place{},
                                .opaque_color = input,
                                .output = {id == nullptr ? given->render_size : given->display_size}};
    vnr_pass_list list{};
    vnr_list_resources resources{};
    if (vnr_list_record(context, &frame, &places, &list) != VNR_OK) return vnr_error_message();
    check(vnr_list_context_resources(context, &resources));
    std::memcpy(constants, list.constants, resources.constant_bytes);
    *switches = list.switches;
    static std::string text;
    return (text = describe_passes(list, resources)).c_str();
}

void planning_pick(const char* gpu, const PlanFrame* frame, const vnr_auto_desc* wishes, PickedUpscaler* picked) {
    const vnr_context_desc desc{.display_size = frame->display_size,
                                .max_render_size = frame->render_size,
                                .conventions = planned_conventions(frame->options),
                                .options = planned_options(frame->options, frame->sharpness > 0)};
    vnr_auto_pick pick{};
    check(vnr_list_auto_pick(gpu, &desc, nullptr, wishes, &pick));
    const vnr_auto_candidate& choice = pick.choice;
    *picked = {choice.upscaler->id,           pick.gpu_class,   choice.options.precision, choice.options.passes,
               choice.estimated_milliseconds, pick.fits ? 1 : 0};
}

// A static library's functions are hidden, so those that C# calls as they are go out by address.
void* planning_function(const char* name) {
#define VERNIER_OFFER(function) \
    if (std::strcmp(name, #function) == 0) return reinterpret_cast<void*>(function)
    VERNIER_OFFER(vnr_upscaler_find);
    VERNIER_OFFER(vnr_upscaler_jitter);
    VERNIER_OFFER(vnr_upscaler_mip_bias);
    VERNIER_OFFER(vnr_upscaler_resolution);
    VERNIER_OFFER(vnr_controller_create);
    VERNIER_OFFER(vnr_controller_destroy);
    VERNIER_OFFER(vnr_controller_configure);
    VERNIER_OFFER(vnr_controller_render_size);
    VERNIER_OFFER(vnr_controller_report);
    VERNIER_OFFER(vnr_controller_thermal_headroom);
    VERNIER_OFFER(vnr_controller_get_status);
#undef VERNIER_OFFER
    return nullptr;
}

}  // extern "C"

}  // namespace vernier::tests
