// A game that pans over waves and shows them through a presenter on a MockDisplay.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "present/mock_display.hpp"

namespace vernier::tests {

class PresentedGame {
public:
    struct Options {
        vnr_interpolation interpolation = VNR_INTERPOLATION_VECTORS;
        vnr_ui ui = VNR_UI_NONE;
        bool shares_queue = false;
        // However busy the machine is, it generates.
        vnr_pacer_desc pacing = {.refresh_rate = 10000, .variable_refresh = true, .min_frames_per_second = 1};
    };

    struct Window {
        VkFormat format = VK_FORMAT_B8G8R8A8_SRGB;
        vnr_size size = {32, 8};
        uint32_t image_count = 3;
        vnr_present_timing timing = VNR_PRESENT_TIMING_NONE;
        VkFormat drawn_format = VK_FORMAT_UNDEFINED;  // of the game's frames, if it is not `format`
    };

    PresentedGame(const tools::gpu::Device& device, const Options& options, const Window& window);

    // Replaces the swapchain. Call expect_right_pictures() first.
    void open(const Window& window);
    // The next frame, as `change` leaves it.
    vnr_result present(const std::function<void(vnr_presenter_frame&, vnr_frame&)>& change = {});
    void play_until_generating(uint32_t multiplier = 2);

    // Flushes, and takes the presents so far: every real frame has come once, in order and exact, and every generated
    // one shows the waves at its moment. Opaque UI is exact in all of them.
    std::vector<MockDisplay::Shown> expect_right_pictures();

    [[nodiscard]] vnr_presenter* presenter() const { return presenter_.get(); }
    [[nodiscard]] vnr_presenter_status status() const;

    MockDisplay display;
    std::vector<vnr_presented> heard;  // only after a flush
    VkResult swapchain_result = VK_SUCCESS;
    uint64_t frames = 0;

private:
    enum class Layer { kScene, kUi, kBoth };

    [[nodiscard]] std::array<float, 4> color_at(Layer layer, uint32_t x, uint32_t y, double time) const;
    [[nodiscard]] tools::gpu::Image draw(Layer layer, uint64_t frame) const;
    void expect_picture(const MockDisplay::Shown& shown, const vnr_presented& presented) const;

    const tools::gpu::Device& device_;
    vnr_ui ui_;
    Window window_;
    std::vector<tools::gpu::Image> scenes_, uis_, depth_and_motion_;
    uint64_t checked_frames_ = 0;
    std::unique_ptr<vnr_presenter, void (*)(vnr_presenter*)> presenter_{nullptr, vnr_presenter_destroy};
};

}  // namespace vernier::tests
