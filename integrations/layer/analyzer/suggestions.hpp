// Guesses at what a captured frame's parts are, and the profile that follows from them.
#pragma once

#include "layer/analyzer/capture.hpp"
#include "vernier/constants.h"

namespace vernier::layer {

// A step of a pass, or a whole transfer.
struct Place {
    size_t pass = 0, step = 0;
    auto operator<=>(const Place&) const = default;
};

struct SuggestedMatrix {
    Place place;
    size_t block = 0;
    vnr_found_matrix found{};
};

// A pass that render scale would get wrong, or could not shrink.
struct Unscalable {
    Place place;
    std::string cause;
};

struct Suggestions {
    std::optional<uint32_t> depth, scene_color;  // images
    std::optional<Place> post_processing, ui;    // where each begins
    std::vector<SuggestedMatrix> matrices;       // the likeliest first
    bool camera_moved = false;
    std::string profile;  // TOML; empty if too little was found
    std::vector<std::string> doubts;
    std::vector<Unscalable> unscalable;
};

Suggestions suggest(const Capture& capture);

}  // namespace vernier::layer
