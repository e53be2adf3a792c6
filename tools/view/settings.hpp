// Everything that the user can change. The UI edits it, and the stage follows.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "vernier/dynamic_resolution.h"

namespace vernier::tools {
class NetworkOption;
}

namespace vernier::tools::view {

// What makes one side's picture.
struct Technique {
    enum class Kind { kUpscaler, kAuto, kNative };

    Kind kind = Kind::kNative;
    const vnr_upscaler* upscaler = nullptr;  // With kUpscaler.

    [[nodiscard]] bool is_auto() const { return kind == Kind::kAuto; }
    [[nodiscard]] std::string id() const;  // As on the command line.
    [[nodiscard]] const char* name() const;
    bool operator==(const Technique&) const = default;
};

// In the order of the menu: the library's upscalers, auto and native.
std::vector<Technique> all_techniques();
// Throws, listing the ids, if there is none.
Technique find_technique(const std::string& id);

// What selects an upscaler's shaders. Each field is an index into its Option's words.
struct Options {
    int stage = VNR_STAGE_FRAGMENT;
    int precision = VNR_PRECISION_FP32;
    int fetch = VNR_FETCH_GATHER;
    int passes = VNR_PASSES_AUTO;
    int output = VNR_OUTPUT_FINAL_BLIT;
    int still_camera = VNR_STILL_CAMERA_DETECTED;
    int color = VNR_COLOR_HDR;
    int metered = 0;
    int motion = VNR_MOTION_IMAGE;
    int reactive_mask = 1;
    int alpha = VNR_ALPHA_OPAQUE;

    bool operator==(const Options&) const = default;
};

struct Option {
    const char* label;
    int Options::*value;
    std::vector<const char*> words;
    const char* help;
    bool set_by_auto = false;
};

// Those that change only the cost, and those that describe the input.
std::span<const Option> form_options();
std::span<const Option> input_options();

// Without what `upscaler` cannot do.
vnr_options to_api(const Options& options, const vnr_upscaler& upscaler);

// How to read a view's colours, in a line.
const char* legend_of(vnr_debug_view view);

inline constexpr float kLeastBudgetMilliseconds = 0.01F;
inline constexpr float kMostBudgetMilliseconds = 1000;

struct SideSettings {
    Technique technique;
    Options options;
    float sharpness = 0;
    float budget_milliseconds = 4;  // For auto.
    bool full_size = false;         // Drawn at display size, so that the upscaler only anti-aliases.
    vnr_debug_view debug_view = VNR_DEBUG_VIEW_NONE;
    const NetworkOption* network = nullptr;  // From the command line.

    bool operator==(const SideSettings&) const = default;
};

enum SideIndex : size_t { kLeft, kRight };

struct DynamicSettings {
    bool on = false;
    vnr_controller_preset preset = VNR_CONTROLLER_HIGH;
    float frames_per_second = 60;
    float thermal_headroom = 1;

    [[nodiscard]] float budget_milliseconds() const { return 1000 / frames_per_second; }
    bool operator==(const DynamicSettings&) const = default;
};

// What the pictures depend on.
struct StageSettings {
    std::array<SideSettings, 2> sides;
    bool split = true;  // Otherwise the left side is all there is.
    float ratio = 2;    // Display size / render size.
    DynamicSettings dynamic;

    [[nodiscard]] size_t side_count() const { return split ? 2 : 1; }
    bool operator==(const StageSettings&) const = default;
};

struct Magnifier {
    bool on = false;
    float zoom = 4;
    std::array<float, 2> focus = {0.6F, 0.33F};  // Shares of the picture's width and height.
};

struct GenerationSettings {
    bool on = false;
    uint32_t multiplier = 2;
    vnr_interpolation method = VNR_INTERPOLATION_FULL;  // For a scene.
    bool variable_refresh = false;
};

struct Settings {
    StageSettings stage;
    GenerationSettings generation;
    float load_milliseconds = 0;  // At display size.
    bool paused = false;
    float speed = 1;    // Of the scene's motion and the camera's tour.
    float wipe = 0.5F;  // The share of the picture's width that is the left side's.
    Magnifier magnifier;
    bool show_ui = true;
    bool show_keys = false;
};

// What the user asked for once, since the last frame.
struct Requests {
    bool step = false;
    bool tour = false;
    bool screenshot = false;
    bool quit = false;
};

}  // namespace vernier::tools::view
