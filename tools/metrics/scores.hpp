// Scores a whole result against a sequence's references.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "sequence/sequence.hpp"

namespace vernier::tools {

// The highlight_energy of a result and of its reference.
struct Highlights {
    double result = 0;
    double reference = 0;

    // 1 is best. A reference without highlights gives none.
    [[nodiscard]] std::optional<double> share() const {
        return reference > 0 ? std::optional(result / reference) : std::nullopt;
    }
};

// Higher is better. Each PSNR is in decibels.
struct Scores {
    double psnr = 0;
    std::optional<double> ssim;
    std::optional<double> temporal_psnr;  // Needs a reference for the frame before, too.
    double worst_tiles_psnr = 0;
    Highlights highlights;  // Summed over frames, so that one with few highlights counts for little.
};

struct FrameScores {
    size_t frame = 0;
    Scores scores;
};

struct ScoredResult {
    std::filesystem::path folder;
    Scores mean;
    std::vector<FrameScores> frames;  // Those with a reference; never empty.
};

// Throws if the sequence has no reference, or if any frame of the result is missing, damaged or not finite.
// Calls `on_frame` once for each frame of the sequence.
ScoredResult score_result(const Sequence& sequence, const std::filesystem::path& folder,
                          const std::function<void()>& on_frame);

}  // namespace vernier::tools
