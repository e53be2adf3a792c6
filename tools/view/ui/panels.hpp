// The parts of the UI, each drawn once a frame.
#pragma once

#include "view/playback.hpp"
#include "view/screen.hpp"
#include "view/stage.hpp"
#include "view/ui/widgets.hpp"

namespace vernier::tools::view {

inline constexpr float kSettingsPanelWidth = 288;
inline constexpr float kTimingPanelWidth = 264;

// What they show and edit.
struct UiFrame {
    Widgets& widgets;
    Settings& settings;
    Requests& requests;
    const Stage& stage;
    const Playback& playback;
    const Screen& screen;
};

void draw_settings_panel(const UiFrame& ui, const std::string& subject_name);
void draw_timing_panel(const UiFrame& ui, std::string_view device_name);

// The wipe, the sides' labels and the magnifier's frames. Dragging them changes the settings for the next frame.
void draw_overlays(const UiFrame& ui, const Arrangement& arrangement);

// The commonest keys, or a notice in their place; and all of them if they are asked for.
void draw_key_help(const UiFrame& ui, const std::string& notice);

// "1280 × 720"
inline std::string spelled(Size size) { return std::to_string(size.width) + " × " + std::to_string(size.height); }

}  // namespace vernier::tools::view
