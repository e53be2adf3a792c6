#include "view/ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::tools::view {
namespace {

constexpr float kLabelColumn = 104;

Box last_item() { return {from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectSize())}; }

// Follows the fading of disabled controls.
ImU32 faded(ImU32 color) { return ImGui::GetColorU32(color); }

void fill(const Box& box, ImU32 color, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(box.corner), to_imgui(box.end()), faded(color), rounding);
}

void draw_chevron(glm::vec2 centre, float reach, bool down) {
    const glm::vec2 tip = down ? glm::vec2(0, reach / 2) : glm::vec2(reach / 2, 0);
    const glm::vec2 wing = down ? glm::vec2(reach, 0) : glm::vec2(0, reach);
    const std::array line = {to_imgui(centre - tip - wing), to_imgui(centre + tip), to_imgui(centre - tip + wing)};
    ImGui::GetWindowDrawList()->AddPolyline(line.data(), line.size(), faded(color::kQuiet), 0, reach * 0.4F);
}

std::string hidden(const char* label) { return std::string("##") + label; }

}  // namespace

void Widgets::note_last_item(const std::string& name) {
    if (ImGui::IsItemVisible()) places_[name] = last_item();
}

void Widgets::panel(const char* id, glm::vec2 position, glm::vec2 pivot, float width_units,
                    const std::function<void()>& contents, ImGuiWindowFlags flags) const {
    const float width = points(width_units);
    const float tallest = std::max(ImGui::GetIO().DisplaySize.y - 2 * points(kScreenMargin), 1.0F);
    ImGui::SetNextWindowPos(to_imgui(position), ImGuiCond_Always, to_imgui(pivot));
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width > 0 ? width : FLT_MAX, tallest});
    if (ImGui::Begin(id, nullptr,
                     flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_AlwaysAutoResize)) {
        contents();
    }
    ImGui::End();
}

void Widgets::text(const std::string& text, ImU32 color, ImFont* font) {
    ImGui::PushFont(font);
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void Widgets::text_at_right(const std::string& text, ImU32 color) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(text.c_str()).x);
    Widgets::text(text, color);
}

void Widgets::heading(const char* title) const {
    ImGui::Dummy({0, points(3)});
    text(title, color::kQuiet, fonts_.heading);
}

bool Widgets::fold(const char* title) {
    bool& open = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(title));
    if (ImGui::InvisibleButton(title, {-FLT_MIN, ImGui::GetFrameHeight()})) open = !open;
    note_last_item(title);
    const Box box = last_item();
    const float size = fonts_.heading->FontSize / scale_.pixels_per_point;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddLine(to_imgui(box.corner), {box.end().x, box.corner.y}, color::kField);
    canvas.AddText(fonts_.heading, size, {box.corner.x, box.centre().y - size / 2 + points(2)},
                   ImGui::IsItemHovered() ? color::kText : color::kQuiet, title);
    draw_chevron({box.end().x - points(10), box.centre().y + points(2)}, points(4), open);
    return open;
}

void Widgets::key_cap(const char* key) const {
    const glm::vec2 padding(points(5), points(1));
    const glm::vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    const glm::vec2 size = from_imgui(ImGui::CalcTextSize(key)) + 2.0F * padding;
    fill({{corner.x, corner.y - padding.y}, size}, color::kHovered, points(4));
    ImGui::GetWindowDrawList()->AddText({corner.x + padding.x, corner.y}, color::kText, key);
    ImGui::Dummy({size.x, ImGui::GetTextLineHeight()});
}

bool Widgets::button(const char* label, float width) {
    const bool pressed = ImGui::Button(label, {width, 0});
    note_last_item(label);
    return pressed;
}

void Widgets::begin_row(const char* label, const char* help, ImU32 color) const {
    ImGui::AlignTextToFramePadding();
    text(label, color);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", help);
    ImGui::SameLine(points(kLabelColumn));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void Widgets::toggle(const char* label, bool& value, const char* help) {
    begin_row(label, help);
    const glm::vec2 size(points(32), points(18));
    if (ImGui::InvisibleButton(label, {size.x, ImGui::GetFrameHeight()})) value = !value;
    note_last_item(label);
    const Box track = {last_item().centre() - size / 2.0F, size};
    const float radius = size.y / 2;
    fill(track, value ? color::kAccent : ImGui::IsItemHovered() ? color::kChosen : color::kHovered, radius);
    ImGui::GetWindowDrawList()->AddCircleFilled(
        {value ? track.end().x - radius : track.corner.x + radius, track.centre().y}, radius - points(3),
        faded(value ? color::with_alpha(color::kPanel, UINT8_MAX) : color::kQuiet));
}

void Widgets::slider(const char* label, float& value, const Range& range, const char* help) {
    begin_row(label, help);
    const auto warp = [&](float number) { return range.logarithmic ? std::log(number) : number; };
    const float share = (warp(value) - warp(range.lowest)) / (warp(range.highest) - warp(range.lowest));
    // A bar that fills up, in place of a handle that would cover the number.
    if (share > 0) {
        fill({from_imgui(ImGui::GetCursorScreenPos()),
              {ImGui::CalcItemWidth() * std::min(share, 1.0F), ImGui::GetFrameHeight()}},
             color::with_alpha(color::kAccent, 56), ImGui::GetStyle().FrameRounding);
    }
    ImGui::SliderFloat(hidden(label).c_str(), &value, range.lowest, range.highest, range.format,
                       ImGuiSliderFlags_NoInput | (range.logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    note_last_item(label);
}

void Widgets::segments(const char* label, int& chosen, std::span<const char* const> words, const char* help) {
    begin_row(label, help);
    const glm::vec2 room(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight());
    fill({from_imgui(ImGui::GetCursorScreenPos()), room}, color::kField, ImGui::GetStyle().FrameRounding);
    float spare = room.x;
    for (const char* word : words) spare -= ImGui::CalcTextSize(word).x;

    ImGui::PushID(label);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int index = 0; index < std::ssize(words); ++index) {
        if (index > 0) ImGui::SameLine(0, 0);
        ImGui::PushStyleColor(ImGuiCol_Button, index == chosen ? color::kHovered : IM_COL32_BLACK_TRANS);
        ImGui::PushStyleColor(ImGuiCol_Text, index == chosen ? color::kText : color::kQuiet);
        const float width = ImGui::CalcTextSize(words[index]).x + spare / static_cast<float>(words.size());
        if (ImGui::Button(words[index], {width, 0})) chosen = index;
        ImGui::PopStyleColor(2);
        note_last_item(std::string(label) + "/" + words[index]);
    }
    ImGui::PopStyleVar();
    ImGui::PopID();
}

void Widgets::menu(const char* label, int& chosen, std::span<const char* const> words, ImU32 color, const char* help) {
    begin_row(label, help, color);
    const Box box = {from_imgui(ImGui::GetCursorScreenPos()), {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()}};
    const bool has_room = ImGui::CalcTextSize(words[chosen]).x + points(28) < box.size.x;
    if (has_room) draw_chevron({box.end().x - points(12), box.centre().y}, points(4), true);
    places_[label] = box;
    if (!ImGui::BeginCombo(hidden(label).c_str(), words[chosen],
                           ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge)) {
        return;
    }
    for (int index = 0; index < std::ssize(words); ++index) {
        ImGui::PushID(index);
        if (ImGui::Selectable(words[index], index == chosen)) chosen = index;
        ImGui::PopID();
        if (!ImGui::IsWindowAppearing()) note_last_item(std::string(label) + "/" + words[index]);
    }
    ImGui::EndCombo();
}

}  // namespace vernier::tools::view
