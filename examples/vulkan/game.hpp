// Stands in for your engine, and knows nothing of Vernier: a card that slides and turns in front of a wall, and a
// status bar. Clip-space y points down, as is Vulkan's default, and depth is reversed.
#pragma once

#include <glm/mat4x4.hpp>
#include <memory>

#include "gpu/resources.hpp"

namespace example {

namespace gpu = vernier::tools::gpu;

struct Camera {
    glm::mat4 view;
    glm::mat4 projection;  // without jitter
};

class Game {
public:
    static constexpr VkFormat kScreenFormat = VK_FORMAT_R8G8B8A8_UNORM;
    static constexpr float kExposure = 1.5F;

    Game(const gpu::Device& device, VkExtent2D render_size);
    ~Game();

    static Camera camera(uint32_t frame_index);
    // Leaves the three images in their attachment layouts.
    void draw_scene(VkCommandBuffer commands, uint32_t frame_index, const glm::mat4& jittered_projection) const;

    void add_ui_pipeline(VkRenderPass render_pass, uint32_t subpass);
    void draw_ui(VkCommandBuffer commands, VkExtent2D display_size, uint32_t pipeline_index) const;

    const gpu::Image color;  // linear HDR
    const gpu::Image motion;
    const gpu::Image depth;

private:
    struct Objects;
    std::unique_ptr<Objects> objects_;
};

}  // namespace example
