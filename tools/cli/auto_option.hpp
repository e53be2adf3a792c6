// `--upscaler auto` and `--budget`.
#pragma once

#include "cli/variant.hpp"
#include "runner/benchmark.hpp"

namespace vernier::tools {

inline constexpr const char* kAutoId = "vernier.auto";
inline constexpr float kDefaultBudget = 4.0F;  // milliseconds

// Where a command has no sizes of its own to ask about.
inline constexpr Size kUsualDisplay = {1920, 1080};
inline constexpr Size kUsualRender = {960, 540};

inline bool names_auto(const std::string& id) { return id == kAutoId || id == "auto"; }
void declare_budget(Arguments& arguments, float& milliseconds, const char* help);

// For BenchScene at these sizes. `auto` chooses whichever of the stage, precision, fetch and passes were not named.
AutoQuestion auto_question(Variant variant, Size display_size, Size render_size, float budget_milliseconds);

// "vernier.fast, compute, fp32, gather, single pass"
std::string to_string(const vnr_auto_candidate& candidate);

}  // namespace vernier::tools
