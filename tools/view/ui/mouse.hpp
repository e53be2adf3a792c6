// Hands SDL's mouse to Dear ImGui. Its own backend samples the mouse once a frame, which at a software renderer's frame
// rate loses drags and clicks in the wrong place.
#pragma once

#include <imgui.h>

#include <array>
#include <memory>

union SDL_Event;
struct SDL_Cursor;

namespace vernier::tools::view {

class Mouse {
public:
    Mouse();

    // Returns false for an event that must wait for the next frame: each change of a button has a frame to itself.
    bool take(const SDL_Event& event);
    // Before each frame of the UI.
    void hand_over();

private:
    using Cursor = std::unique_ptr<SDL_Cursor, void (*)(SDL_Cursor*)>;

    ImVec2 position_ = {-FLT_MAX, -FLT_MAX};
    std::array<bool, 2> held_{};  // Left and right.
    float wheel_ = 0;
    bool moved_ = false;
    bool clicked_ = false;
    Cursor arrow_;
    Cursor sideways_;
    Cursor every_way_;
};

}  // namespace vernier::tools::view
