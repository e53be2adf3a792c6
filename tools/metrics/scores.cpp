#include "metrics/scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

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

struct Displayed {
    DisplayImage picture;
    double highlights;
};

Displayed display(const ColorImage& color, float exposure) {
    return {to_display(color, exposure), highlight_energy(color, exposure)};
}

// Each core holds a frame, so no image outlives its use.
Measurement measure(const Sequence& sequence, const fs::path& folder, size_t index) {
    const Frame& frame = sequence.frames[index];
    ColorImage color = read_result(sequence, folder, index);
    require_finite(color, folder / frame_file_name(index), index);
    if (frame.files.reference.empty()) return {};
    Displayed result = display(std::exchange(color, {}), frame.parameters.exposure);
    color = read_reference(sequence, index);
    require_finite(color, sequence.folder / frame.files.reference, index);
    const Displayed truth = display(std::exchange(color, {}), frame.parameters.exposure);

    const std::optional<double> similarity = ssim(result.picture, truth.picture);
    DisplayImage error = difference(std::move(result.picture), truth.picture);
    const Scores scores = {.psnr = psnr(error),
                           .ssim = similarity,
                           .worst_tiles_psnr = worst_tiles_psnr(error),
                           .highlights = {result.highlights, truth.highlights}};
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
                    measurement.scores.temporal_psnr = psnr(difference(std::move(previous_error), measurement.error));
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
