// Gets finished pictures onto the window by the library's presenter, through whatever happens to the swapchain.
#pragma once

#include <memory>
#include <vector>

#include "render/live_scene.hpp"
#include "vernier/present.h"
#include "view/content.hpp"
#include "view/window.hpp"

namespace vernier::tools::view {

// The time since the present before.
struct PresentGap {
    float milliseconds = 0;
    bool generated = false;
};

class Screen {
public:
    static constexpr size_t kKeptGaps = 120;

    // The device and the window must outlive the screen.
    Screen(const gpu::Device& device, const Window& window, const Subject& subject);
    ~Screen();

    // Before a frame's work is submitted. While frames are to be generated, it holds the real ones to a rate that
    // leaves the display room for them.
    void begin_frame(const GenerationSettings& settings);
    // The pictures are in the resting layout. With `bare`, which is `picture` without its UI, frames may be generated
    // before it, by the depth and motion of `drawn`.
    void present(const gpu::Image& picture, const gpu::Image* bare, const render::LiveFrame& drawn);

    [[nodiscard]] vnr_presenter_status status() const;
    [[nodiscard]] std::vector<PresentGap> gaps() const;  // Oldest first.

private:
    class State;
    std::unique_ptr<State> state_;
};

// In a few words.
const char* words_for(vnr_pacer_state state);

}  // namespace vernier::tools::view
