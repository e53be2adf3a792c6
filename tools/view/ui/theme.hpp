// The UI's look. Lengths are in units, which are pixels on an ordinary screen.
#pragma once

#include <imgui.h>

#include <array>

#include "view/window.hpp"

namespace vernier::tools::view {

namespace color {
inline constexpr ImU32 kText = IM_COL32(231, 234, 240, 255);
inline constexpr ImU32 kQuiet = IM_COL32(151, 160, 176, 255);
inline constexpr ImU32 kPanel = IM_COL32(18, 21, 27, 247);
inline constexpr ImU32 kField = IM_COL32(255, 255, 255, 16);
inline constexpr ImU32 kHovered = IM_COL32(255, 255, 255, 32);
inline constexpr ImU32 kChosen = IM_COL32(255, 255, 255, 48);
inline constexpr ImU32 kAccent = IM_COL32(111, 224, 168, 255);
inline constexpr ImU32 kWarning = IM_COL32(255, 138, 128, 255);
inline constexpr std::array<ImU32, 2> kSides = {kAccent, IM_COL32(138, 180, 255, 255)};

constexpr ImU32 with_alpha(ImU32 color, uint8_t alpha) {
    return (color & ~IM_COL32_A_MASK) | ImU32{alpha} << IM_COL32_A_SHIFT;
}
}  // namespace color

inline constexpr float kScreenMargin = 12;

struct Fonts {
    ImFont* text = nullptr;
    ImFont* strong = nullptr;
    ImFont* heading = nullptr;  // Small capitals.
    ImFont* figure = nullptr;
};

// To the current ImGui context.
Fonts apply_theme(const UiScale& scale);

}  // namespace vernier::tools::view
