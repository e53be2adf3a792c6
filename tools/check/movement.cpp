#include "check/movement.hpp"

#include <fmt/core.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <map>

#include "check/camera.hpp"
#include "check/hypotheses.hpp"
#include "check/moving_objects.hpp"
#include "check/shifts.hpp"
#include "sequence/dump.hpp"

namespace vernier::tools::checker {
namespace {

constexpr size_t kFewestTracks = 50;
constexpr double kLeastExplained = 0.25;  // Below this share of the tracks, an explanation is wrong.
constexpr float kVisibleShift = 0.1F;     // Render pixels.

// Of two stories that fit equally well, the one with fewer mistakes is the likelier.
double prior(const Hypothesis& hypothesis) { return hypothesis.cause.empty() ? 1 : 0.95; }

// The few patches that survive in an aliased frame match by chance, and any shift measured from them would fit them.
std::vector<Track> in_well_followed_frames(std::vector<Track> tracks) {
    constexpr size_t kFewestInFrame = 8;
    std::map<size_t, size_t> counts;
    for (const Track& track : tracks) ++counts[track.frame];
    std::erase_if(tracks, [&counts](const Track& track) { return counts[track.frame] < kFewestInFrame; });
    return tracks;
}

std::vector<Track> tracks_where(bool has_vector, std::vector<Track> tracks) {
    std::erase_if(tracks, [has_vector](const Track& track) { return track.vector.has_value() != has_vector; });
    return tracks;
}

class MovementJudge {
public:
    MovementJudge(const Sequence& sequence, const std::vector<Track>& tracks, Report& report)
        : sequence_(sequence),
          tracks_(tracks),
          report_(report),
          zero_(tracks.size(), glm::vec2(0)),
          jitters_(jitter_hypotheses(sequence, tracks)),
          cameras_(camera_hypotheses(sequence, tracks)) {
        for (const Track& track : tracks) seen_.push_back(track.moved);
        if (tracks.front().vector)
            motions_ = motion_hypotheses(sequence, tracks, jitters_.front().predicted, cameras_.front().predicted);
    }

    void judge_jitter() {
        const Movements& motion = motion_for_testing_jitter();
        const Movements unexplained = minus(seen_, motion);
        Contest contest(unexplained);
        Hypothesis chosen = contest.choose(jitters_);

        const bool declares_jitter = std::ranges::any_of(sequence_.frames, [&](const Frame& frame) {
            return frame.parameters.jitter != sequence_.frames.front().parameters.jitter;
        });
        const Movements shifts = common_shifts(tracks_, unexplained);
        if (shake_of(tracks_, minus(shifts, chosen.predicted)) > kVisibleShift &&
            contest.beats(shifts, chosen.predicted)) {
            const Movements rest = minus(seen_, motion_for_measuring_jitter());
            contest = Contest(rest);
            chosen = {"with a shift measured for each frame", declares_jitter ? "jitter_wrong" : "jitter_not_declared",
                      "Declare the jitter that each frame was drawn with, in render pixels.",
                      common_shifts(tracks_, rest)};
            jitters_.push_back(chosen);
        }
        true_motion_ = minus(seen_, chosen.predicted);
        jitter_name_ = chosen.name;
        if (conclude("jitter", contest, jitters_, chosen)) return;
        if (declares_jitter) {
            pass_if_signs_are_certain("jitter", contest, chosen, "The picture hardly shifts with it");
        } else {
            report_.findings.push_back({"jitter_missing", "The jitter never changes, so no frame adds detail.",
                                        "Take each frame's jitter from vnr_upscaler_jitter, and draw with it."});
        }
    }

    // In place of judge_jitter(), for other tracks of the same frames. False if that jitter is no known mistake.
    bool take_jitter_of(const MovementJudge& other) {
        const auto same = std::ranges::find(jitters_, other.jitter_name_, &Hypothesis::name);
        if (same != jitters_.end()) true_motion_ = minus(seen_, same->predicted);
        return same != jitters_.end();
    }

    void judge_motion() {
        if (motions_.empty()) {
            report_.undecided.push_back({"motion", "The sequence has no motion vectors."});
            return;
        }
        const Contest contest(true_motion_);
        const Hypothesis& chosen = contest.choose(motions_);
        if (is_wrong(chosen.predicted, cameras_.front().predicted, 2 / 3.0)) {
            reject("motion", contest, motions_, "motion_wrong",
                   sequence_.dump
                       ? "Store each pixel's previous position minus its current one, in conventions.motion_units."
                       : "Store each pixel's previous position minus its current one, in render pixels.");
            return;
        }
        vectors_ = &chosen.predicted;
        if (!conclude("motion", contest, motions_, chosen))
            pass_if_signs_are_certain("motion", contest, chosen, "Too little moves");
    }

    void judge_matrices() {
        if (sequence_.dump && !sequence_.dump->has_matrices()) {
            report_.undecided.push_back({"matrices", "The host gave none."});
            return;
        }
        if (projections_hold_jitter(sequence_)) {
            camera_ = &cameras_.front().predicted;
            report_.findings.push_back(
                {"matrices_hold_jitter", "The projection's centre moves with the jitter.", kPassPlainProjection});
            return;
        }
        if (report_.found("depth_linear") || report_.found("depth_out_of_range")) {
            report_.undecided.push_back({"matrices", "They cannot be tested until the depth is right."});
            return;
        }
        // Vectors that the colour has borne out are far more exact than it is, and show a lag of one frame.
        Contest contest(true_motion_);
        bool matches_vectors = false;
        if (vectors_ != nullptr) {
            const Contest exact(*vectors_, Contest::kVectorTolerance);
            matches_vectors = exact.share_explained(exact.best_fit(cameras_).predicted) > kLeastExplained;
            if (matches_vectors) contest = exact;
        }
        const Hypothesis& chosen = contest.choose(cameras_);
        const Movements& rival = vectors_ != nullptr ? *vectors_ : chosen.predicted;
        const bool frozen = std::ranges::all_of(sequence_.frames, [&](const Frame& frame) {
            return frame.parameters.view == sequence_.frames.front().parameters.view;
        });
        // Moving objects may fill much of the picture, so the vectors may rightly explain far more.
        const bool wrong = !matches_vectors && is_wrong(chosen.predicted, rival, frozen ? 0.9 : 0.4);
        if (wrong || (frozen && picture_pans())) {
            reject("matrices", contest, cameras_, frozen ? "matrices_stale" : "matrices_wrong",
                   frozen
                       ? "The view never changes: pass each frame's own."
                       : "Pass the view and projection that the frame was drawn with, and depth as clip.z / clip.w.");
            return;
        }
        camera_ = &chosen.predicted;
        if (!conclude("matrices", contest, cameras_, chosen)) pass_if_camera_tells(contest);
    }

    void judge_output() {
        std::vector<Track> shown;
        Movements excess;
        // The colour's own motion comes last: where it aliases, its tracks shake with the jitter.
        const Movements& motion = vectors_ != nullptr ? *vectors_ : camera_ != nullptr ? *camera_ : true_motion_;
        for (size_t track = 0; track < tracks_.size(); ++track) {
            if (!tracks_[track].moved_in_output) continue;
            shown.push_back(tracks_[track]);
            excess.push_back(*tracks_[track].moved_in_output - motion[track]);
        }
        if (in_well_followed_frames(shown).size() < kFewestTracks) {
            report_.undecided.push_back({"output", "Too few patches of the result could be followed."});
            return;
        }
        const Movements shifts = common_shifts(shown, excess);
        const float shake = shake_of(shown, shifts);
        const std::string seen = fmt::format("The result shakes by {:.2f} render pixels from frame to frame.", shake);
        // A few patches on thin lines give a slight shake by chance.
        const bool slight = shake > kVisibleShift && shake < 2 * kVisibleShift;
        if (slight && !Contest(excess).beats(shifts, scaled(shifts, {0, 0}))) {
            report_.undecided.push_back(
                {"output", "Its patches do not agree on whether it shakes. Record larger surfaces."});
        } else if (shake > kVisibleShift) {
            report_.findings.push_back(
                {"output_shakes", seen,
                 sequence_.dump
                     ? "Put any other mistake right first. Then see that all of the scene is drawn with the jitter."
                     : "Show a temporal upscaler's output, and give it the jitter. While none runs, "
                       "draw without jitter."});
        } else {
            report_.passed.push_back({"output", seen});
        }
    }

private:
    // Either source of motion may be wrong too, so this tries every combination. Both sources have a say, since jitter
    // that the vectors hold looks, by them alone, like jitter that was never applied.
    [[nodiscard]] const Movements& motion_for_testing_jitter() const {
        const Hypothesis* best = &cameras_.front();
        double highest = 0;
        for (const Hypothesis& jitter : jitters_) {
            const Contest contest(minus(seen_, jitter.predicted));
            const Hypothesis& camera = contest.best_fit(cameras_);
            const Hypothesis& vectors = motions_.empty() ? camera : contest.best_fit(motions_);
            const double by_camera = contest.fit(camera.predicted) * prior(camera);
            const double by_vectors = contest.fit(vectors.predicted) * prior(vectors);
            if (const double fit = (by_camera + by_vectors) * prior(jitter); fit > highest) {
                highest = fit;
                best = by_camera > by_vectors ? &camera : &vectors;
            }
        }
        return best->predicted;
    }

    // The motion that leaves least to explain, once each frame may shift as a whole.
    [[nodiscard]] const Movements& motion_for_measuring_jitter() const {
        const auto fit = [this](const Hypothesis& motion) {
            const Movements unexplained = minus(seen_, motion.predicted);
            return Contest(unexplained).fit(common_shifts(tracks_, unexplained)) * prior(motion);
        };
        return std::ranges::max_element(motions_.empty() ? cameras_ : motions_, {}, fit)->predicted;
    }

    // Whether most of the picture moves one way in a good many frames, as it does only when the camera moves.
    [[nodiscard]] bool picture_pans() const {
        constexpr size_t kFramesPerPan = 8;
        const auto pans = [](glm::vec2 shift) { return glm::length(shift) > Contest::kColorTolerance; };
        const auto count = static_cast<size_t>(std::ranges::count_if(common_shifts(tracks_, true_motion_), pans));
        return count * kFramesPerPan > tracks_.size();
    }

    // Whether motion misses most tracks by a whole pixel, or explains less than `share` of what its rival does.
    [[nodiscard]] bool is_wrong(const Movements& motion, const Movements& rival, double share) const {
        const Contest contest(true_motion_);
        return Contest(true_motion_, 1).share_explained(motion) < kLeastExplained ||
               contest.share_explained(motion) < share * contest.share_explained(rival);
    }

    [[nodiscard]] Figure figure_of(const Contest& contest, const Hypothesis& hypothesis, size_t frame) const {
        Figure figure{.caption = hypothesis.name, .frame = frame};
        for (size_t track = 0; track < tracks_.size(); ++track) {
            const glm::vec2 at = tracks_[track].position;
            if (tracks_[track].frame == frame)
                figure.marks.push_back({at.x, at.y, contest.explains(hypothesis.predicted, track)});
        }
        return figure;
    }

    void rank(const char* subject, const Contest& contest, const std::vector<Hypothesis>& hypotheses,
              std::string_view chosen) {
        constexpr size_t kMostEntries = 6;
        std::vector<Ranking::Entry> entries;
        entries.reserve(hypotheses.size());
        for (const Hypothesis& each : hypotheses)
            entries.push_back({each.name, contest.share_explained(each.predicted), each.name == chosen});
        std::ranges::stable_sort(std::span(entries).subspan(1), std::greater(),
                                 [](const Ranking::Entry& entry) { return std::pair(entry.chosen, entry.explained); });
        entries.resize(std::min(entries.size(), kMostEntries));
        report_.rankings.push_back({subject, std::move(entries)});
    }

    // True if the chosen hypothesis is a mistake, which it then reports.
    bool conclude(const char* subject, const Contest& contest, const std::vector<Hypothesis>& hypotheses,
                  const Hypothesis& chosen) {
        rank(subject, contest, hypotheses, chosen.name);
        if (chosen.cause.empty()) return false;
        const Hypothesis& declared = hypotheses.front();
        const size_t frame = tracks_[tracks_.size() / 2].frame;
        report_.findings.push_back({chosen.cause,
                                    fmt::format("Of {} patches, {:.0f}% fit the {} as declared, and {:.0f}% {}.",
                                                tracks_.size(), 100 * contest.share_explained(declared.predicted),
                                                subject, 100 * contest.share_explained(chosen.predicted), chosen.name),
                                    chosen.change,
                                    {figure_of(contest, declared, frame), figure_of(contest, chosen, frame)}});
        return true;
    }

    void reject(const char* subject, const Contest& contest, const std::vector<Hypothesis>& hypotheses,
                const char* cause, const char* change) {
        rank(subject, contest, hypotheses, "");
        report_.findings.push_back({cause,
                                    fmt::format("Of {} patches, only {:.0f}% fit the {}.", tracks_.size(),
                                                100 * contest.share_explained(hypotheses.front().predicted), subject),
                                    change,
                                    {figure_of(contest, hypotheses.front(), tracks_[tracks_.size() / 2].frame)}});
    }

    void pass(const char* subject, const Contest& contest, const Hypothesis& declared) {
        report_.passed.push_back(
            {subject, fmt::format("{:.0f}% of {} patches fit, and no known mistake fits better.",
                                  100 * contest.share_explained(declared.predicted), tracks_.size())});
    }

    void pass_if_signs_are_certain(const char* subject, const Contest& contest, const Hypothesis& declared,
                                   const char* doubt) {
        const bool x = contest.beats(declared.predicted, scaled(declared.predicted, {-1, 1}));
        const bool y = contest.beats(declared.predicted, scaled(declared.predicted, {1, -1}));
        if (x && y) return pass(subject, contest, declared);
        const char* one_axis = x ? "y" : "x";
        report_.undecided.push_back({subject, fmt::format("{} along {} to test its sign and units.", doubt,
                                                          x || y ? one_axis : "either axis")});
    }

    void pass_if_camera_tells(const Contest& contest) {
        const Hypothesis& declared = cameras_.front();
        if (!contest.beats(declared.predicted, zero_)) {
            report_.undecided.push_back({"matrices",
                                         "Too little of the picture moves with the camera. Record it turning and "
                                         "travelling past large surfaces."});
            return;
        }
        pass("matrices", contest, declared);
        const Hypothesis& stale = *std::ranges::find(cameras_, "matrices_stale", &Hypothesis::cause);
        if (!contest.beats(declared.predicted, stale.predicted)) {
            report_.undecided.push_back(
                {"age of the matrices",
                 "The camera moves too steadily to show a frame's lag. Record it starting or stopping."});
        }
    }

    const Sequence& sequence_;
    const std::vector<Track>& tracks_;
    Report& report_;
    Movements zero_;
    std::string jitter_name_;  // Of the hypothesis that was chosen.
    std::vector<Hypothesis> jitters_;
    std::vector<Hypothesis> cameras_;
    std::vector<Hypothesis> motions_;     // Empty without motion vectors.
    Movements seen_;                      // In the colour.
    Movements true_motion_;               // That, less the jitter that was really drawn.
    const Movements* vectors_ = nullptr;  // The motion vectors, put right, if they fit.
    const Movements* camera_ = nullptr;   // Likewise the matrices' motion.
};

// Turning the images over negates y in the jitter and the motion too, and one change cures all three.
void merge_upside_down(Report& report) {
    if (!report.found("upside_down")) return;
    std::erase_if(report.findings, [](const Finding& finding) {
        return finding.cause == "jitter_flipped_y" || finding.cause == "motion_flipped_y";
    });
}

// With VNR_MOTION_OBJECTS the background tests the jitter and the matrices, and only the rest can test the vectors.
void judge_object_vectors(const Sequence& sequence, const std::vector<Track>& tracks, const MovementJudge& background,
                          Report& report) {
    if (tracks.size() < kFewestTracks) {
        report.undecided.push_back({"motion", "Too few patches lie on objects that have motion vectors."});
    } else if (MovementJudge judge(sequence, tracks, report); judge.take_jitter_of(background)) {
        judge.judge_motion();
    } else {
        report.undecided.push_back({"motion", "It cannot be tested until the jitter is right."});
    }
}

// An upscaler without history shows its input as it is.
void judge_steadiness(const Dump& dump, const std::vector<Track>& tracks, Report& report) {
    Movements seen;
    for (const Track& track : tracks) seen.push_back(track.moved);
    const float shake = shake_of(tracks, common_shifts(tracks, seen));
    const std::string words = fmt::format("The picture shakes by {:.2f} render pixels from frame to frame.", shake);
    if (shake > kVisibleShift) {
        report.findings.push_back(
            {"jitter_left_on", words, fmt::format("Draw without jitter: {} cannot take it out.", dump.upscaler)});
    } else {
        report.passed.push_back({"jitter", words});
    }
}

bool ignores_matrices(const Dump& dump) {
    return std::ranges::all_of(dump.options, [](const vnr_options& each) { return each.motion == VNR_MOTION_IMAGE; });
}

}  // namespace

void judge_movement(const Sequence& sequence, const Survey& survey, bool has_output, Report& report) {
    constexpr const char* kEverything = "jitter, motion and matrices";
    if (report.found("padding") || report.found("color_upside_down")) {
        report.undecided.push_back({kEverything, "They cannot be tested until the images are right."});
        return;
    }
    // A few frames without a motion image, among others that have one, are left out.
    const std::vector<Track> with_vectors = tracks_where(true, survey.tracks);
    const std::vector<Track> background = in_well_followed_frames(tracks_where(false, survey.tracks));
    const bool objects_apart = survey.has_sentinels && background.size() >= kFewestTracks;
    const std::vector<Track> tracks =
        objects_apart || with_vectors.empty() ? background : in_well_followed_frames(with_vectors);
    if (tracks.size() < kFewestTracks) {
        report.undecided.push_back({kEverything,
                                    "Too few patches could be followed. Record more frames of a detailed scene that "
                                    "does not alias throughout, without resets."});
        return;
    }
    if (sequence.dump && !sequence.dump->temporal) {
        judge_steadiness(*sequence.dump, tracks, report);
        return;
    }
    MovementJudge judge(sequence, tracks, report);
    judge.judge_jitter();
    if (objects_apart) {
        judge_object_vectors(sequence, with_vectors, judge, report);
    } else {
        judge.judge_motion();
    }
    if (survey.has_sentinels && !objects_apart) {
        report.undecided.push_back({"matrices", "Too few patches of the still background could be followed."});
    } else {
        const size_t earlier = report.findings.size();
        judge.judge_matrices();
        if (report.findings.size() > earlier && sequence.dump && ignores_matrices(*sequence.dump)) {
            report.findings.back().seen += " With VNR_MOTION_IMAGE they do not affect the picture.";
        }
    }
    merge_upside_down(report);
    judge_moving_objects(survey, report);
    if (has_output) judge.judge_output();
}

}  // namespace vernier::tools::checker
