// The options with which `upscale`, `bench` and `shaders` choose an upscaler's shaders.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "cli/network_option.hpp"
#include "sequence/sequence.hpp"
#include "vernier/auto.h"

namespace vernier::tools {

inline constexpr const char* kDefaultUpscaler = "quality";
inline constexpr const char* kUpscalerHelp = "An id from `vernier list`, or its last word";
inline constexpr const char* kStillHelp = "Keep the camera still; with --camera-motion that selects cheaper shaders";

// Throws, listing the ids, if there is no such upscaler.
const vnr_upscaler& find_upscaler(const std::string& id);

// The command line's words for the API's enumerators.
const char* name_of(vnr_stage stage);
const char* name_of(vnr_precision precision);
const char* name_of(vnr_fetch fetch);
const char* name_of(vnr_alpha alpha);

// From VNR_INTERPOLATION_FULL on.
inline constexpr std::array kInterpolationNames = {"full", "vectors", "color"};
vnr_interpolation find_interpolation(const std::string& name);
// The upscaler's id, or the method of interpolation.
const char* name_of(const vnr_context_desc& context);

struct Variant {
    std::string stage;  // These four are empty unless they were named.
    std::string precision;
    std::string fetch;
    std::string passes;
    std::string output_pass = "blit";
    std::string alpha = "opaque";
    float sharpness = 0;
    bool mediump = false;
    bool no_still = false;
    bool auto_exposure = false;
    bool tone_mapped = false;
    bool camera_motion = false;
    bool no_reactive = false;
    NetworkOption network;

    void declare(Arguments& arguments);

    // Names the form that `auto` chose.
    void adopt(const vnr_auto_candidate& choice);

    // For a command line that names no upscaler: `usual`, unless there are weights.
    [[nodiscard]] const char* default_upscaler(const char* usual = kDefaultUpscaler) const;
    // With `choosing`, also if the precision is left to `auto` or to a network.
    [[nodiscard]] bool wants_float16(bool choosing = false) const;
    // The option that asks for more than the upscaler can do, if any.
    [[nodiscard]] std::optional<std::string> beyond(const vnr_upscaler& upscaler) const;
    // For frames that come with motion vectors and a reactive mask. Throws if the options contradict each other or ask
    // for more than the upscaler can do.
    [[nodiscard]] vnr_context_desc context_desc(const vnr_upscaler& upscaler, Size display_size, Size max_render_size,
                                                const DepthConvention& depth) const;
};

// The frame of the commands that read none.
struct SteadyFrame {
    Size display_size = {3840, 2160};
    float scale = 2.0F;
    bool still = false;

    void declare(Arguments& arguments);
    [[nodiscard]] Size render_size(const vnr_upscaler& upscaler) const;
};

}  // namespace vernier::tools
