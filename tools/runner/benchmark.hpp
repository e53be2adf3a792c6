// Times an upscaler, or interpolation, on a device.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "gpu/pipeline_statistics.hpp"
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

struct AutoResult {
    std::vector<vnr_auto_candidate> candidates;
    vnr_auto_candidate by_rules{};
    vnr_auto_pick pick{};
    size_t frames = 0;      // Those that measuring was spread over.
    double prepare_ms = 0;  // CPU time between them, most of it compiling.
};

// Compiles nothing.
AutoResult pick_by_rules(Device& device, const AutoQuestion& question, Format output = Format::kRgba16f);

// Upscales BenchScene from desc.max_render_size, with frames submitted back to back so that the GPU's clocks stay up.
// desc.conventions must be those of BenchScene::kDepth, with either kind of colour.
class Benchmark {
public:
    Benchmark(Device& device, const BenchmarkSettings& settings);
    ~Benchmark();

    BenchmarkResult run(vnr_context_desc desc);
    // By pass, of the frames that run() times. The device must be a watched VulkanDevice that gives statistics.
    gpu::PassStatistics statistics(const vnr_context_desc& desc);
    // As a game would: the rules' pick upscales each frame, after that frame's trials.
    AutoResult measure(const AutoQuestion& question);

private:
    struct Scene;
    class Player;

    const Scene& scene_for(const vnr_context_desc& desc);

    Device& device_;
    BenchmarkSettings settings_;
    std::unique_ptr<Scene> scene_;  // The latest, as drawing one can take longer than timing it.
};

}  // namespace vernier::tools
