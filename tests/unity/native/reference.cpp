// The library's Vulkan backend on the stand-in's images, for Tests/Pipeline/Reference.cs, whose structs match these.
#include <algorithm>
#include <array>

#include "device.hpp"
#include "vernier/vernier.hpp"
#include "vernier/vulkan.h"

namespace vernier::tests {

struct ReferenceDesc {
    const char* upscaler;  // null for the reactive mask
    vnr_size display_size;
    VkFormat output_format;
    bool tone_mapped, motion_image, reactive_mask, sharpen, half_precision, upscale_alpha, off_screen;
};

// Depth is reversed, motion is in pixels, and rows run as clip-space y does.
struct ReferenceFrame {
    const gpu::Image *color, *depth, *motion, *reactive, *opaque_color, *output;
    vnr_vec2 jitter;
    float exposure, sharpness;
    std::array<float, 16> view, projection;
    bool reset;
};

namespace {

const vnr_device* library_device() {
    static const vnr_device* const kDevice = [] {
        const vnr_vk_device_desc desc{.get_instance_proc_addr = vkGetInstanceProcAddr,
                                      .instance = device().instance(),
                                      .physical_device = device().physical_device(),
                                      .device = device().handle()};
        vnr_device* made = nullptr;
        check(vnr_vk_device_create(&desc, &made));
        return made;
    }();
    return kDevice;
}

vnr_vk_image describe(const gpu::Image* image) {
    if (image == nullptr) return {};
    return {.image = image->handle(),
            .view = image->view(),
            .format = image->desc().format,
            .size = {image->desc().width, image->desc().height},
            .before = {kLayout}};
}

}  // namespace

extern "C" {

vnr_context* stand_in_create_reference(const ReferenceDesc* wanted) {
    const bool upscales = wanted->upscaler != nullptr;
    const vnr_context_desc desc{
        .upscaler = upscales ? vnr_upscaler_find(wanted->upscaler) : nullptr,
        .display_size = wanted->display_size,
        .conventions = {.color = wanted->tone_mapped ? VNR_COLOR_TONE_MAPPED : VNR_COLOR_HDR,
                        .depth = VNR_DEPTH_REVERSED},
        .options = {.motion = wanted->motion_image ? VNR_MOTION_IMAGE : VNR_MOTION_CAMERA,
                    .alpha = wanted->upscale_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE,
                    .precision = wanted->half_precision ? VNR_PRECISION_FP16 : VNR_PRECISION_FP32,
                    .output = wanted->off_screen ? VNR_OUTPUT_OFF_SCREEN : VNR_OUTPUT_FINAL_BLIT,
                    .reactive_mask = wanted->reactive_mask,
                    .sharpen = wanted->sharpen}};
    const vnr_vk_context_desc vk_desc{.output_format = wanted->output_format};
    vnr_context* context = nullptr;
    check(
        (upscales ? vnr_vk_context_create : vnr_vk_reactive_mask_create)(library_device(), &desc, &vk_desc, &context));
    return context;
}

void stand_in_destroy_reference(vnr_context* context) { vnr_context_destroy(context); }

void stand_in_run_reference(vnr_context* context, const ReferenceFrame* given) {
    vnr_frame frame{.render_size = describe(given->color).size,
                    .jitter = given->jitter,
                    .exposure = given->exposure,
                    .sharpness = given->sharpness,
                    .reset = given->reset};
    std::ranges::copy(given->view, frame.view);
    std::ranges::copy(given->projection, frame.projection);
    gpu::run_once(device(), [&](VkCommandBuffer commands) {
        gpu::full_barrier(commands);
        const vnr_vk_frame images{.command_buffer = commands,
                                  .color = describe(given->color),
                                  .depth = describe(given->depth),
                                  .motion = describe(given->motion),
                                  .reactive = describe(given->reactive),
                                  .opaque_color = describe(given->opaque_color),
                                  .output = describe(given->output)};
        check(vnr_vk_record(context, &frame, &images));
    });
}

}  // extern "C"

}  // namespace vernier::tests
