// Gets a finished picture onto the window, through whatever happens to the swapchain.
#pragma once

#include <functional>
#include <memory>

#include "gpu/resources.hpp"
#include "view/window.hpp"

namespace vernier::tools::view {

class Presenter {
public:
    // Both must outlive the presenter.
    Presenter(const gpu::Device& device, const Window& window);
    ~Presenter();

    // Submits what `draw` records, then shows `picture`, which that left in the resting layout. If the window can take
    // no picture just now, `draw` still runs. At most kFramesInFlight calls are unfinished.
    void present(const gpu::Image& picture, const std::function<void(VkCommandBuffer)>& draw);

private:
    class Swapchain;
    std::unique_ptr<Swapchain> swapchain_;
};

}  // namespace vernier::tools::view
