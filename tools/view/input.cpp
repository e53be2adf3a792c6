#include "view/input.hpp"

#include <SDL_events.h>
#include <imgui.h>

#include <algorithm>

namespace vernier::tools::view {
namespace {

constexpr float kRadiansPerWindowHeight = 2;
constexpr float kHurry = 4;
// A stall must not throw the camera out of the scene.
constexpr float kLongestFlightSeconds = 0.25F;

void flip(bool& value) { value = !value; }

void toggle_magnifier(const KeyPress& press) {
    Magnifier& magnifier = press.settings.magnifier;
    flip(magnifier.on);
    if (magnifier.on && press.pointer) magnifier.focus = {press.pointer->x, press.pointer->y};
}

void swap_sides(const KeyPress& press) {
    std::swap(press.settings.stage.sides[kLeft], press.settings.stage.sides[kRight]);
}

void next_debug_view(const KeyPress& press) {
    StageSettings& stage = press.settings.stage;
    vnr_debug_view& view = stage.sides[stage.split && press.shifted ? kRight : kLeft].debug_view;
    const auto next = static_cast<vnr_debug_view>(view + 1);
    view = vnr_debug_view_name(next) != nullptr ? next : VNR_DEBUG_VIEW_NONE;
}

void back_out(const KeyPress& press) {
    press.requests.quit = !press.settings.show_keys;
    press.settings.show_keys = false;
}

// 1 to 9 count down the menu, and 0 is its last entry. They go by position, since some layouts need Shift for digits.
void choose_technique(const SDL_Keysym& key, bool right, StageSettings& stage) {
    const std::vector<Technique> techniques = all_techniques();
    const size_t index = key.scancode == SDL_SCANCODE_0 ? techniques.size() - 1 : key.scancode - SDL_SCANCODE_1;
    if (index >= techniques.size()) return;
    stage.sides[right ? kRight : kLeft].technique = techniques[index];
    stage.split |= right;
}

}  // namespace

std::span<const Binding> bindings() {
    using Press = const KeyPress&;
    static constexpr Binding kBindings[] = {
        {"Drag", "Orbit", 0, nullptr, true},
        {"Right drag", "Look round", 0, nullptr, true},
        {"Wheel", "Move closer or away", 0, nullptr, true},
        {"W A S D Q E", "Fly; faster with Shift", 0, nullptr, true},
        {"T", "Back to the tour", SDLK_t, [](Press press) { press.requests.tour = true; }, true},
        {"Space", "Pause or play", SDLK_SPACE, [](Press press) { flip(press.settings.paused); }},
        {"N", "Step to the next frame", SDLK_n, [](Press press) { press.requests.step = true; }},
        {"1 to 9, 0", "Choose the upscaler; with Shift, the right side's"},
        {"C", "Split screen", SDLK_c, [](Press press) { flip(press.settings.stage.split); }},
        {"X", "Swap the sides", SDLK_x, swap_sides},
        {"M", "Magnifier, at the pointer", SDLK_m, toggle_magnifier},
        {"V", "Next debug view; with Shift, the right side's", SDLK_v, next_debug_view},
        {"R", "Dynamic resolution", SDLK_r, [](Press press) { flip(press.settings.stage.dynamic.on); }, true},
        {"G", "Frame generation", SDLK_g, [](Press press) { flip(press.settings.generation.on); }},
        {"P", "Screenshot, into the current folder", SDLK_p, [](Press press) { press.requests.screenshot = true; }},
        {"Tab", "Hide or show the panels", SDLK_TAB, [](Press press) { flip(press.settings.show_ui); }},
        {"H", "These keys", SDLK_h, [](Press press) { flip(press.settings.show_keys); }},
        {"Esc", "Quit", SDLK_ESCAPE, back_out},
    };
    return kBindings;
}

void press_key(const SDL_KeyboardEvent& event, const KeyPress& press, bool has_scene) {
    const SDL_Keysym& key = event.keysym;
    // Chords are the desktop's. Only stepping repeats.
    if ((key.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI)) != 0 || (event.repeat != 0 && key.sym != SDLK_n)) return;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0) {
        choose_technique(key, press.shifted, press.settings.stage);
        return;
    }
    const auto bound = std::ranges::find(bindings(), key.sym, &Binding::code);
    if (bound != bindings().end() && bound->act != nullptr && (has_scene || !bound->needs_scene)) bound->act(press);
}

Steering read_steering(float seconds) {
    const ImGuiIO& io = ImGui::GetIO();
    Steering steering;
    if (!io.WantCaptureMouse) {
        const glm::vec2 turn = glm::vec2(io.MouseDelta.x, io.MouseDelta.y) * kRadiansPerWindowHeight / io.DisplaySize.y;
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Left)) steering.orbit = turn;
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Right)) steering.look = turn;
        steering.dolly = io.MouseWheel;
    }
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    const auto axis = [&](SDL_Scancode more, SDL_Scancode less) { return static_cast<float>(held[more] - held[less]); };
    steering.fly = glm::vec3(axis(SDL_SCANCODE_D, SDL_SCANCODE_A), axis(SDL_SCANCODE_E, SDL_SCANCODE_Q),
                             axis(SDL_SCANCODE_W, SDL_SCANCODE_S)) *
                   std::min(seconds, kLongestFlightSeconds) * ((SDL_GetModState() & KMOD_SHIFT) != 0 ? kHurry : 1);
    return steering;
}

}  // namespace vernier::tools::view
