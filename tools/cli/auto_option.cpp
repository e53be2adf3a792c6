#include "cli/auto_option.hpp"

#include <fmt/core.h>

#include "runner/bench_scene.hpp"

namespace vernier::tools {

void declare_budget(Arguments& arguments, float& milliseconds, const char* help) {
    arguments.number("--budget", milliseconds, 0.001F, 100'000.0F, help);
}

AutoQuestion auto_question(Variant variant, Size display_size, Size render_size, float budget_milliseconds) {
    // The default upscaler takes every other option and input, and no time depends on the weights.
    variant.network.drop_weights();
    return {variant.context_desc(find_upscaler(kDefaultUpscaler), display_size, render_size, BenchScene::kDepth),
            {.budget_milliseconds = budget_milliseconds,
             .either_stage = variant.stage.empty(),
             .keep_precision = !variant.precision.empty(),
             .keep_fetch = !variant.fetch.empty(),
             .keep_passes = !variant.passes.empty()}};
}

std::string to_string(const vnr_auto_candidate& candidate) {
    const vnr_options& options = candidate.options;
    return fmt::format("{}, {}, {}, {}{}", candidate.upscaler->id, name_of(options.stage), name_of(options.precision),
                       name_of(options.fetch), candidate.single_pass ? ", single pass" : "");
}

}  // namespace vernier::tools
