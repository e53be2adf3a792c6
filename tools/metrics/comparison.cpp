#include "metrics/comparison.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "metrics/comparison_page.hpp"
#include "metrics/png.hpp"
#include "sequence/task_queue.hpp"

namespace vernier::tools {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kReportVersion = 1;

Json or_null(const std::optional<double>& score) { return score ? Json(*score) : Json(); }

Json with_scores(Json json, const Scores& scores) {
    json["psnr"] = scores.psnr;
    json["ssim"] = or_null(scores.ssim);
    json["temporal_psnr"] = or_null(scores.temporal_psnr);
    json["worst_tiles_psnr"] = scores.worst_tiles_psnr;
    json["highlights"] = or_null(scores.highlights.share());
    return json;
}

Json scores_report(const Sequence& sequence, const std::vector<ScoredResult>& results) {
    Json report = {{"version", kReportVersion},
                   {"sequence", sequence.folder.string()},
                   {"display_size", {sequence.display_size.width, sequence.display_size.height}}};
    for (const ScoredResult& result : results) {
        Json json = with_scores({{"folder", result.folder.string()}}, result.mean);
        for (const auto& [frame, scores] : result.frames)
            json["frames"].push_back(with_scores({{"frame", frame}}, scores));
        report["results"].push_back(std::move(json));
    }
    return report;
}

std::string to_text(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::set<size_t> frames_to_show(const std::vector<ScoredResult>& results) {
    const std::vector<FrameScores>& frames = results.back().frames;
    const auto worst_tiles = [](const FrameScores& frame) { return frame.scores.worst_tiles_psnr; };
    return {std::ranges::min(frames, {}, worst_tiles).frame, frames.back().frame};
}

// The input, each result, then the reference.
Json pictures_of(const Sequence& sequence, const std::vector<ScoredResult>& results, size_t frame) {
    const auto read = [&](size_t picture) {
        if (picture == 0) return read_frame_images(sequence, frame).color;
        if (picture > results.size()) return read_reference(sequence, frame);
        return read_result(sequence, results[picture - 1].folder, frame);
    };
    const float exposure = sequence.frames[frame].parameters.exposure;
    Json urls;
    produce_ahead(
        results.size() + 2, [&](size_t picture) { return png_data_url(to_display(read(picture), exposure)); },
        [&](size_t /*picture*/, std::string url) { urls.push_back(std::move(url)); });
    return urls;
}

}  // namespace

std::string comparison_json(const Sequence& sequence, const std::vector<ScoredResult>& results) {
    return to_text(scores_report(sequence, results), 2);
}

std::string comparison_page(const Sequence& sequence, const std::vector<ScoredResult>& results) {
    Json report = scores_report(sequence, results);
    for (const size_t frame : frames_to_show(results)) {
        report["shown"].push_back({{"frame", frame}, {"pictures", pictures_of(sequence, results, frame)}});
    }

    std::string page = kPageBeforeReport;
    for (const char character : to_text(report, -1)) {
        // With no "<" in it, no folder's name can end the script element that holds the report.
        if (character == '<') {
            page += "\\u003c";
        } else {
            page += character;
        }
    }
    return page + kPageAfterReport;
}

}  // namespace vernier::tools
