#include <fmt/core.h>

#include <algorithm>

#include "cli/debug_view_option.hpp"
#include "view/ui/panels.hpp"

namespace vernier::tools::view {
namespace {

// Enough to overwhelm any controller, but not for a driver's watchdog to end the frame.
constexpr float kLargestLoadInBudgets = 4;
constexpr float kLargestLoadMilliseconds = 500;

void draw_title(const UiFrame& ui, const std::string& subject_name) {
    Widgets::text("Vernier", color::kText, ui.widgets.fonts().strong);
    const uint64_t count = ui.playback.frame_count();
    const Sequence* sequence = ui.stage.sequence();
    const uint64_t index = std::max<uint64_t>(count, 1) - 1;
    Widgets::text_at_right(sequence != nullptr
                               ? fmt::format("frame {} of {}", index % sequence->frames.size(), sequence->frames.size())
                               : fmt::format("frame {}", index),
                           color::kQuiet);
    ImGui::PushTextWrapPos();
    Widgets::text(subject_name, color::kQuiet);
    ImGui::PopTextWrapPos();
}

void draw_playback(const UiFrame& ui) {
    const float width = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
    if (ui.widgets.button(ui.settings.paused ? "Play" : "Pause", width)) ui.settings.paused = !ui.settings.paused;
    ImGui::SameLine();
    ui.requests.step |= ui.widgets.button("Step", width);
    ImGui::SameLine();
    ImGui::BeginDisabled(ui.playback.touring());
    ui.requests.tour |= ui.widgets.button("Tour", width);
    ImGui::EndDisabled();
    ui.widgets.slider("Speed", ui.settings.speed, {0, 2, "%.2f×"},
                      "At 0 a scene stands still while the upscalers run on.");
}

void draw_technique_menu(const UiFrame& ui, SideIndex side, const char* label) {
    const std::vector<Technique> techniques = all_techniques();
    std::vector<const char*> names(techniques.size());
    std::ranges::transform(techniques, names.begin(), &Technique::name);
    Technique& technique = ui.settings.stage.sides[side].technique;
    auto chosen = static_cast<int>(std::ranges::find(techniques, technique) - techniques.begin());
    ui.widgets.menu(label, chosen, names, color::kSides[side], "Native is drawn at display size, and not upscaled.");
    technique = techniques[chosen];
    if (!technique.is_auto()) return;
    ImGui::PushID(label);
    ui.widgets.slider("Budget", ui.settings.stage.sides[side].budget_milliseconds,
                      {kLeastBudgetMilliseconds, kMostBudgetMilliseconds, "%.2f ms", true},
                      "Auto takes the best upscaler that fits, in its fastest form.");
    ImGui::PopID();
}

void draw_comparison(const UiFrame& ui) {
    ui.widgets.heading("COMPARE");
    draw_technique_menu(ui, kLeft, "Upscaler");
    ui.widgets.toggle("Split screen", ui.settings.stage.split, "Drag the line between the sides.");
    if (ui.settings.stage.split) draw_technique_menu(ui, kRight, "Against");
    Magnifier& magnifier = ui.settings.magnifier;
    ui.widgets.toggle("Magnifier", magnifier.on, "Drag its square, or press M where you want it.");
    if (magnifier.on)
        ui.widgets.slider("Zoom", magnifier.zoom, {2, 16, "%.0f×"}, "Screen pixels for each of the picture's.");
}

void draw_generation(const UiFrame& ui) {
    static constexpr std::array kMultipliers = {"2×", "3×", "4×"};
    static constexpr std::array kMethods = {"Full", "Vectors", "Colour"};  // By vnr_interpolation, from 1.
    GenerationSettings& generation = ui.settings.generation;
    ui.widgets.toggle("Generate", generation.on, "Frame generation. Real frames slow down to leave the display room.");
    if (!generation.on) return;
    int chosen = static_cast<int>(generation.multiplier) - 2;
    ui.widgets.segments("Presents", chosen, kMultipliers, "For each real frame.");
    generation.multiplier = chosen + 2;
    if (ui.stage.sequence() == nullptr) {
        chosen = generation.method - VNR_INTERPOLATION_FULL;
        ui.widgets.segments("Method", chosen, kMethods, "Depth and motion with optical flow, or either alone.");
        generation.method = static_cast<vnr_interpolation>(chosen + VNR_INTERPOLATION_FULL);
    }
    ui.widgets.toggle("Variable", generation.variable_refresh, "Pace for a display with variable refresh.");
}

void draw_presets(const UiFrame& ui, vnr_controller_preset& preset) {
    static constexpr std::array kPresets = {VNR_CONTROLLER_LOW, VNR_CONTROLLER_MIDDLE, VNR_CONTROLLER_HIGH};
    static constexpr std::array kNames = {"Low", "Middle", "High"};
    auto chosen = static_cast<int>(std::ranges::find(kPresets, preset) - kPresets.begin());
    ui.widgets.segments("Device", chosen, kNames, "The preset for the range of sizes and the margin.");
    preset = kPresets.at(chosen);
}

void draw_resolution(const UiFrame& ui) {
    DynamicSettings& dynamic = ui.settings.stage.dynamic;
    ui.widgets.heading("RESOLUTION");
    ImGui::BeginDisabled(dynamic.on);
    ui.widgets.slider("Ratio", ui.settings.stage.ratio, {1, 3, "%.1f×"}, "Display size / render size, on each axis.");
    ImGui::EndDisabled();
    ui.widgets.toggle("Dynamic", dynamic.on, "The controller picks the render size that holds a frame rate.");
    if (dynamic.on) {
        ui.widgets.slider("Target", dynamic.frames_per_second, {1, 1000, "%.0f fps", true},
                          "For the left side's scene, load and upscale.");
        draw_presets(ui, dynamic.preset);
        ui.widgets.slider("Headroom", dynamic.thermal_headroom, {}, "Thermal: below 0.3 the budget shrinks.");
    }
    const float largest_load =
        std::min(kLargestLoadInBudgets * dynamic.budget_milliseconds(), kLargestLoadMilliseconds);
    ui.settings.load_milliseconds = std::min(ui.settings.load_milliseconds, largest_load);
    ui.widgets.slider("Extra load", ui.settings.load_milliseconds, {0, largest_load, "%.1f ms"},
                      "Idle GPU work: this long at display size, and less with fewer pixels.");
}

void draw_option_rows(const UiFrame& ui, std::span<const Option> rows, size_t index) {
    SideSettings& side = ui.settings.stage.sides.at(index);
    // These show what runs, which auto or a sequence's lack of images may make other than what was asked for.
    const Options in_use = ui.stage.side(index).options_in_use();
    for (const Option& row : rows) {
        int chosen = in_use.*row.value;
        ImGui::BeginDisabled(row.set_by_auto && side.technique.is_auto());
        ui.widgets.segments(row.label, chosen, row.words, row.help);
        ImGui::EndDisabled();
        if (chosen != in_use.*row.value) side.options.*row.value = chosen;
    }
}

void draw_options(const UiFrame& ui) {
    static constexpr std::array kSideNames = {"Left", "Right"};
    int& edited = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("edited side"));
    ui.widgets.heading("OPTIONS");
    if (ui.settings.stage.split) {
        ui.widgets.segments("Side", edited, kSideNames, "Each side has its own options.");
    } else {
        edited = kLeft;
    }
    SideSettings& side = ui.settings.stage.sides.at(edited);
    const vnr_upscaler* upscaler = ui.stage.side(edited).upscaler();

    ImGui::BeginDisabled(upscaler == nullptr || !upscaler->can_sharpen);
    ui.widgets.slider("Sharpness", side.sharpness, {}, "It stays out of the history.");
    ImGui::EndDisabled();
    int view = side.debug_view;
    ui.widgets.menu("Debug view", view, debug_view_names(), color::kQuiet,
                    "What a temporal upscaler made of its inputs.");
    side.debug_view = static_cast<vnr_debug_view>(view);
    if (ui.widgets.fold("SHADERS")) {
        ImGui::BeginDisabled(upscaler == nullptr);
        draw_option_rows(ui, form_options(), edited);
        ImGui::EndDisabled();
    }
    if (ui.widgets.fold("INPUT")) {
        ImGui::BeginDisabled(upscaler == nullptr);
        draw_option_rows(ui, input_options(), edited);
        if (ui.stage.sequence() == nullptr) {
            ui.widgets.toggle("Full size", side.full_size, "Draw this side at display size: anti-aliasing alone.");
        }
        ImGui::EndDisabled();
    }
}

}  // namespace

void draw_settings_panel(const UiFrame& ui, const std::string& subject_name) {
    ui.widgets.panel("settings", glm::vec2(ui.widgets.points(kScreenMargin)), {0, 0}, kSettingsPanelWidth, [&] {
        draw_title(ui, subject_name);
        draw_playback(ui);
        draw_comparison(ui);
        draw_generation(ui);
        if (ui.stage.sequence() == nullptr) draw_resolution(ui);
        draw_options(ui);
    });
}

}  // namespace vernier::tools::view
