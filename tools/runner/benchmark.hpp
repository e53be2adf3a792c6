// Times an upscaler on a device.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "gpu/device.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

struct BenchmarkSettings {
    gpu::Queue queue;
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
    std::vector<std::pair<std::string, double>> pass_ms;
    double record_us = 0;  // CPU time in vnr_vk_record.
    double create_ms = 0;
    vnr_memory memory{};
};

// Upscales BenchScene from desc.max_render_size, with frames submitted back to back so that the GPU's clocks stay up.
// desc.conventions must be those of BenchScene::kDepth, with either kind of colour.
BenchmarkResult run_benchmark(const gpu::Device& device, vnr_context_desc desc, const BenchmarkSettings& settings);

}  // namespace vernier::tools
