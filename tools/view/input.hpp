// What the keys and the mouse do, outside the panels.
#pragma once

#include <span>

#include "view/arrangement.hpp"
#include "view/camera_rig.hpp"

struct SDL_KeyboardEvent;  // NOLINT(readability-identifier-naming): SDL's name.

namespace vernier::tools::view {

struct KeyPress {
    Settings& settings;
    Requests& requests;
    std::optional<glm::vec2> pointer;  // Shares of the picture's width and height, while the pointer is on it.
    bool shifted = false;
};

struct Binding {
    const char* keys;
    const char* meaning;
    int32_t code = 0;  // SDL's; 0 for a binding that is only listed here.
    void (*act)(const KeyPress&) = nullptr;
    bool needs_scene = false;
};

std::span<const Binding> bindings();

void press_key(const SDL_KeyboardEvent& event, const KeyPress& press, bool has_scene);

// Within a frame of the UI, since what that takes does not move the camera.
Steering read_steering(float seconds);

}  // namespace vernier::tools::view
