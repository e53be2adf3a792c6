#pragma once

#include <cstddef>

#include "sequence/sequence.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

// Input for timing, cheap enough to draw on the CPU at any size: textured panels in front of a textured wall, seen
// by a camera that circles sideways. The last frame leads back to the first, so the loop can run for ever.
struct BenchScene {
    // Together they overflow a GPU's caches, as a game's freshly drawn frames would.
    static constexpr size_t kFrames = 4;
    static constexpr DepthConvention kDepth = {.reversed = true, .near_plane = 0.1F};

    Size render_size;
    bool still = false;

    [[nodiscard]] FrameParameters parameters(size_t frame, vnr_vec2 jitter) const;
    [[nodiscard]] FrameImages draw(size_t frame, vnr_vec2 jitter) const;
};

}  // namespace vernier::tools
