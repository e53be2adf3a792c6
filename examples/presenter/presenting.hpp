// All that the game needs to show its frames with generated ones between. docs/presenter.md walks through
// presenting.cpp.
#pragma once

#include <vernier/present.h>

#include "game.hpp"

namespace example {

class Presenting {
public:
    Presenting(const gpu::Device& gpu, VkSurfaceKHR surface, VkExtent2D window_size, vnr_pacer_desc pacing);
    ~Presenting();
    Presenting(const Presenting&) = delete;
    Presenting& operator=(const Presenting&) = delete;

    // After the game has submitted the frame.
    void present(const Game& game, uint32_t frame_index, const gpu::Image& ui);

    [[nodiscard]] vnr_presenter* presenter() const { return presenter_; }

private:
    [[nodiscard]] VkSwapchainCreateInfoKHR describe_swapchain() const;
    void replace_swapchain();

    const gpu::Device& gpu_;
    VkSurfaceKHR surface_;
    VkExtent2D render_size_;
    VkSwapchainKHR swapchain_ = VK_NULL_HANDLE;
    vnr_presenter* presenter_ = nullptr;
};

}  // namespace example
