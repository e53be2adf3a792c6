#include "upscaling.hpp"

#include <vernier/dump.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <iostream>

#include "finish_hook.h"

namespace example {
namespace {

// As in finish.glsl.
struct Finish {
    float exposure;
    uint32_t frame_index;
};

// What wrote the scene's images, and will write them next.
constexpr vnr_vk_state kColorTarget{VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                    VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                    VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
constexpr vnr_vk_state kDepthTarget{
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};

vnr_vk_image describe_image(const gpu::Image& image, vnr_vk_state before, vnr_vk_state after) {
    return {.image = image.handle(),
            .view = image.view(),
            .format = image.desc().format,
            .size = {image.desc().width, image.desc().height},
            .before = before,
            .after = after};
}

}  // namespace

vnr_context_desc describe_context(vnr_size display_size) {
    vnr_context_desc desc{};
    desc.upscaler = vnr_upscaler_find("vernier.fast");
    desc.display_size = display_size;

    vnr_resolution resolution{};
    vernier::check(vnr_upscaler_resolution(desc.upscaler, display_size, VNR_MODE_PERFORMANCE, &resolution));
    desc.max_render_size = resolution.max;

    desc.conventions.depth = VNR_DEPTH_REVERSED;
    desc.conventions.motion_units = VNR_MOTION_IN_NDC;
    desc.options.motion = VNR_MOTION_OBJECTS;
    desc.timers = true;
    return desc;
}

Upscaling::Upscaling(const gpu::Device& gpu, const vnr_context_desc& desc, Game& game) : desc_(desc), game_(game) {
    vnr_vk_device_desc device_desc{};
    device_desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    device_desc.instance = gpu.instance();
    device_desc.physical_device = gpu.physical_device();
    device_desc.device = gpu.handle();
    device_desc.debug_utils = gpu.has_debug_utils();
    device_desc.callbacks.log = [](void*, vnr_result, const char* message) { std::cerr << message << '\n'; };
    vernier::check(vnr_vk_device_create(&device_desc, vernier::out(device_)));

    vnr_vk_context_desc vk_desc{};
    vk_desc.ui_subpass = true;
    vk_desc.output_hook.modules = finish_hook;
    vk_desc.output_hook.module_count = finish_hook_count;
    vk_desc.output_hook.constant_bytes = sizeof(Finish);
    vk_desc.output_format = Game::kScreenFormat;  // the swapchain's
    vk_desc.queue_family_index = gpu.graphics_queue().family;
    vernier::check(vnr_vk_context_create(device_.get(), &desc, &vk_desc, vernier::out(context_)));
    for (uint32_t index = 0; VkRenderPass pass = vnr_vk_context_ui_render_pass(context_.get(), index); ++index) {
        game.add_ui_pipeline(pass, VNR_VK_UI_SUBPASS);
    }
#ifdef WITH_DUMPS
    vernier::check(vnr_dump_watch(context_.get(), nullptr));
#endif
}

void Upscaling::draw_frame(VkCommandBuffer commands, uint32_t frame_index, const gpu::Image& screen,
                           VkImageLayout present_layout) {
    const Camera camera = Game::camera(frame_index);

    vnr_frame frame{};
    frame.render_size = desc_.max_render_size;
    frame.exposure = Game::kExposure;
    std::copy_n(glm::value_ptr(camera.view), 16, frame.view);
    std::copy_n(glm::value_ptr(camera.projection), 16, frame.projection);
    vernier::check(vnr_context_jitter(context_.get(), frame_index, &frame));

    glm::mat4 jittered = camera.projection;
    const vnr_y_axis y_axis = desc_.conventions.y_axis;
    vernier::check(vnr_jitter_projection(glm::value_ptr(jittered), frame.jitter, frame.render_size, y_axis));
    game_.draw_scene(commands, frame_index, jittered);

    vnr_vk_frame vk_frame{};
    const Finish finish{Game::kExposure, frame_index};
    vk_frame.hook_constants = &finish;
    vk_frame.draw_ui_user = this;
    vk_frame.draw_ui = [](void* user, VkCommandBuffer ui_commands, uint32_t render_pass_index) {
        const auto& self = *static_cast<const Upscaling*>(user);
        self.game_.draw_ui(ui_commands, {self.desc_.display_size.width, self.desc_.display_size.height},
                           render_pass_index);
    };
    vk_frame.command_buffer = commands;
    vk_frame.color = describe_image(game_.color, kColorTarget, kColorTarget);
    vk_frame.motion = describe_image(game_.motion, kColorTarget, kColorTarget);
    vk_frame.depth = describe_image(game_.depth, kDepthTarget, kDepthTarget);
    vk_frame.output = describe_image(screen, {VK_IMAGE_LAYOUT_UNDEFINED}, {present_layout});
    vernier::check(vnr_vk_record(context_.get(), &frame, &vk_frame));
}

}  // namespace example
