#include "view/input.hpp"
#include "view/ui/panels.hpp"

namespace vernier::tools::view {
namespace {

void draw_hints(const UiFrame& ui) {
    static constexpr std::array<std::pair<const char*, const char*>, 4> kHints = {
        {{"Space", "pause"}, {"M", "magnify"}, {"Tab", "hide"}, {"H", "all keys"}}};
    for (const auto& [key, meaning] : kHints) {
        if (key != kHints.front().first) ImGui::SameLine(0, ui.widgets.points(16));
        ui.widgets.key_cap(key);
        ImGui::SameLine();
        Widgets::text(meaning, color::kQuiet);
    }
}

void draw_all_keys(const UiFrame& ui) {
    constexpr float kKeyColumn = 140;
    Widgets::text("Keys and mouse", color::kText, ui.widgets.fonts().strong);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ui.widgets.points(8)});
    ImGui::Spacing();
    for (const Binding& binding : bindings()) {
        if (binding.needs_scene && ui.stage.sequence() != nullptr) continue;
        ui.widgets.key_cap(binding.keys);
        ImGui::SameLine(ui.widgets.points(kKeyColumn));
        Widgets::text(binding.meaning, color::kQuiet);
    }
    ImGui::PopStyleVar();
}

}  // namespace

void draw_key_help(const UiFrame& ui, const std::string& notice) {
    const glm::vec2 screen = from_imgui(ImGui::GetIO().DisplaySize);
    if (ui.settings.show_keys) ui.widgets.panel("keys", screen / 2.0F, {0.5F, 0.5F}, 0, [&] { draw_all_keys(ui); });
    if (!ui.settings.show_ui && notice.empty()) return;

    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui.widgets.points(12), ui.widgets.points(8)});
    ui.widgets.panel(
        notice.empty() ? "hints" : "notice", {screen.x / 2, screen.y - ui.widgets.points(kScreenMargin)}, {0.5F, 1}, 0,
        [&] { notice.empty() ? draw_hints(ui) : Widgets::text(notice); },
        ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
}

}  // namespace vernier::tools::view
