// The controls that the panels are made of. A row has its label on the left, and `help` as that label's tooltip.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "view/arrangement.hpp"
#include "view/ui/theme.hpp"

namespace vernier::tools::view {

inline ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }
inline glm::vec2 from_imgui(ImVec2 point) { return {point.x, point.y}; }

struct Range {
    float lowest = 0;
    float highest = 1;
    const char* format = "%.2f";
    bool logarithmic = false;
};

class Widgets {
public:
    explicit Widgets(const UiScale& scale) : scale_(scale), fonts_(apply_theme(scale)) {}

    [[nodiscard]] const UiScale& scale() const { return scale_; }
    [[nodiscard]] const Fonts& fonts() const { return fonts_; }
    // ImGui measures in points.
    [[nodiscard]] float points(float units) const { return units * scale_.points_per_unit; }

    // Where this frame's controls lie, in points, by "label" or "label/word".
    [[nodiscard]] const std::map<std::string, Box>& places() const { return places_; }
    void forget_places() { places_.clear(); }
    void note_last_item(const std::string& name);

    // A panel that is as tall as its contents, up to the window's height. `pivot` is the share of it that lies before
    // `position`. A width of 0 fits the contents too.
    void panel(const char* id, glm::vec2 position, glm::vec2 pivot, float width_units,
               const std::function<void()>& contents, ImGuiWindowFlags flags = 0) const;

    static void text(const std::string& text, ImU32 color = color::kText, ImFont* font = nullptr);
    // On the line of the last item.
    static void text_at_right(const std::string& text, ImU32 color = color::kText);
    void heading(const char* title) const;
    // A heading that opens and closes. Returns whether it is open.
    bool fold(const char* title);
    void key_cap(const char* key) const;

    bool button(const char* label, float width);
    void toggle(const char* label, bool& value, const char* help);
    void slider(const char* label, float& value, const Range& range, const char* help);
    void segments(const char* label, int& chosen, std::span<const char* const> words, const char* help);
    void menu(const char* label, int& chosen, std::span<const char* const> words, ImU32 color, const char* help);

private:
    void begin_row(const char* label, const char* help, ImU32 color = color::kQuiet) const;

    UiScale scale_;
    Fonts fonts_;
    std::map<std::string, Box> places_;
};

}  // namespace vernier::tools::view
