#include "view/window.hpp"

#include <SDL.h>
#include <SDL_vulkan.h>
#include <X11/Xlib.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace vernier::tools::view {
namespace {

constexpr Size kUsualSize = {1280, 720};

void require(bool succeeded, const std::string& failure) {
    if (!succeeded) throw std::runtime_error(failure + " (SDL: " + SDL_GetError() + ")");
}

// X11 desktops publish their scale as Xft.dpi, of which SDL knows nothing.
float desktop_scale() {
    constexpr float kOrdinaryDpi = 96;
    constexpr float kLargest = 4;
    if (SDL_GetCurrentVideoDriver() != std::string_view("x11")) return 1;
    const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
    const char* dpi = display ? XGetDefault(display.get(), "Xft", "dpi") : nullptr;
    return dpi != nullptr ? std::clamp(static_cast<float>(std::atoi(dpi)) / kOrdinaryDpi, 1.0F, kLargest) : 1;
}

SDL_Window* open_window(const std::string& title, std::optional<Size> size, float scale) {
    SDL_Rect screen{};
    require(SDL_GetDisplayUsableBounds(0, &screen) == 0, "cannot find a screen");
    const auto suited = [scale](uint32_t usual, int room) {
        return std::min(static_cast<int>(static_cast<float>(usual) * scale), room);
    };
    SDL_Window* window = SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          size ? static_cast<int>(size->width) : suited(kUsualSize.width, screen.w),
                                          size ? static_cast<int>(size->height) : suited(kUsualSize.height, screen.h),
                                          SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    require(window != nullptr, "cannot open a Vulkan window; is a Vulkan driver installed?");
    return window;
}

}  // namespace

Window::Video::Video() {
    // Left to itself, SDL would fall back on a driver that shows nothing. SDL_VIDEODRIVER still overrides this.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11,wayland", SDL_HINT_DEFAULT);
    // The viewer is a window among others, and no game.
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    require(SDL_Init(SDL_INIT_VIDEO) == 0,
            "there is no display to open a window on: set DISPLAY or WAYLAND_DISPLAY, or use xvfb-run");
    SDL_StopTextInput();  // Or an input method would take the keys.
}

Window::Video::~Video() { SDL_Quit(); }

Window::Window(const std::string& title, std::optional<Size> size)
    : desktop_scale_(desktop_scale()), window_(open_window(title, size, desktop_scale_), SDL_DestroyWindow) {}

std::vector<const char*> Window::instance_extensions() const {
    unsigned count = 0;
    SDL_Vulkan_GetInstanceExtensions(handle(), &count, nullptr);
    std::vector<const char*> names(count);
    require(SDL_Vulkan_GetInstanceExtensions(handle(), &count, names.data()) == SDL_TRUE, "cannot present with Vulkan");
    return names;
}

VkSurfaceKHR Window::create_surface(VkInstance instance) const {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    require(SDL_Vulkan_CreateSurface(handle(), instance, &surface) == SDL_TRUE, "cannot present with Vulkan");
    return surface;
}

Size Window::pixel_size() const {
    int width = 0;
    int height = 0;
    SDL_Vulkan_GetDrawableSize(handle(), &width, &height);
    return {static_cast<uint32_t>(std::max(width, 1)), static_cast<uint32_t>(std::max(height, 1))};
}

UiScale Window::ui_scale() const {
    int points = 0;
    SDL_GetWindowSize(handle(), &points, nullptr);
    // Sizes are whole numbers, so a fractional scale would otherwise change with every resize.
    constexpr float kStep = 0.125F;
    const float density = static_cast<float>(pixel_size().width) / static_cast<float>(std::max(points, 1));
    return {std::max(std::round(density / kStep) * kStep, 1.0F), desktop_scale_};
}

float Window::refresh_rate() const {
    SDL_DisplayMode mode{};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(handle()), &mode);
    return mode.refresh_rate > 0 ? static_cast<float>(mode.refresh_rate) : 60;
}

bool Window::minimised() const {
    return (SDL_GetWindowFlags(handle()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) != 0;
}

}  // namespace vernier::tools::view
