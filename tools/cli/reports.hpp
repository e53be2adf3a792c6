// What the commands report, and its JSON form. docs/command-line.md lists the keys.
#pragma once

#include <array>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "runner/benchmark.hpp"
#include "sequence/image.hpp"
#include "vernier/pass_list.h"

namespace vernier::tools {

inline constexpr const char* kJsonHelp = "Print the report as JSON";

// Each flag of vnr_form, with its JSON key and its name in text.
struct FormFlag {
    bool vnr_form::*flag;
    const char* key;
    const char* name;
};
inline constexpr std::array<FormFlag, 5> kFormFlags = {{
    {&vnr_form::still_camera, "still_camera", "still camera"},
    {&vnr_form::single_pass, "single_pass", "single pass"},
    {&vnr_form::off_screen, "off_screen", "off-screen"},
    {&vnr_form::sharpened, "sharpened", "sharpened"},
    {&vnr_form::metered_exposure, "metered_exposure", "metered exposure"},
}};

// What ran: a network goes by its inference, and not by the option.
vnr_precision precision_of(const vnr_options& options, const vnr_form& form);

// "single pass, sharpened", "inference: matrices", or "standard" with no flag set.
std::string to_string(const vnr_form& form);

// "llvmpipe (LLVM 15.0.6, 256 bits), Vulkan 1.3"
std::string to_string(const Device::Properties& device);

// What selects the shaders, beside a context's descriptor.
struct ShaderChoice {
    float sharpness = 0;
    bool float16 = false;
};

struct ListReport {
    struct Entry {
        const vnr_upscaler* upscaler;
        std::vector<std::string> stages;    // Those that the device can run.
        std::vector<std::string> forms;     // As the options that select them.
        std::vector<std::string> refusals;  // Why it cannot run the other stages.
    };
    std::optional<Device::Properties> device;
    std::vector<Entry> upscalers;
    std::optional<vnr_auto_pick> auto_pick;  // By the rules, for the usual sizes and the default budget.
};

struct UpscaleReport {
    Device::Properties device;
    vnr_context_desc context;
    ShaderChoice choice;
    std::filesystem::path output;
    std::vector<vnr_form> forms;  // One for each frame.
    double seconds = 0;

    [[nodiscard]] size_t frames_with(const FormFlag& flag) const;
    [[nodiscard]] vnr_inference inference() const { return forms.empty() ? VNR_INFERENCE_AUTO : forms[0].inference; }
};

struct InterpolateReport {
    Device::Properties device;
    vnr_context_desc context;
    std::filesystem::path output;
    float moment = 0;
    size_t frames = 0;
    double seconds = 0;
};

struct PicturesReport {
    struct Entry {
        std::filesystem::path input;
        std::filesystem::path output;
        Size input_size;
        Size output_size;
        std::vector<std::string> notes;
        std::optional<std::string> error;
    };
    std::string upscaler;
    Device::Properties device;
    std::vector<Entry> pictures;
    size_t skipped = 0;
    size_t contexts = 0;
    double seconds = 0;
};

struct BenchReport {
    struct Entry {
        vnr_context_desc context;
        std::optional<size_t> candidate;  // Its place in chosen->candidates.
        BenchmarkResult result;
        gpu::PassStatistics statistics;

        [[nodiscard]] bool has_sizes_of(const Entry& other) const;
    };
    Device::Properties device;
    std::string queue;
    bool still = false;
    bool default_framebuffer = false;
    ShaderChoice choice;
    std::vector<Entry> entries;
    float budget_ms = 0;
    std::optional<AutoResult> chosen;  // With it, every form on the pick's rung has an entry.
    std::string why_no_statistics;     // A sentence, if they were asked for and there are none.

    // Over `bilinear` in the same stage and sizes, if that has an entry.
    [[nodiscard]] std::optional<double> over_floor_ms(const Entry& entry) const;
    // What `auto` measured, if it did.
    [[nodiscard]] std::optional<double> trial_ms(const Entry& entry) const;
    [[nodiscard]] const Entry* picked() const;
    // These two need `chosen`, and go by the entries' times.
    [[nodiscard]] const Entry& fastest_like_pick() const;
    [[nodiscard]] double pick_excess_percent() const;
};

struct ShadersReport {
    static constexpr const char* kWeightsFile = "weights.bin";  // What a buffer with `contents` is to hold.

    struct Files {
        std::string shader;
        std::string vertex_shader;  // Empty for compute.
    };
    vnr_context_desc context;
    ShaderChoice choice;
    std::string target;
    vnr_list_resources resources{};
    vnr_pass_list list{};
    std::vector<Files> files;  // One for each pass.
};

// The files that a ShadersReport's JSON names, or nothing if it is no such report.
std::optional<std::vector<std::string>> shader_files_of_report(std::istream& json);

// Each ends with a newline.
std::string to_json(const ListReport& report);
std::string to_json(const UpscaleReport& report);
std::string to_json(const InterpolateReport& report);
std::string to_json(const PicturesReport& report);
std::string to_json(const BenchReport& report);
std::string to_json(const ShadersReport& report);

}  // namespace vernier::tools
