// The dynamic resolution controller in a closed loop: a real scene and real GPU timers, under a load that steps.
#pragma once

#include <vector>

#include "render/headless_game.hpp"
#include "vernier/dynamic_resolution.h"

namespace vernier::tools {

struct HoldSettings {
    render::GameSettings game;
    vnr_controller_desc controller{};  // The run chooses the frame rate.
    float seconds = 8;
    uint32_t frames = 0;  // If not 0, in place of `seconds`.
};

struct HoldFrame {
    Size render_size;
    float scale = 0;
    float gpu_milliseconds = 0;
    float cpu_milliseconds = 0;
    bool missed = false;
};

// A stretch of frames under one load.
struct HoldPhase {
    bool heavy = false;
    std::vector<HoldFrame> frames;
};

struct HoldRun {
    float budget_milliseconds = 0;
    std::vector<HoldPhase> phases;
    vnr_controller_status status{};  // At the end.
};

inline constexpr uint32_t kHoldPhases = 5;

// Fits a budget and two loads to the device, and plays light and heavy phases in turn. At the size that suits the light
// load, a frame under the heavy one takes half as long again.
HoldRun run_hold(const gpu::Device& device, const render::Scene& scene, const HoldSettings& settings);

}  // namespace vernier::tools
