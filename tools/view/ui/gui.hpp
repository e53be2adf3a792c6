// Dear ImGui, on the device. There is one at a time.
#pragma once

#include "gpu/device.hpp"
#include "view/ui/widgets.hpp"

namespace vernier::tools::view {

class Gui {
public:
    Gui(const gpu::Device& device, const UiScale& scale, VkRenderPass render_pass);
    // Waits for the device.
    ~Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;

    Widgets& begin_frame(Size window_pixels, float seconds);
    static void end_frame();
    // Inside a render pass.
    static void draw(VkCommandBuffer commands);

    [[nodiscard]] const Widgets& widgets() const { return widgets_; }

private:
    const gpu::Device& device_;
    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_;
    Widgets widgets_;
    VkDescriptorPool pool_ = VK_NULL_HANDLE;
};

}  // namespace vernier::tools::view
