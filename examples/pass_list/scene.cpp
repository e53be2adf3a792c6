#include "scene.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <vernier/vernier.hpp>

namespace example {

vnr_context_desc describe_scene(const vnr_upscaler* upscaler, vnr_size render_size, vnr_size display_size) {
    return {.upscaler = upscaler,
            .display_size = display_size,
            .max_render_size = render_size,
            .conventions = {.depth = VNR_DEPTH_REVERSED, .motion_units = VNR_MOTION_IN_NDC},
            .options = {.motion = VNR_MOTION_OBJECTS}};
}

vnr_frame draw_scene(VkCommandBuffer commands, const Game& game, const vnr_context_desc& desc, uint32_t frame_index) {
    const float ratio = static_cast<float>(desc.display_size.width) / static_cast<float>(desc.max_render_size.width);
    vnr_frame frame{.jitter = vnr_upscaler_jitter(desc.upscaler, frame_index, ratio).offset,
                    .exposure = Game::kExposure};
    Camera camera = Game::camera(frame_index);
    std::copy_n(glm::value_ptr(camera.view), 16, frame.view);
    std::copy_n(glm::value_ptr(camera.projection), 16, frame.projection);
    vernier::check(
        vnr_jitter_projection(glm::value_ptr(camera.projection), frame.jitter, desc.max_render_size, VNR_Y_DOWN));

    game.draw_scene(commands, frame_index, camera.projection);
    game.color.transition(commands, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
    game.motion.transition(commands, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
    game.depth.transition(commands, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
    return frame;
}

}  // namespace example
