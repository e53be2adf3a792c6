// A question, checked and with defaults filled in, and the forms that compete for it.
#pragma once

#include <array>
#include <span>

#include "control/auto/rules.hpp"
#include "core/setup.hpp"
#include "vernier/auto.h"

namespace vernier::choosing {

// Stage, passes, precision and fetch have two values each.
inline constexpr size_t kMaxForms = 16;

// What a backend or a pass list would say to a descriptor, with the rest of what the host gave it.
class FormChecker {
public:
    virtual vnr_result check(const vnr_context_desc& desc, Setup& setup) const = 0;

protected:
    ~FormChecker() = default;
};

class Candidates {
public:
    vnr_result init(std::string_view gpu_name, const vnr_context_desc* desc, const vnr_auto_desc* auto_desc,
                    const FormChecker& checker);

    // By rung, and on each the rules' favourite first. Never empty.
    [[nodiscard]] std::span<const vnr_auto_candidate> all() const { return {all_.data(), count_}; }
    [[nodiscard]] std::span<vnr_auto_candidate> all() { return {all_.data(), count_}; }
    [[nodiscard]] const vnr_auto_desc& wishes() const { return wishes_; }
    // The host's, with a candidate's upscaler and options.
    [[nodiscard]] vnr_context_desc desc_for(const vnr_auto_candidate& candidate) const;

    [[nodiscard]] const vnr_auto_candidate& by_rules() const;
    // For when nothing fits.
    [[nodiscard]] const vnr_auto_candidate& cheapest() const;
    [[nodiscard]] vnr_auto_pick pick(const vnr_auto_candidate& choice, vnr_auto_state state, const char* reason) const;

private:
    vnr_result read(const vnr_context_desc* desc, const vnr_auto_desc* auto_desc);
    vnr_result add_rung(uint32_t rung, const Gpu& gpu, const FormChecker& checker);
    void add(vnr_auto_candidate candidate, const Setup& setup, const Gpu& gpu);

    vnr_context_desc desc_{};
    vnr_auto_desc wishes_{};
    const char* gpu_class_ = nullptr;
    std::array<vnr_auto_candidate, kMaxRungs * kMaxForms> all_{};
    size_t count_ = 0;
};

inline constexpr const char* kByRules = "The rules for this class of GPU chose it; it has not been measured.";

}  // namespace vernier::choosing
