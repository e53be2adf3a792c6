// Puts the window's picture together: both sides tone-mapped, the magnifier, then the UI.
#pragma once

#include <functional>
#include <memory>

#include "view/arrangement.hpp"
#include "view/stage.hpp"

namespace vernier::tools::view {

class Compositor {
public:
    Compositor(const gpu::Device& device, Size window_size);
    ~Compositor();

    // Follows the window and the stage's pictures. If either has changed, it waits for the device.
    void configure(const Stage& stage, Size window_size);
    // `draw_ui` is called inside a render pass that is compatible with render_pass().
    void record(VkCommandBuffer commands, const Stage& stage, const Arrangement& arrangement,
                const std::function<void()>& draw_ui) const;

    // RGBA8 holding sRGB, in the resting layout.
    [[nodiscard]] const gpu::Image& canvas() const;
    [[nodiscard]] VkRenderPass render_pass() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vernier::tools::view
