// Runs the example's game for a moment with no window, prints the upscaler's GPU time and saves the last frame.
#include <array>
#include <iostream>

#include "gpu/commands.hpp"
#include "program.hpp"
#include "upscaling.hpp"

namespace example {
namespace {

constexpr vnr_size kDisplaySize{640, 360};
constexpr uint32_t kFrameCount = 32;
// `screen` stands in for a swapchain image, for which this would be VK_IMAGE_LAYOUT_PRESENT_SRC_KHR.
constexpr VkImageLayout kPresentLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;

void run(const char* picture_path) {
    const gpu::Device device;
    const gpu::Image screen(
        device, {Game::kScreenFormat, kDisplaySize.width, kDisplaySize.height, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    const vnr_context_desc desc = describe_context(kDisplaySize);
    Game game(device, {desc.max_render_size.width, desc.max_render_size.height});
    Upscaling upscaling(device, desc, game);

    std::array<gpu::Commands, 2> frames_in_flight{gpu::Commands(device), gpu::Commands(device)};
    for (uint32_t index = 0; index < kFrameCount; ++index) {
        gpu::Commands& commands = frames_in_flight[index % frames_in_flight.size()];
        upscaling.draw_frame(commands.begin(), index, screen, kPresentLayout);
        commands.submit();
    }
    device.wait_idle();

    vnr_timings timings{};
    if (vnr_context_timings(upscaling.context(), 0, &timings) == VNR_OK) {
        for (uint32_t pass = 0; pass < timings.pass_count; ++pass) {
            std::cout << timings.passes[pass].name << ": " << timings.passes[pass].milliseconds << " ms\n";
        }
    }
    save_ppm(screen, kPresentLayout, picture_path);
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) { return example::run_program(argc, argv, example::run); }
