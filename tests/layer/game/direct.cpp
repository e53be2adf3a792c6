// The same game with Vernier built in, as docs/integration.md says: what the layer is measured against.
#include <cstring>
#include <stdexcept>

#include "game.hpp"
#include "vernier/vulkan.h"

namespace test_game {
namespace {

void check_call(vnr_result result) {
    if (result != VNR_OK) {
        throw std::runtime_error(vnr_error_message());
    }
}

vnr_vk_image describe(const Image& image, bool discarded = false) {
    return {.image = image.handle,
            .view = image.view,
            .format = image.format,
            .size = {image.size.width, image.size.height},
            .before = {discarded ? VK_IMAGE_LAYOUT_UNDEFINED : image.resting_layout()},
            .after = {image.resting_layout()}};
}

class DirectUpscaling : public Upscaling {
public:
    void create(Gpu& gpu, const Options& options, const Targets& targets) override {
        targets_ = &targets;
        options_ = options;
        const VkExtent2D scene = scene_size(options);
        opaque_ = gpu.make_image("opaque", targets.lit.format, scene, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
        mask_ = gpu.make_image("mask", VK_FORMAT_R8_UNORM, scene, 0);

        const vnr_vk_device_desc device_desc{vkGetInstanceProcAddr, gpu.instance, gpu.physical, gpu.device};
        vnr_device* device = nullptr;
        check_call(vnr_vk_device_create(&device_desc, &device));
        gpu.at_end([device] { vnr_device_destroy(device); });
        const vnr_context_desc desc{
            .display_size = {options.size.width, options.size.height},
            .max_render_size = {scene.width, scene.height},
            .conventions = {.depth = VNR_DEPTH_REVERSED,
                            .motion_units = VNR_MOTION_IN_UV,
                            .motion_scale = {-1, -1},
                            .motion_sentinel = kNoVelocity},
            .options = {.motion = options.cast != 0 ? VNR_MOTION_OBJECTS : VNR_MOTION_CAMERA,
                        .alpha = options.divisor == 1 ? VNR_ALPHA_UNTOUCHED : VNR_ALPHA_UPSCALED,
                        .reactive_mask = true}};
        check_call(vnr_vk_context_create(device, &desc, nullptr, &upscaler_));
        gpu.at_end([this] { vnr_context_destroy(upscaler_); });
        check_call(vnr_vk_reactive_mask_create(device, &desc, nullptr, &masker_));
        gpu.at_end([this] { vnr_context_destroy(masker_); });
    }

    void begin_frame(uint32_t frame, Scene& scene) override {
        const VkExtent2D size = scene.constants.scene_size;
        frame_ = {.exposure = 1, .reset = frame == options_.cut};
        std::memcpy(frame_.view, &scene.view, sizeof frame_.view);
        std::memcpy(frame_.projection, &scene.constants.projection, sizeof frame_.projection);
        check_call(vnr_context_jitter(upscaler_, frame, &frame_));
        scene.constants.jitter_in_clip =
            2.0F * glm::vec2(frame_.jitter.x, frame_.jitter.y) / glm::vec2(size.width, size.height);
    }

    void after_opaque(VkCommandBuffer commands) override {
        const Image& lit = targets_->lit;
        const VkImageSubresourceLayers level{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageCopy region{level, {}, level, {}, {lit.size.width, lit.size.height, 1}};
        lit.change_layout(commands, lit.resting_layout(), VK_IMAGE_LAYOUT_GENERAL);
        opaque_.change_layout(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        vkCmdCopyImage(commands, lit.handle, VK_IMAGE_LAYOUT_GENERAL, opaque_.handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                       &region);
        opaque_.change_layout(commands, VK_IMAGE_LAYOUT_GENERAL, opaque_.resting_layout());
        lit.change_layout(commands, VK_IMAGE_LAYOUT_GENERAL, lit.resting_layout());
    }

    void upscale(VkCommandBuffer commands) override {
        const vnr_vk_image lit = describe(targets_->lit);
        const vnr_vk_frame masking{.command_buffer = commands,
                                   .color = lit,
                                   .opaque_color = describe(opaque_),
                                   .output = describe(mask_, true)};
        check_call(vnr_vk_record(masker_, &frame_, &masking));
        const vnr_vk_frame upscaling{.command_buffer = commands,
                                     .color = lit,
                                     .depth = describe(targets_->depth),
                                     .motion = options_.cast != 0 ? describe(targets_->velocity) : vnr_vk_image{},
                                     .reactive = describe(mask_),
                                     .output = options_.divisor == 1 ? lit : describe(targets_->stretched, true)};
        check_call(vnr_vk_record(upscaler_, &frame_, &upscaling));
    }

private:
    const Targets* targets_ = nullptr;
    Options options_;
    Image opaque_, mask_;
    vnr_context *upscaler_ = nullptr, *masker_ = nullptr;
    vnr_frame frame_{};
};

}  // namespace
}  // namespace test_game

int main(int count, char** arguments) {
    test_game::DirectUpscaling upscaling;
    return test_game::play(count, arguments, &upscaling);
}
