#include "view/settings.hpp"

#include <stdexcept>

#include "cli/auto_option.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tools::view {

std::string Technique::id() const {
    if (kind == Kind::kNative) return "native";
    if (is_auto()) return "auto";
    const std::string full = upscaler->id;
    return full.substr(full.rfind('.') + 1);
}

const char* Technique::name() const { return kind == Kind::kNative ? "Native" : is_auto() ? "Auto" : upscaler->name; }

std::vector<Technique> all_techniques() {
    std::vector<Technique> all;
    for (const vnr_upscaler* upscaler : upscalers()) all.push_back({Technique::Kind::kUpscaler, upscaler});
    all.push_back({Technique::Kind::kAuto});
    all.push_back({Technique::Kind::kNative});
    return all;
}

Technique find_technique(const std::string& id) {
    if (names_auto(id)) return {Technique::Kind::kAuto};
    if (const vnr_upscaler* found = vnr_upscaler_find(id.c_str())) return {Technique::Kind::kUpscaler, found};
    std::string message = "there is no upscaler \"" + id + "\"; the ids are:";
    for (const Technique& technique : all_techniques()) {
        if (technique.id() == id) return technique;
        message.append(" ").append(technique.id());
    }
    throw std::runtime_error(message);
}

std::span<const Option> form_options() {
    static const std::vector<Option> options = {
        {"Stage", &Options::stage, {"Fragment", "Compute"}, "Fragment suits phones, compute desktops.", true},
        {"Precision", &Options::precision, {"fp32", "fp16"}, "The arithmetic on colours.", true},
        {"Fetch", &Options::fetch, {"Gather", "Plain"}, "Plain is for GPUs on which texture gathers are slow.", true},
        {"Passes", &Options::passes, {"Auto", "One", "Two"}, "Auto takes the single pass near ratio 1.", true},
        {"Output", &Options::output, {"Final blit", "Off screen"}, "Off screen, the output gets a pass of its own."},
        {"Still camera", &Options::still_camera, {"Detect", "Never"}, "Cheaper shaders, with camera motion only."},
    };
    return options;
}

std::span<const Option> input_options() {
    static const std::vector<Option> options = {
        {"Colour", &Options::color, {"HDR", "Tone-mapped"}, "Whether tone mapping follows the upscale or precedes it."},
        {"Exposure", &Options::metered, {"Given", "Metered"}, "Given none, an upscaler meters HDR colour itself."},
        {"Motion", &Options::motion, {"Camera", "Image", "Objects"}, "Camera takes it from depth and the matrices."},
        {"Reactive",
         &Options::reactive_mask,
         {"None", "Mask"},
         "The mask marks smoke and sparks, which have no motion."},
        {"Alpha",
         &Options::alpha,
         {"Opaque", "Upscale", "Keep"},
         "What becomes of the output's alpha. It is not shown."},
    };
    return options;
}

vnr_options to_api(const Options& options, const vnr_upscaler& upscaler) {
    const bool has_alpha = options.alpha == VNR_ALPHA_UPSCALED ? upscaler.upscales_alpha : upscaler.keeps_alpha;
    return {.stage = static_cast<vnr_stage>(options.stage),
            .motion = static_cast<vnr_motion>(options.motion),
            .alpha = has_alpha ? static_cast<vnr_alpha>(options.alpha) : VNR_ALPHA_OPAQUE,
            .precision = static_cast<vnr_precision>(options.precision),
            .fetch = static_cast<vnr_fetch>(options.fetch),
            .passes = static_cast<vnr_passes>(options.passes),
            .still_camera = static_cast<vnr_still_camera>(options.still_camera),
            .output = static_cast<vnr_output_pass>(options.output),
            .reactive_mask = options.reactive_mask != 0,
            .sharpen = upscaler.can_sharpen};
}

const char* legend_of(vnr_debug_view view) {
    static constexpr std::array kLegends = {
        "",
        "Red goes right, lime down, cyan left, violet up. Full at 16 pixels, white at 256.",
        "The last frame, moved to match this one. Blue has no history.",
        "Black where the last frame matches; then red, yellow, white. Blue has no history.",
        "Red is near, blue far. Each band is twice the distance.",
        "Black where history is kept; then red, yellow, white.",
        "Green where the mask is set."};
    return kLegends.at(view);
}

}  // namespace vernier::tools::view
