// A measured pick as text, with what it holds for.
#pragma once

#include <array>

#include "control/auto/candidates.hpp"
#include "core/digest.hpp"

namespace vernier::choosing {

using Line = std::array<char, 288>;

// The lines that must be as they were, for a saved pick to be used.
struct Identity {
    Identity() = default;
    // `backend` covers what the backend's own descriptors add to the question.
    Identity(std::string_view gpu, std::string_view driver, Digest backend, const Candidates& candidates);

    std::array<Line, 4> lines{};
};

void save(const Identity& identity, const vnr_auto_candidate& pick, std::span<char, VNR_AUTO_SAVED_BYTES> text);

struct Loaded {
    vnr_auto_candidate* pick = nullptr;  // with its measured time filled in
    const char* reason = nullptr;        // why it was taken or dropped
};

vnr_result load(const Identity& identity, std::string_view text, Candidates& candidates, Loaded& loaded);

}  // namespace vernier::choosing
