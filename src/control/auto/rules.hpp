// What auto_rules.json says of a GPU. docs/auto.md describes that file.
#pragma once

#include <span>
#include <string_view>

#include "core/technique.hpp"

namespace vernier::choosing {

// Forms that give one picture.
struct Rung {
    const char* upscaler = nullptr;
    std::string_view passes;       // "one", "two", or empty for either
    double single_pass_up_to = 0;  // the ratio up to which VNR_PASSES_ONE is as good as two passes
};

inline constexpr size_t kMaxRungs = 8;

// The best picture first.
std::span<const Rung> ladder();

// Changes with the file.
std::string_view rules_digest();

struct Gpu {
    explicit Gpu(std::string_view name);

    // For a frame at the descriptor's largest sizes, with its upscaler and options.
    [[nodiscard]] float milliseconds(const vnr_context_desc& desc, bool single_pass, vnr_inference inference) const;

    const char* gpu_class;
    vnr_options favourite{};  // its stage, precision and fetch

private:
    std::string_view table_;
    double speed_;
    double other_stage_;
};

}  // namespace vernier::choosing
