// Puts the window's picture together: both sides tone-mapped, the magnifier, then the UI.
#pragma once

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
    // Submits the drawing of canvas(), and perhaps of bare_canvas(). `draw_ui` is called inside a render pass that is
    // compatible with render_pass(). At most kFramesInFlight calls are unfinished.
    void draw(const Stage& stage, const Arrangement& arrangement, bool with_bare, void (*draw_ui)(VkCommandBuffer));

    // RGBA8 holding sRGB, in the resting layout.
    [[nodiscard]] const gpu::Image& canvas() const;
    // The same without the magnifier and the UI.
    [[nodiscard]] const gpu::Image& bare_canvas() const;
    [[nodiscard]] VkRenderPass render_pass() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vernier::tools::view
