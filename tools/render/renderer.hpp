// Draws a scene with Vulkan. It only records commands, so it can run with any number of frames in flight.
#pragma once

#include <memory>

#include "render/scene.hpp"
#include "render/targets.hpp"

namespace vernier::tools::render {

// The scene at one time, from one camera.
struct Moment {
    float time = 0;
    Camera camera;
};

struct View {
    Moment now;
    Moment previous;  // Motion vectors lead back to this.
    Lighting lighting;
    glm::vec2 jitter{0};  // Pixels, right and down.
    float mip_bias = 0;
};

class Renderer {
public:
    // Both must outlive the renderer.
    Renderer(const gpu::Device& device, const Scene& scene);
    ~Renderer();

    // Casts the shadows and places the particles. Needed before draw(), unless only jitter or mip bias have changed.
    void prepare(VkCommandBuffer commands, const View& view);
    // Draws into the top left corner of the targets.
    void draw(VkCommandBuffer commands, const View& view, const Targets& targets, Size size) const;

private:
    class Passes;
    std::unique_ptr<Passes> passes_;
};

}  // namespace vernier::tools::render
