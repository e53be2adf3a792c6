// What the commands report, and its JSON form. docs/command-line.md lists the keys.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/benchmark.hpp"
#include "sequence/image.hpp"
#include "vernier/vernier.h"

namespace vernier::tools {

inline constexpr const char* kJsonHelp = "Print the report as JSON";

struct ListReport {
    struct Entry {
        const vnr_upscaler* upscaler;
        std::vector<std::string> stages;  // Those that the device can run.
    };
    std::optional<std::string> device;
    std::vector<Entry> upscalers;
};

struct UpscaleReport {
    std::string device;
    vnr_context_desc context;
    std::filesystem::path output;
    size_t frames = 0;
    double seconds = 0;
};

struct BenchReport {
    struct Entry {
        vnr_context_desc context;
        BenchmarkResult result;
    };
    std::string device;
    std::string queue;
    bool still = false;
    std::vector<Entry> entries;
};

struct ShadersReport {
    struct Pass {
        std::string name;
        std::string shader;         // A file's name.
        std::string vertex_shader;  // Empty for compute.
        size_t invocations = 0;
    };
    vnr_context_desc context;
    std::vector<Pass> passes;
};

// Each ends with a newline.
std::string to_json(const ListReport& report);
std::string to_json(const UpscaleReport& report);
std::string to_json(const BenchReport& report);
std::string to_json(const ShadersReport& report);

}  // namespace vernier::tools
