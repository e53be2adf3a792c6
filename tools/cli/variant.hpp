// The options with which `upscale`, `bench` and `shaders` choose an upscaler's shaders.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "sequence/sequence.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

inline constexpr const char* kDefaultUpscaler = "fast";
inline constexpr const char* kUpscalerHelp = "An id from `vernier list`, or its last word";

// Throws, listing the ids, if there is no such upscaler.
const vnr_upscaler& find_upscaler(const std::string& id);

const char* stage_name(vnr_stage stage);

struct Variant {
    std::string stage = "fragment";
    bool tone_mapped = false;
    bool camera_motion = false;
    bool no_reactive = false;

    void declare(Arguments& arguments);

    // For a frame that comes with motion vectors and a reactive mask.
    [[nodiscard]] vnr_options options(const vnr_upscaler& upscaler) const;
    [[nodiscard]] vnr_context_desc context_desc(const vnr_upscaler& upscaler, Size display_size, Size max_render_size,
                                                const DepthConvention& depth) const;
};

// The sizes of a frame for the commands that read none.
struct Resolution {
    Size display_size = {3840, 2160};
    float scale = 2.0F;

    void declare(Arguments& arguments);
    [[nodiscard]] Size render_size(const vnr_upscaler& upscaler) const;
};

}  // namespace vernier::tools
