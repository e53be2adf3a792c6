// Shows the example's game in a window at half the display's rate, with a generated frame before each real one. G turns
// generation off and on. An argument is a number of frames after which to quit.
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_vulkan.h>

#include <chrono>
#include <iostream>
#include <thread>
#include <vernier/vernier.hpp>

#include "gpu/commands.hpp"
#include "presenting.hpp"

namespace example {
namespace {

constexpr VkExtent2D kWindowSize{640, 360};
constexpr uint32_t kLoopFrames = 60;

// A see-through bar along the bottom: one column, which the presenter stretches.
gpu::Image make_ui(const gpu::Device& device) {
    std::array<std::array<uint8_t, 4>, 10> rows{};
    rows.back() = {0, 120, 0, 160};
    gpu::Image ui(device, {VK_FORMAT_R8G8B8A8_SRGB, 1, rows.size()});
    ui.upload(std::as_bytes(std::span(rows)), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    return ui;
}

// Returns false to quit.
bool read_events(vnr_presenter* presenter, vnr_pacer_desc& pacing) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) {
            return false;
        }
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_g) {
            pacing.multiplier = pacing.multiplier == 1 ? 2 : 1;
            vernier::check(vnr_presenter_configure(presenter, &pacing));
        }
    }
    return true;
}

void play(const gpu::Device& device, VkSurfaceKHR surface, uint32_t frame_count) {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(0, &mode);
    vnr_pacer_desc pacing{.refresh_rate = mode.refresh_rate > 0 ? static_cast<float>(mode.refresh_rate) : 60,
                          .multiplier = 2,
                          .min_frames_per_second = 1};  // so that a software renderer generates too
    const std::chrono::nanoseconds period(static_cast<int64_t>(2e9 / pacing.refresh_rate));

    const Game game(device, kWindowSize);
    const gpu::Image ui = make_ui(device);
    std::array<gpu::Commands, 2> frames_in_flight{gpu::Commands(device), gpu::Commands(device)};
    Presenting presenting(device, surface, kWindowSize, pacing);
    auto due = std::chrono::steady_clock::now();
    for (uint32_t number = 0; number < frame_count && read_events(presenting.presenter(), pacing); ++number) {
        std::this_thread::sleep_until(due = std::max(due + period, std::chrono::steady_clock::now()));
        const uint32_t index = number % kLoopFrames;
        gpu::Commands& commands = frames_in_flight[number % frames_in_flight.size()];
        game.draw_scene(commands.begin(), index, Game::camera(index).projection);
        vnr_presenter_yield(presenting.presenter());
        commands.submit();
        presenting.present(game, index, ui);
    }

    vnr_presenter_status status{};
    vernier::check(vnr_presenter_flush(presenting.presenter()));
    vernier::check(vnr_presenter_get_status(presenting.presenter(), &status));
    std::cout << status.real_presents << " real frames and " << status.generated_presents << " generated, with "
              << status.added_latency_milliseconds << " ms of added latency\n";
}

void run(uint32_t frame_count) {
    SDL_Window* window =
        SDL_CreateWindow("Vernier's presenter", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, kWindowSize.width,
                         kWindowSize.height, SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE);
    unsigned count = 0;
    if (window == nullptr || SDL_Vulkan_GetInstanceExtensions(window, &count, nullptr) != SDL_TRUE) {
        throw std::runtime_error(SDL_GetError());
    }
    std::vector<const char*> extensions(count);
    SDL_Vulkan_GetInstanceExtensions(window, &count, extensions.data());
    const gpu::Device device(
        {.instance_extensions = extensions, .device_extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME}});
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (SDL_Vulkan_CreateSurface(window, device.instance(), &surface) != SDL_TRUE) {
        throw std::runtime_error(SDL_GetError());
    }
    play(device, surface, frame_count);
    vkDestroySurfaceKHR(device.instance(), surface, nullptr);
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) {
    try {
        example::run(argc > 1 ? static_cast<uint32_t>(std::stoul(argv[1])) : UINT32_MAX);
    } catch (const std::logic_error&) {
        std::cerr << "usage: " << argv[0] << " [FRAMES]\n";
        return 2;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
    SDL_Quit();
    return 0;
}
