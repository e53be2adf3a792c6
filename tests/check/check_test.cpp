#include <fmt/core.h>

#include <set>

#include "check/camera.hpp"
#include "check/survey.hpp"
#include "sequence/exr.hpp"
#include "sequence/sequence_writer.hpp"
#include "tools/program.hpp"
#include "yard.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

std::vector<std::string> subjects_of(const std::vector<checker::Note>& notes) {
    std::vector<std::string> subjects(notes.size());
    std::ranges::transform(notes, subjects.begin(), &checker::Note::subject);
    return subjects;
}

Clip with(Clip clip, std::string_view mistake) {
    std::ranges::find(known_mistakes(), mistake, &Mistake::name)->plant(clip);
    return clip;
}

TEST(Check, NamesEachPlantedMistakeAndNothingElse) {
    const Clip clean = film_yard();
    for (const Mistake& mistake : known_mistakes())
        EXPECT_EQ(causes_of(with(clean, mistake.name).check()), mistake.cause) << mistake.name;
}

TEST(Check, PassesCleanSequences) {
    for (const YardSettings& settings : {YardSettings{}, {.reversed_depth = false}, {.changing_size = true}}) {
        Clip clip = film_yard(settings);
        add_steady_output(clip, settings);
        const checker::Report report = clip.check();
        EXPECT_EQ(causes_of(report), "");
        EXPECT_THAT(subjects_of(report.passed),
                    IsSupersetOf({"jitter", "motion", "matrices", "depth", "moving objects", "output", "cuts"}));
    }
}

TEST(Check, TakesNoStepOfSixteenBitDepthForAnObject) {
    // A camera that backs away from a wall, which stays on one step for several frames.
    Clip clip = film_yard({.moving = false});
    const glm::dmat4 projection = checker::camera_of(clip.sequence.frames[0].parameters).projection;
    for (size_t frame = 0; frame < clip.images.size(); ++frame) {
        constexpr double kSteps = 65535;
        const double retreat = 0.1 * static_cast<double>(frame);
        const glm::dvec4 wall = projection * glm::dvec4(0, 0, -90 - retreat, 1);
        clip.sequence.frames[frame].parameters.view[14] -= static_cast<float>(retreat);
        std::ranges::fill(clip.images[frame].depth.values(), std::round(wall.z / wall.w * kSteps) / kSteps);
    }
    const checker::Survey survey = checker::survey_sequence(clip.sequence, clip.source());
    EXPECT_GT(survey.still_samples, 10000);
    EXPECT_EQ(survey.arrivals.total, 0);
}

TEST(Check, NamesSeveralMistakesAtOnce) {
    const Clip clip = with(with(with(film_yard(), "motion_in_ndc"), "jitter_y_negated"), "view_transposed");
    const checker::Report report = clip.check();
    ASSERT_EQ(causes_of(report), "jitter_flipped_y motion_in_ndc matrices_transposed");
    EXPECT_EQ(report.findings[0].change, "Negate jitter y.");
    EXPECT_THAT(report.findings[1].change, HasSubstr("and negate y"));
}

TEST(Check, AStillCameraSaysNothingOfMotion) {
    const checker::Report report = with(film_yard({.moving = false}), "motion_y_negated").check();
    EXPECT_EQ(causes_of(report), "");
    EXPECT_THAT(subjects_of(report.undecided), IsSupersetOf({"motion", "matrices"}));
    EXPECT_THAT(subjects_of(report.passed), Contains("jitter"));
}

TEST(Check, NeedsNoMotionVectors) {
    Clip clip = film_yard();
    for (FrameImages& images : clip.images) images.motion = {};
    EXPECT_EQ(causes_of(clip.check()), "");
    EXPECT_THAT(subjects_of(clip.check().undecided), Contains("motion"));
    EXPECT_EQ(causes_of(with(clip, "jitter_x_negated").check()), "jitter_flipped_x");
    EXPECT_EQ(causes_of(with(clip, "projection_with_jitter").check()), "matrices_hold_jitter");
    EXPECT_EQ(causes_of(with(clip, "jitter_not_drawn").check()), "jitter_not_applied");
    EXPECT_EQ(causes_of(with(clip, "input_shown_as_output").check()), "output_shakes");
}

TEST(Check, DoesNotBlameASteadyOutputForItsInputsAliasing) {
    Clip clip = film_yard();
    add_steady_output(clip);
    for (size_t frame = 0; frame < clip.images.size(); ++frame) {
        clip.images[frame].motion = {};
        // Tracks in an aliased picture follow only a part of the jitter.
        auto& jitter = clip.sequence.frames[frame].parameters.jitter;
        jitter = {1.22F * jitter[0], 1.22F * jitter[1]};
    }
    const checker::Report report = clip.check();
    EXPECT_THAT(report.passed,
                Contains(Field(&checker::Note::reason, testing::ContainsRegex("result shakes by 0.0[0-2]"))));
}

TEST(Check, ACutWithAResetIsRight) {
    Clip clip = with(film_yard(), "cut_without_reset");
    clip.sequence.frames[5].parameters.reset = true;
    EXPECT_EQ(causes_of(clip.check()), "");
}

TEST(Check, CannotTellFromOneFrameOrFromBlankOnes) {
    std::vector<Clip> clips = {film_yard({.frames = 1})};
    for (const Size size : {Size{1, 1}, {3, 200}, {64, 64}}) {
        Clip& clip = clips.emplace_back(film_yard({.frames = 2}));
        for (Frame& frame : clip.sequence.frames) frame.parameters.render_size = size;
        clip.images.assign(2, {ColorImage(size), DepthImage(size), MotionImage(size)});
    }
    for (const Clip& clip : clips) {
        const checker::Report report = clip.check();
        EXPECT_EQ(causes_of(report), "");
        EXPECT_THAT(report.undecided, Contains(Field(&checker::Note::reason, HasSubstr("Record more frames"))));
    }
}

TEST(Check, NamesMatricesThatHaveNoInverse) {
    Clip clip = film_yard({.frames = 4});
    for (Frame& frame : clip.sequence.frames) frame.parameters.projection = {};
    EXPECT_TRUE(clip.check().found("matrices_wrong"));
}

TEST(Check, KeepsNoMoreOfALongerSequence) {
    const Clip clip = film_yard({.frames = 1});
    const auto frames_kept = [&](size_t frames) {
        Sequence sequence = clip.sequence;
        sequence.frames[0].parameters.reset = false;
        sequence.frames.resize(frames, sequence.frames[0]);
        std::set<size_t> kept;
        for (const auto& track : checker::survey_sequence(sequence, {[&](size_t) { return clip.images[0]; }}).tracks)
            kept.insert(track.frame);
        return kept;
    };
    EXPECT_EQ(frames_kept(10).size(), 9);
    const std::set<size_t> kept = frames_kept(100);
    EXPECT_LT(kept.size(), 50);
    EXPECT_GT(*kept.rbegin(), 90);
}

class CheckProgram : public ProgramTest {
protected:
    void save(const Clip& clip, const std::string& name) {
        SequenceWriter writer(folder_ / name, clip.sequence.display_size, clip.sequence.depth);
        for (size_t frame = 0; frame < clip.images.size(); ++frame)
            writer.add_frame(clip.sequence.frames[frame].parameters, clip.images[frame]);
        writer.finish();
    }

    void save(const std::vector<ColorImage>& result, const std::string& name) {
        for (size_t frame = 0; frame < result.size(); ++frame)
            write_exr(folder_ / name / frame_file_name(frame), result[frame], ExrAlpha::kWritten);
    }
};

TEST_F(CheckProgram, ExitsWithWhatItFound) {
    const Clip clean = film_yard();
    save(clean, "clean");
    EXPECT_EQ(report_of("check clean --no-html")["findings"], nlohmann::json::array());
    EXPECT_FALSE(std::filesystem::exists(folder_ / "clean/check.html"));

    save(with(clean, "input_shown_as_output").output, "shaky");
    const Outcome shaky = run("check clean --result shaky --json");
    EXPECT_EQ(shaky.status, 1);
    EXPECT_EQ(nlohmann::json::parse(shaky.output)["findings"][0]["cause"], "output_shakes");

    expect_refusal("check clean --html clean/sequence.json", "does not end in .html");
    expect_refusal("check nowhere", "nowhere is missing");
    std::filesystem::remove(folder_ / "clean/depth/0004.exr");
    expect_refusal("check clean", "frame 4");
}

TEST_F(CheckProgram, ShowsTheEvidenceAndKeepsANameAsText) {
    const std::string name = "<script>&";
    save(with(film_yard(), "motion_y_negated"), name);
    const Outcome outcome = run(fmt::format("check '{}'", name));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("Negate motion y"));
    const std::string page = contents_of(folder_ / name / "check.html");
    EXPECT_THAT(page, Not(HasSubstr("<script")));
    for (const char* part : {"&#60;script&#62;&#38;", "Negate motion y", "data:image/png", "<circle", "with y negated"})
        EXPECT_THAT(page, HasSubstr(part));
}

TEST_F(CheckProgram, VerifySeesEveryBit) {
    std::vector<ColorImage> frames(5, ColorImage({16, 8}));
    frames[0].at(1, 1) = Half::qNan();
    save(frames, "a");
    save(frames, "same");
    EXPECT_EQ(report_of("verify a same")["identical"], true);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "same/difference.png"));

    frames[1].at(9, 2, 3) = 0.5F;
    frames[1].at(4, 6, 1) = 0.25F;
    frames[2].at(0, 0) = -0.0F;
    frames[3] = ColorImage({8, 8});
    frames.pop_back();
    save(frames, "b");
    const Outcome outcome = run("verify a b --json");
    EXPECT_EQ(outcome.status, 1);
    const auto report = nlohmann::json::parse(outcome.output);
    EXPECT_EQ(report["differences"], nlohmann::json::parse(R"([
        {"frame": 1, "pixels": 2, "box": [4, 2, 6, 5], "largest": 0.5},
        {"frame": 2, "pixels": 1, "box": [0, 0, 1, 1], "largest": 0},
        {"frame": 3, "mismatch": "16x8 in A, 8x8 in B"},
        {"frame": 4, "mismatch": "only in A"}])"));
    EXPECT_EQ(report["picture"]["frame"], 1);
    EXPECT_THAT(contents_of(folder_ / "b/difference.png"), testing::StartsWith("\x89PNG"));
    EXPECT_THAT(run("verify a b").output, HasSubstr("frame 1: 2 pixels within 6x5 at 4, 2"));

    expect_refusal("verify a .", "has no frame");
    expect_refusal("verify a b --picture b/0000.exr", "does not end in .png");
    std::filesystem::resize_file(folder_ / "b/0000.exr", 400);
    expect_refusal("verify a b", "0000.exr is not a whole OpenEXR image");
}

}  // namespace
}  // namespace vernier::tests
