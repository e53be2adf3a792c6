// The tests that need no tracks, and the order of all.
#include "check/check.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <utility>

#include "check/camera.hpp"
#include "check/declarations.hpp"
#include "check/movement.hpp"
#include "sequence/dump.hpp"

namespace vernier::tools::checker {
namespace {

template <typename Predicate>
size_t frames_where(const Sequence& sequence, const Predicate& holds) {
    return static_cast<size_t>(std::ranges::count_if(sequence.frames, holds, &Frame::parameters));
}

void judge_refusals(const Dump& dump, Report& report) {
    const auto was_refused = [](const DumpFrame& frame) { return !frame.refusal.empty(); };
    const auto first = std::ranges::find_if(dump.frames, was_refused);
    if (first == dump.frames.end()) return;
    report.findings.push_back(
        {"frames_refused",
         fmt::format("Vernier refused {} of {} frames, first frame {}: {}",
                     std::ranges::count_if(dump.frames, was_refused), dump.frames.size(), first - dump.frames.begin(),
                     first->refusal),
         "Put that right, and check the result of each record call: a refused frame draws nothing."});
}

void judge_matrix_layout(const Sequence& sequence, Report& report) {
    const bool view = frames_where(sequence, [](const auto& frame) { return is_view_transposed(frame.view); }) > 0;
    const bool projection =
        frames_where(sequence, [](const auto& frame) { return is_projection_transposed(frame.projection); }) > 0;
    if (!view && !projection) return;
    const char* one = view ? "view" : "projection";
    const char* which = view && projection ? "view and the projection" : one;
    report.findings.push_back({"matrices_transposed",
                               fmt::format("The last row and column are swapped in the {}.", which),
                               fmt::format("Transpose the {}: matrices are stored column by column.", which)});
}

void judge_jitter_values(const Sequence& sequence, Report& report) {
    const size_t outside = frames_where(sequence, [](const FrameParameters& frame) {
        return std::max(std::abs(frame.jitter[0]), std::abs(frame.jitter[1])) > 0.5F;
    });
    if (outside > 0 && !report.found("jitter_scaled")) {
        report.findings.push_back({"jitter_out_of_range",
                                   fmt::format("In {} frames the jitter is more than half a pixel.", outside),
                                   "Keep jitter from -0.5 to 0.5 render pixels, as vnr_upscaler_jitter does."});
    }

    constexpr double kFewestPerDisplayPixel = 4;  // Half of what vnr_upscaler_jitter gives.
    std::set<std::array<float, 2>> phases;
    size_t largest_area = 0;
    for (const Frame& frame : sequence.frames) {
        phases.insert(frame.parameters.jitter);
        largest_area = std::max(largest_area, frame.parameters.render_size.area());
    }
    if (phases.size() == 1) return;  // The tracks tell whether any was drawn.
    const auto needed = static_cast<size_t>(kFewestPerDisplayPixel * static_cast<double>(sequence.display_size.area()) /
                                            static_cast<double>(largest_area));
    const std::string seen =
        fmt::format("The jitter takes {} positions, and this ratio needs at least {}.", phases.size(), needed);
    if (phases.size() >= needed) {
        report.passed.push_back({"jitter phases", seen});
    } else if (sequence.frames.size() < 2 * phases.size()) {
        report.undecided.push_back({"jitter phases", "The sequence ends before the jitter has repeated."});
    } else {
        report.findings.push_back({"jitter_few_phases", seen,
                                   "Pass vnr_upscaler_jitter a frame index that keeps counting, and the true ratio."});
    }
}

void judge_finite(const Survey& survey, Report& report) {
    for (size_t image = 0; image < kImageNames.size(); ++image) {
        const Sightings& bad = survey.not_finite[image];
        if (bad.frames == 0) continue;
        Figure figure = bad.worst;
        figure.caption = fmt::format("where {} is not finite", kImageNames[image]);
        report.findings.push_back(
            {"not_finite",
             fmt::format("The {} image holds NaN or infinity in {} pixels of {} frames, first in frame {}.",
                         kImageNames[image], bad.total, bad.frames, bad.first_frame),
             "Find the pass that writes them. A half overflows above 65504.",
             {figure}});
    }
    if (!report.found("not_finite")) report.passed.push_back({"values", "No NaN or infinity."});
}

void judge_color(const Sequence& sequence, const Survey& survey, Report& report) {
    constexpr float kNearWhite = 0.6F;
    constexpr float kBeyondWhite = 1.1F;  // Dithering and sharpening overshoot a little.
    const std::string seen = fmt::format("The brightest value is {:.4g}.", survey.brightest);
    if (sequence.tone_mapped && survey.brightest > kBeyondWhite) {
        report.findings.push_back({"color_not_tone_mapped", seen + " Tone-mapped colour ends at 1.",
                                   "Set conventions.color to VNR_COLOR_HDR, or upscale after tone mapping."});
    } else if (sequence.tone_mapped || survey.brightest > 1) {
        report.passed.push_back({"color", seen});
    } else if (survey.brightest > kNearWhite) {
        report.findings.push_back({"color_tone_mapped", seen + " HDR colour seldom stops just short of 1.",
                                   "Upscale before tone mapping, or set conventions.color to VNR_COLOR_TONE_MAPPED."});
    } else {
        report.undecided.push_back({"color", seen + " So dim a picture may or may not be tone-mapped."});
    }
}

void judge_exposure(const Sequence& sequence, const Survey& survey, Report& report) {
    for (size_t index = 0; sequence.dump && index < sequence.frames.size(); ++index) {
        const DumpFrame& frame = sequence.dump->frames[index];
        if (frame.images[kDumpedExposure] && !sequence.frames[index].parameters.has_exposure) {
            report.findings.push_back(
                {"exposure_absurd",
                 fmt::format("In frame {} the exposure image holds {}.", index, frame.exposure_texel),
                 "Write the factor that your tone mapper applies to its red channel."});
            return;
        }
    }
    if (frames_where(sequence, [](const auto& frame) { return !frame.has_exposure; }) > 0 || survey.lit_frames == 0) {
        report.undecided.push_back({"exposure", "A frame declares none, or the picture is black."});
        return;
    }
    constexpr double kMiddleGrey = 0.18;
    constexpr double kMostStops = 6;
    const double typical = std::exp2(survey.exposed_stops / static_cast<double>(survey.lit_frames));
    const std::string exposed = fmt::format("After exposure, a typical pixel is {:.3g} times display white.", typical);
    if (std::abs(std::log2(typical / kMiddleGrey)) < kMostStops) {
        report.passed.push_back({"exposure", exposed});
    } else {
        report.findings.push_back(
            {"exposure_absurd", exposed,
             fmt::format("Pass the factor that your tone mapper applies: about {:.3g} times the one declared.",
                         kMiddleGrey / typical)});
    }
}

void judge_depth(const Sequence& sequence, const Survey& survey, Report& report) {
    constexpr size_t kFewestSlopes = 100;
    constexpr size_t kMajority = 4;
    constexpr const char* kPassDeviceDepth = "Pass the depth buffer itself: clip.z / clip.w, from 0 to 1.";
    const glm::dmat4 projection = camera_of(sequence.frames.front().parameters).projection;
    const bool reversed = reverses_depth(projection);
    if (survey.flat_in_reciprocal > kFewestSlopes + kMajority * survey.flat_in_depth) {
        report.findings.push_back(
            {"depth_linear", "Flat surfaces curve in depth as they do in distance from the camera.", kPassDeviceDepth});
    } else if (survey.depths_out_of_range > 0) {
        report.findings.push_back({"depth_out_of_range", "Depth goes below 0 or above 1.", kPassDeviceDepth});
    } else if (reversed != sequence.depth.reversed) {
        report.findings.push_back(
            {"depth_reversed",
             fmt::format("The projection gives the near plane depth {:d}, against what is declared.", reversed),
             declare_depth(sequence, reversed) + "."});
    } else if (kMajority * (survey.depth_samples - survey.depths_by_near_plane) < survey.depth_samples) {
        report.findings.push_back(
            {"depth_reversed", "Read as declared, most of the picture touches the near plane.",
             declare_depth(sequence, !reversed) + ", and pass the projection that it was drawn with."});
    } else if (survey.depth_samples == 0) {
        report.undecided.push_back({"depth", "Too few pixels have one."});
    } else {
        report.passed.push_back({"depth", "Its range and direction agree with the projection."});
    }
}

void judge_layout(const Sequence& sequence, const Survey& survey, Report& report) {
    constexpr size_t kFewestOutlineSamples = 200;
    constexpr double kClearly = 1.3;
    if (2 * survey.padded_pairs > survey.pairs) {
        const Size size = survey.picture_size;
        const uint32_t rows = sequence.frames[survey.padded_frame].parameters.render_size.height;
        const bool bottom_up = sequence.dump && sequence.dump->is_bottom_up();
        const Mark corner = {static_cast<float>(size.width),
                             static_cast<float>(bottom_up ? rows - size.height : size.height)};
        report.findings.push_back(
            {"padding",
             fmt::format("Frame {} is drawn only in its first {} pixels.", survey.padded_frame, to_string(size)),
             "Give the drawn rectangle as render_size, not the size of the image.",
             {{"where the picture ends", survey.padded_frame, {corner}}}});
    } else if (survey.outline_samples < kFewestOutlineSamples) {
        report.undecided.push_back({"layout", "Depth has too few outlines to match with the colour's."});
    } else if (survey.contrast_on_mirrored_outlines > kClearly * survey.contrast_on_outlines) {
        report.findings.push_back({"color_upside_down",
                                   "The outlines in depth match those in the colour only when one is turned over.",
                                   "Store colour, depth and motion the same way up."});
    } else {
        report.passed.push_back({"layout", "No padding, and colour and depth are the same way up."});
    }
}

void judge_resets(const Sequence& sequence, const Survey& survey, Report& report) {
    const size_t resets = frames_where(sequence, [](const FrameParameters& frame) { return frame.reset; });
    if (resets > 2 && 2 * resets > sequence.frames.size()) {
        report.findings.push_back({"reset_always",
                                   fmt::format("{} of {} frames drop the history.", resets, sequence.frames.size()),
                                   "Set reset only on the first frame after a cut."});
    } else if (survey.cuts > 0) {
        report.findings.push_back(
            {"cut_without_reset",
             fmt::format("Frame {} has little in common with the one before, and no reset. Such frames: {}.",
                         survey.first_cut, survey.cuts),
             "Set reset on the first frame after a cut.",
             {{"before the cut", survey.first_cut - 1}, {"after it", survey.first_cut}}});
    } else if (survey.comparable_pairs == 0) {
        report.undecided.push_back({"cuts", "Too few patches could be followed to see one."});
    } else {
        report.passed.push_back({"cuts", "None lacks a reset."});
    }
}

// Values and movement can each show the same mistake.
void drop_repeated_depth_finding(Report& report) {
    bool seen = false;
    std::erase_if(report.findings, [&seen](const Finding& finding) {
        return finding.cause == "depth_reversed" && std::exchange(seen, true);
    });
    if (seen) std::erase_if(report.passed, [](const Note& note) { return note.subject == "depth"; });
}

}  // namespace

Report check_sequence(const Sequence& sequence, const FrameSource& source) {
    const Survey survey = survey_sequence(sequence, source);
    Report report;
    const bool temporal = !sequence.dump || sequence.dump->temporal;
    judge_layout(sequence, survey, report);
    if (temporal) judge_depth(sequence, survey, report);
    judge_movement(sequence, survey, static_cast<bool>(source.output), report);
    if (temporal) {
        drop_repeated_depth_finding(report);
        judge_matrix_layout(sequence, report);
        judge_jitter_values(sequence, report);
        judge_resets(sequence, survey, report);
    }
    judge_finite(survey, report);
    judge_color(sequence, survey, report);
    if (!sequence.tone_mapped) judge_exposure(sequence, survey, report);
    if (sequence.dump) {
        judge_refusals(*sequence.dump, report);
        const std::string& cut_short = sequence.dump->cut_short;
        if (!cut_short.empty()) report.undecided.push_back({"later frames", "The dump ended early. " + cut_short});
    }
    return report;
}

}  // namespace vernier::tools::checker
