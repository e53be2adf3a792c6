#include "view/ui/mouse.hpp"

#include <SDL_events.h>

#include <utility>

namespace vernier::tools::view {

Mouse::Mouse()
    : arrow_(SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_ARROW), SDL_FreeCursor),
      sideways_(SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_SIZEWE), SDL_FreeCursor),
      every_way_(SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_SIZEALL), SDL_FreeCursor) {}

bool Mouse::take(const SDL_Event& event) {
    switch (event.type) {
        case SDL_MOUSEMOTION:
            if (clicked_) return false;
            position_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
            moved_ = true;
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            if (clicked_ || moved_) return false;
            position_ = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
            if (event.button.button == SDL_BUTTON_LEFT) held_[0] = event.button.state == SDL_PRESSED;
            if (event.button.button == SDL_BUTTON_RIGHT) held_[1] = event.button.state == SDL_PRESSED;
            clicked_ = true;
            break;
        case SDL_MOUSEWHEEL:
            wheel_ += event.wheel.preciseY;
            break;
        default:
            break;
    }
    return true;
}

void Mouse::hand_over() {
    ImGuiIO& io = ImGui::GetIO();
    const bool ours = SDL_GetMouseFocus() != nullptr || clicked_ || held_[0] || held_[1];
    io.MousePos = ours ? position_ : ImVec2(-FLT_MAX, -FLT_MAX);
    io.MouseDown[ImGuiMouseButton_Left] = held_[0];
    io.MouseDown[ImGuiMouseButton_Right] = held_[1];
    io.MouseWheel = std::exchange(wheel_, 0);
    moved_ = clicked_ = false;

    const ImGuiMouseCursor shape = ImGui::GetMouseCursor();
    const Cursor& cursor = shape == ImGuiMouseCursor_ResizeEW    ? sideways_
                           : shape == ImGuiMouseCursor_ResizeAll ? every_way_
                                                                 : arrow_;
    if (cursor.get() != SDL_GetCursor()) SDL_SetCursor(cursor.get());
}

}  // namespace vernier::tools::view
