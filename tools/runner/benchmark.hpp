// Times an upscaler on a device.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runner/device.hpp"

namespace vernier::tools {

struct BenchmarkSettings {
    Format output = Format::kRgba16f;
    bool still = false;
    bool auto_exposure = false;
    float sharpness = 0;
    double seconds = 0;  // To measure for, after warming up for half as long.
};

// Times are medians over the measured frames.
struct BenchmarkResult {
    vnr_form form{};
    size_t frames = 0;
    double gpu_ms = 0;
    double interval_ms = 0;  // The mean from one frame to the next, by the CPU's clock.
    std::vector<std::pair<std::string, double>> pass_ms;
    double record_us = 0;       // CPU time to record a frame.
    double create_ms = 0;       // With an empty pipeline or program cache.
    double warm_create_ms = 0;  // With the cache that the first context filled.
    double first_frame_ms = 0;  // Until the first context's first frame has ended: an OpenGL driver compiles then.
    vnr_memory memory{};
};

// Upscales BenchScene from desc.max_render_size, with frames submitted back to back so that the GPU's clocks stay up.
// desc.conventions must be those of BenchScene::kDepth, with either kind of colour.
BenchmarkResult run_benchmark(Device& device, vnr_context_desc desc, const BenchmarkSettings& settings);

}  // namespace vernier::tools
