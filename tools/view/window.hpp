// The window, by SDL. Failures throw.
#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sequence/image.hpp"

struct SDL_Window;  // NOLINT(readability-identifier-naming): SDL's name.

namespace vernier::tools::view {

struct UiScale {
    float pixels_per_point = 1;  // Above 1 where the system measures windows and the mouse in points, as Wayland does.
    float points_per_unit = 1;   // Above 1 on a dense screen where it does not, as X11.

    [[nodiscard]] float pixels_per_unit() const { return pixels_per_point * points_per_unit; }
    bool operator==(const UiScale&) const = default;
};

class Window {
public:
    // Without a size, it takes one that suits the screen.
    Window(const std::string& title, std::optional<Size> size);

    [[nodiscard]] std::vector<const char*> instance_extensions() const;
    [[nodiscard]] VkSurfaceKHR create_surface(VkInstance instance) const;

    [[nodiscard]] Size pixel_size() const;
    [[nodiscard]] UiScale ui_scale() const;
    [[nodiscard]] bool minimised() const;
    // Of its display, in hertz; 60 if the system does not say.
    [[nodiscard]] float refresh_rate() const;

private:
    [[nodiscard]] SDL_Window* handle() const { return window_.get(); }

    struct Video {
        Video();
        ~Video();
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;
    };

    Video video_;
    float desktop_scale_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
};

}  // namespace vernier::tools::view
