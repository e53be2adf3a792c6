#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "view/ui/panels.hpp"

namespace vernier::tools::view {
namespace {

constexpr ImU32 kShadow = IM_COL32(0, 0, 0, 90);

Box in_points(const UiFrame& ui, const Box& pixels) {
    const float density = ui.widgets.scale().pixels_per_point;
    return {pixels.corner / density, pixels.size / density};
}

// An unseen area behind the panels. Returns how far it was dragged in this frame.
glm::vec2 drag_area(const UiFrame& ui, const char* name, const Box& box, ImGuiMouseCursor cursor) {
    ImGui::SetNextWindowPos(to_imgui(box.corner));
    ImGui::SetNextWindowSize(to_imgui(box.size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::InvisibleButton(name, to_imgui(box.size));
    ui.widgets.note_last_item(name);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(cursor);
    const bool dragged = ImGui::IsItemActive() && !ImGui::IsItemActivated();
    ImGui::End();
    ImGui::PopStyleVar(2);
    return dragged ? from_imgui(ImGui::GetIO().MouseDelta) : glm::vec2(0);
}

void draw_wipe(const UiFrame& ui, const Box& picture, float x) {
    const auto points = [&](float units) { return ui.widgets.points(units); };
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    canvas.AddRectFilled({x - points(2), picture.corner.y}, {x + points(2), picture.end().y}, kShadow);
    canvas.AddRectFilled({x - points(1), picture.corner.y}, {x + points(1), picture.end().y}, color::kText);
    const float y = picture.centre().y;
    const float radius = points(14);
    canvas.AddCircleFilled({x, y}, radius + points(1.5F), kShadow);
    canvas.AddCircleFilled({x, y}, radius, color::kText);
    for (const float way : {-1.0F, 1.0F}) {
        canvas.AddTriangleFilled({x + way * points(9), y}, {x + way * points(3), y + way * points(5)},
                                 {x + way * points(3), y - way * points(5)}, color::kPanel);
    }
    const Box grip = {{x - radius, picture.corner.y}, {2 * radius, picture.size.y}};
    const float moved = drag_area(ui, "Wipe", grip, ImGuiMouseCursor_ResizeEW).x;
    ui.settings.wipe = std::clamp(ui.settings.wipe + moved / picture.size.x, 0.0F, 1.0F);
}

std::string describe(const Stage& stage, const Side& side) {
    if (!side.problem().empty()) return side.problem();
    if (const vnr_debug_view view = side.settings().debug_view; view != VNR_DEBUG_VIEW_NONE) {
        return side.debug_view() == view ? fmt::format("{} view. {}", vnr_debug_view_name(view), legend_of(view))
                                         : fmt::format("has no {} view", vnr_debug_view_name(view));
    }
    if (side.upscaler() == nullptr)
        return stage.sequence() != nullptr ? "the sequence's reference" : "no anti-aliasing";
    const std::optional<vnr_auto_pick> pick = side.auto_pick();
    if (!pick) return "from " + spelled(side.render_size());
    const char* remark = !pick->is_final ? ", measuring" : !pick->fits ? ", over budget" : "";
    return fmt::format("{} from {}{}", side.upscaler()->name, spelled(side.render_size()), remark);
}

// `pivot` is the share of its width that lies before `position`.
void draw_label(const UiFrame& ui, size_t index, glm::vec2 position, float pivot, bool with_detail) {
    constexpr float kWidestUnits = 320;
    const Side& side = ui.stage.side(index);
    const char* name = side.settings().technique.name();
    const std::string detail = with_detail ? describe(ui.stage, side) : "";
    const ImFont* strong = ui.widgets.fonts().strong;
    const float strong_size = strong->FontSize / ui.widgets.scale().pixels_per_point;
    const float widest = ui.widgets.points(kWidestUnits);
    const glm::vec2 name_size = from_imgui(strong->CalcTextSizeA(strong_size, FLT_MAX, 0, name));
    const glm::vec2 detail_size =
        with_detail ? from_imgui(ImGui::CalcTextSize(detail.c_str(), nullptr, false, widest)) : glm::vec2(0);
    const glm::vec2 padding = glm::vec2(ui.widgets.points(11), ui.widgets.points(7)) * (with_detail ? 1.0F : 0.6F);
    const glm::vec2 inside(std::max(name_size.x, detail_size.x), name_size.y + detail_size.y);
    const glm::vec2 size = inside + 2.0F * padding;
    const glm::vec2 corner = glm::round(glm::vec2(position.x - pivot * size.x, position.y));

    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    canvas.AddRectFilled(to_imgui(corner), to_imgui(corner + size), color::kPanel, padding.y);
    canvas.AddText(strong, strong_size, to_imgui(corner + padding + glm::vec2(pivot * (inside.x - name_size.x), 0)),
                   color::kSides.at(index), name);
    canvas.AddText(nullptr, 0, to_imgui(corner + padding + glm::vec2(pivot * (inside.x - detail_size.x), name_size.y)),
                   side.problem().empty() ? color::kQuiet : color::kWarning, detail.c_str(), nullptr, widest);
}

void draw_outline(const UiFrame& ui, const Box& box, ImU32 color) {
    const float width = ui.widgets.points(2);
    const glm::vec2 corner = box.corner - width / 2;
    const glm::vec2 end = box.end() + width / 2;
    ImGui::GetBackgroundDrawList()->AddRect(to_imgui(corner), to_imgui(end), kShadow, width, 0, 2 * width);
    ImGui::GetBackgroundDrawList()->AddRect(to_imgui(corner), to_imgui(end), color, width, 0, width);
}

void draw_magnifier(const UiFrame& ui, const Arrangement& arrangement, const Box& picture) {
    const Box magnified = in_points(ui, arrangement.magnified);
    draw_outline(ui, magnified, color::kText);
    const float reach = ui.widgets.points(6);
    const glm::vec2 moved =
        drag_area(ui, "Magnified", {magnified.corner - reach, magnified.size + 2 * reach}, ImGuiMouseCursor_ResizeAll);
    for (const int axis : {0, 1}) {
        float& focus = ui.settings.magnifier.focus.at(axis);
        focus = std::clamp(focus + moved[axis] / picture.size[axis], 0.0F, 1.0F);
    }
    for (size_t side = 0; side < arrangement.insets.size(); ++side) {
        const Box inset = in_points(ui, arrangement.insets[side].box);
        draw_outline(ui, inset, color::kSides.at(side));
        ImGui::GetBackgroundDrawList()->PushClipRect(to_imgui(inset.corner), to_imgui(inset.end()));
        draw_label(ui, side, inset.corner + ui.widgets.points(6), 0, false);
        ImGui::GetBackgroundDrawList()->PopClipRect();
    }
}

}  // namespace

void draw_overlays(const UiFrame& ui, const Arrangement& arrangement) {
    const Box picture = in_points(ui, arrangement.picture.box);
    const float margin = ui.widgets.points(kScreenMargin);
    const float top = picture.corner.y + margin;
    if (ui.stage.settings().split) {
        const float wipe = arrangement.wipe / ui.widgets.scale().pixels_per_point;
        Box line = picture;
        for (const Lens& inset : arrangement.insets) {
            const Box box = in_points(ui, inset.box);
            const bool crosses = wipe > box.corner.x && wipe < box.end().x;
            if (crosses) line.size.y = std::clamp(box.corner.y - line.corner.y, 1.0F, picture.size.y);
        }
        draw_wipe(ui, line, wipe);
        draw_label(ui, kLeft, {wipe - margin, top}, 1, true);
        draw_label(ui, kRight, {wipe + margin, top}, 0, true);
    } else {
        draw_label(ui, kLeft, {picture.centre().x, top}, 0.5F, true);
    }
    if (!arrangement.insets.empty()) draw_magnifier(ui, arrangement, picture);
}

}  // namespace vernier::tools::view
