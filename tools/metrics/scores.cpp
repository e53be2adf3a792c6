#include "metrics/scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "metrics/metrics.hpp"
#include "sequence/task_queue.hpp"

namespace vernier::tools {

namespace fs = std::filesystem;

namespace {

struct Measurement {
    Scores scores;
    DisplayImage error;  // Empty for a frame without a reference.
};

void require_finite(const ColorImage& image, const fs::path& file, size_t frame) {
    for (uint32_t y = 0; y < image.size().height; ++y) {
        for (uint32_t x = 0; x < image.size().width; ++x) {
            if (image.at(x, y, 0).isFinite() && image.at(x, y, 1).isFinite() && image.at(x, y, 2).isFinite()) continue;
            throw std::runtime_error(
                fmt::format("frame {}: {} holds NaN or infinity, first at pixel ({}, {})", frame, file.string(), x, y));
        }
    }
}

Measurement measure(const Sequence& sequence, const fs::path& folder, size_t index) {
    const Frame& frame = sequence.frames[index];
    const ColorImage result = read_result(sequence, folder, index);
    require_finite(result, folder / frame_file_name(index), index);
    const ColorImage reference = read_reference(sequence, index);
    if (reference.empty()) return {};
    require_finite(reference, sequence.folder / frame.files.reference, index);

    const float exposure = frame.parameters.exposure;
    const DisplayImage picture = to_display(result, exposure);
    const DisplayImage truth = to_display(reference, exposure);
    DisplayImage error = difference(picture, truth);
    const Scores scores = {.psnr = psnr(error),
                           .ssim = ssim(picture, truth),
                           .worst_tiles_psnr = worst_tiles_psnr(error),
                           .highlights = {highlight_energy(result, exposure), highlight_energy(reference, exposure)}};
    return {scores, std::move(error)};
}

// Over the frames that have the score.
template <typename Score>
std::optional<double> mean_of(const std::vector<FrameScores>& frames, Score Scores::*member) {
    double sum = 0;
    int count = 0;
    for (const FrameScores& frame : frames) {
        const std::optional<double> score = frame.scores.*member;
        sum += score.value_or(0);
        count += score ? 1 : 0;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

}  // namespace

ScoredResult score_result(const Sequence& sequence, const fs::path& folder, const std::function<void()>& on_frame) {
    if (std::ranges::all_of(sequence.frames, [](const Frame& frame) { return frame.files.reference.empty(); })) {
        throw std::runtime_error("no frame of the sequence has a reference image to compare with");
    }
    ScoredResult result{.folder = folder};
    DisplayImage previous_error;
    produce_ahead(
        sequence.frames.size(), [&](size_t frame) { return measure(sequence, folder, frame); },
        [&](size_t frame, Measurement measurement) {
            if (!measurement.error.empty()) {
                if (!previous_error.empty()) {
                    measurement.scores.temporal_psnr = psnr(difference(measurement.error, previous_error));
                }
                result.frames.push_back({frame, measurement.scores});
            }
            previous_error = std::move(measurement.error);
            on_frame();
        });
    result.mean = {.psnr = mean_of(result.frames, &Scores::psnr).value(),
                   .ssim = mean_of(result.frames, &Scores::ssim),
                   .temporal_psnr = mean_of(result.frames, &Scores::temporal_psnr),
                   .worst_tiles_psnr = mean_of(result.frames, &Scores::worst_tiles_psnr).value()};
    for (const FrameScores& frame : result.frames) {
        result.mean.highlights.result += frame.scores.highlights.result;
        result.mean.highlights.reference += frame.scores.highlights.reference;
    }
    return result;
}

}  // namespace vernier::tools
