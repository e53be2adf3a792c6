// Profiles, through the layer, on a game that knows nothing of either.
#include "layer/temporal/plays.hpp"

namespace vernier::tests {
namespace {

using layer::Anchor;
using layer::MatrixRule;
using layer::Profile;
using layer::TargetRule;
using testing::HasSubstr;
using testing::Not;

const std::string kFrames = " --frames 32";

void expect_as_good_as_direct(const Play& layered, const std::string& arguments,
                              const std::string& truth_arguments = "") {
    const Truth truth(truth_arguments, 26, 32);
    const double direct = truth.score(Play({.arguments = arguments + kFrames, .program = "vernier_test_game_direct"}));
    const double plain = truth.score(Play({arguments + " --first-frame 26" + kFrames}));
    const double score = truth.score(layered);
    std::printf("layer %.2f dB, direct %.2f dB, the game alone %.2f dB\n", score, direct, plain);
    EXPECT_GT(score, direct - 0.35) << layered.log;
    EXPECT_GT(direct, plain + 1);
    EXPECT_THAT(layered.log, Not(HasSubstr("no upscale")));
}

Profile drafted_profile(const std::string& arguments) {
    const Play capture(
        {.arguments = arguments, .environment = "VERNIER_LAYER=1 VERNIER_CAPTURE_FRAME=3", .window = true});
    const layer::ProfileReading draft = layer::read_profile_file(capture.folder / "vernier-capture/profile.toml");
    if (!draft.profile) throw std::runtime_error(draft.mistakes.at(0) + "\n" + capture.log);
    return *draft.profile;
}

TEST(Temporal, TheDraftWithTwoEditsIsAsGoodAsADirectIntegration) {
    const Profile draft = drafted_profile("");
    EXPECT_EQ(draft.constants.view, (MatrixRule{-48, VNR_MATRIX_3X4_ROWS})) << "the block has the last frame's too";
    expect_as_good_as_direct(Play({.arguments = kFrames, .profile = edited(draft), .window = true}), "");
}

TEST(Temporal, ReplacesTheGamesStretchAndLeavesItsUiExact) {
    const Play layered(
        {.arguments = "--divisor 2" + kFrames, .profile = edited(drafted_profile("--divisor 2")), .window = true});
    expect_as_good_as_direct(layered, "--divisor 2");
    const Pixels plain = Play({"--divisor 2 --first-frame 31" + kFrames}).frame(31);
    const size_t panel_row = size_t{4} * kWidth * (kHeight * 3 / 4), panel_bytes = size_t{4} * (kWidth / 4);
    EXPECT_EQ(layered.frame(31).substr(panel_row, panel_bytes), plain.substr(panel_row, panel_bytes));

    Profile profile = headless_profile();
    profile.upscale = {.at = {.target = TargetRule{.name = "stretched"}}, .replace = true};
    const Play drawn({"--divisor 2", profile});
    EXPECT_THAT(drawn.log, HasSubstr("upscaling 78x46 to 156x92"));
    EXPECT_TRUE(Play({"--divisor 2 --blit", profile}).frame(7) == drawn.frame(7));
}

TEST(Temporal, AStillPictureIsSteady) {
    const Play play({"--still" + kFrames, headless_profile()});
    double least = INFINITY;
    for (int index = 24; index < 32; ++index) least = std::min(least, psnr(play.frame(index - 1), play.frame(index)));
    std::printf("neighbouring frames agree to %.2f dB\n", least);
    EXPECT_GT(least, 45);
    EXPECT_NE(alpha_of(play.frame(30)), alpha_of(play.frame(31))) << "nothing was jittered";
}

TEST(Temporal, ThreadsSecondariesStagingAndDynamicRenderingChangeNothing) {
    const Truth truth("", 28, 32);
    const double single = truth.score(Play({kFrames, headless_profile()}));
    for (const char* arguments : {"--threads --staged", "--threads --dynamic-rendering"}) {
        const Play play({arguments + kFrames, headless_profile()});
        EXPECT_NEAR(truth.score(play), single, 0.1) << arguments << play.log;
    }
}

TEST(Temporal, TheGamesVelocityKeepsAMovingBoxSharp) {
    const Truth truth("--velocity", 28, 32);
    Profile profile = headless_profile();
    const double without = truth.score(Play({"--velocity" + kFrames, profile}));
    profile.motion = {.velocity = TargetRule{VK_FORMAT_R16G16_SFLOAT}, .scale = {-1, -1}, .objects_only = true};
    const double with = truth.score(Play({"--velocity" + kFrames, profile}));
    std::printf("with velocity %.2f dB, without %.2f dB\n", with, without);
    EXPECT_GT(with, without + 0.1);
}

// A rule that only repeats what the layer does by itself changes nothing.
TEST(Temporal, SpritesAndHalfSizeEffectsAreJitteredAndFullScreenPassesAreNot) {
    const auto frame_with = [](const Profile::Jitter& jitter) {
        Profile profile = headless_profile();
        profile.jitter = jitter;
        return Play({"--frames 4", profile}).frame(3);
    };
    const Anchor sprite = at_shader(kSprite);
    const Pixels automatic = frame_with({});
    EXPECT_TRUE(frame_with({.also = {sprite}, .never = {at_shader(kScreen), at_shader(kShadow)}}) == automatic);
    EXPECT_TRUE(frame_with({.never = {{sprite.shader, TargetRule{.name = "depth"}}}}) != automatic);
    EXPECT_TRUE(frame_with({.never = {{sprite.shader, TargetRule{.name = "half depth"}}}}) != automatic);
}

TEST(Temporal, TheReactiveMaskHoldsTheSparksAndNotTheGround) {
    Profile profile = headless_profile();
    profile.upscale.debug_view = VNR_DEBUG_VIEW_REACTIVE;
    const Pixels mask = Play({"--still --threads", profile}).frame(7);
    profile.reactive.strength = 0;
    const Pixels none = Play({"--still --threads", profile}).frame(7);
    const auto rise = [&](size_t x, size_t y) {
        const size_t red = 4 * (y * kWidth + x);
        return std::abs(static_cast<uint8_t>(mask.at(red)) - static_cast<uint8_t>(none.at(red)));
    };
    EXPECT_GT(rise(135, 41), 3 * rise(100, 88));
}

TEST(Temporal, OtherRulesForTheSameThingsGiveTheSamePicture) {
    Profile profile = headless_profile();
    profile.reactive.from.reset();
    const Pixels expected = Play({"", profile}).frame(7);
    profile.scene.color = {.set = 0, .binding = 1};
    profile.scene.depth = {.size = {{152, 88}}};  // 8 short of the image's
    profile.constants = {.draw = at_shader(kSurface),
                         .binding = 0,
                         .view = MatrixRule{144, VNR_MATRIX_3X4_ROWS},
                         .projection = MatrixRule{192}};
    profile.skips[0].to = TargetRule{.name = "finished"};
    EXPECT_TRUE(Play({"", profile}).frame(7) == expected);
    profile.motion.attached_depth = 1;
    EXPECT_TRUE(Play({"", profile}).frame(7) != expected);
}

TEST(Temporal, NewTargetsGetANewStage) {
    Profile profile = headless_profile();
    profile.upscale = {.at = at_shader(kStretch), .replace = true};
    const Play play({"--size 156x90 --divisor 3 --resize 6 --frames 12 --threads", profile});
    EXPECT_THAT(play.log, HasSubstr("upscaling 52x30 to 156x90"));
    EXPECT_THAT(play.log, HasSubstr("upscaling 78x45 to 156x90"));
}

TEST(Temporal, FrameGenerationGetsDepthAndMotion) {
    const Profile profile = drafted_profile("--late");
    EXPECT_TRUE(profile.frame.shown_late && profile.frame.ui);
    const Play play({.arguments = "--late --stop 8 --frames 40",
                     .profile = profile,
                     .environment = "VERNIER_FRAME_MULTIPLIER=2 VERNIER_REFRESH_RATE=1000 VERNIER_MIN_FRAME_RATE=1",
                     .window = true,
                     .at_stop = "sleep 0.4"});
    EXPECT_THAT(play.log, HasSubstr("frames are generated with depth and motion"));
}

TEST(Temporal, ACutLeavesNoGhost) {
    const Truth truth("--cut 12", 12, 16);
    const std::string arguments = "--cut 12 --frames 16";
    const double direct = truth.score(Play({.arguments = arguments, .program = "vernier_test_game_direct"}));
    Profile profile = headless_profile();
    const double found = truth.score(Play({arguments, profile}));
    profile.cuts = {.degrees = 180, .distance = 1000};
    const double missed = truth.score(Play({arguments, profile}));
    std::printf("after a cut: layer %.2f dB, direct %.2f dB, with the cut missed %.2f dB\n", found, direct, missed);
    EXPECT_GT(found, direct - 0.5);
    EXPECT_GT(found, missed);
}

// The game's alpha passes through untouched, so it shows whether a frame was drawn with jitter.
TEST(Temporal, AfterAFrameWithNoUpscaleThereIsNoJitterAndAlphaIsExact) {
    const Pixels unjittered = alpha_of(Play({"--still --no-smoothing --frames 1"}).frame(0));
    for (const bool window : {false, true}) {
        Profile profile = headless_profile();
        profile.skips.clear();
        if (window) profile.frame.boundary.reset();
        const Play play({.arguments = "--still --no-smoothing --pause 5", .profile = profile, .window = window});
        EXPECT_TRUE(alpha_of(play.frame(4)) != unjittered);
        EXPECT_TRUE(alpha_of(play.frame(6)) == unjittered);
        EXPECT_TRUE(alpha_of(play.frame(7)) != unjittered);
        EXPECT_THAT(play.log,
                    HasSubstr("no jitter: upscale.at = " + to_string(profile.upscale.at) + " matches nothing"));
    }
}

TEST(Temporal, ARuleThatDoesNotMatchIsNamedAndTheGameIsUntouched) {
    const Pixels plain = Play({"--first-frame 7"}).frame(7);
    const auto expect_untouched = [&](void (*spoil)(Profile&), const char* message) {
        Profile profile = headless_profile();
        spoil(profile);
        const Play play({"", profile});
        EXPECT_THAT(play.log, HasSubstr(message));
        EXPECT_TRUE(play.frame(7) == plain) << message;
    };
    expect_untouched([](Profile& p) { p.scene.depth.size = {{151, 92}}; }, "nothing is drawn with scene.depth");
    expect_untouched([](Profile& p) { p.scene.color.name = "other"; }, "scene.color matches no image");
    expect_untouched([](Profile& p) { p.constants.signature[0] = 7; }, "constants.signature is in none");
    expect_untouched([](Profile& p) { p.constants.view->offset = -4096; }, "offsets and layouts give no camera");
    expect_untouched([](Profile& p) { p.upscale.sharpness = 2; }, "profile.toml:5: upscale.sharpness must be");
}

TEST(Temporal, ReplayedCommandBuffersAreLeftAlone) {
    const Play play({"--replay --frames 16", headless_profile()});
    EXPECT_THAT(play.log, HasSubstr("replays its command buffers"));
    EXPECT_TRUE(play.frame(15) == Play({"--replay --frames 16"}).frame(15));
}

TEST(Temporal, SavingTheProfileChangesTheRunningGame) {
    const std::string arguments = "--still --stop 4 --frames 10";
    const auto saving = [&](const std::string& line) {
        return Play({.arguments = arguments,
                     .profile = headless_profile(),
                     .at_stop = "sed -i '/^.upscale/a " + line + "' profile.toml"});
    };
    const Pixels plain = Play({"--still --frames 1"}).frame(0);
    const Play off = saving("enabled = false");
    EXPECT_TRUE(off.frame(4) != plain);
    EXPECT_TRUE(off.frame(5) == plain);
    EXPECT_LT(psnr(saving("debug_view = \"depth\"").frame(9), plain), 20);
    const Play broken = saving("enabled = no");
    EXPECT_THAT(broken.log, HasSubstr("profile.toml:4: "));
    EXPECT_GT(psnr(broken.frame(5), broken.frame(4)), psnr(plain, broken.frame(4)));
}

TEST(Temporal, DumpsAndTimesWorkAndJitterCanBeTurnedOff) {
    Profile profile = headless_profile();
    profile.upscale.times = true;
    profile.jitter.enabled = false;
    const Play play({.arguments = "--still --stop 3 --frames 16",
                     .profile = profile,
                     .environment = "VERNIER_DUMP_TRIGGER=trigger",
                     .at_stop = "echo 2 >count; mv count trigger; sleep 1"});
    EXPECT_THAT(play.log, HasSubstr("the upscaler took"));
    EXPECT_THAT(contents_of(play.folder / "vernier-dump/sequence.json"), HasSubstr("motion"));
    EXPECT_EQ(alpha_of(play.frame(14)), alpha_of(play.frame(15)));
}

TEST(Temporal, EveryUpscalerRuns) {
    const Truth truth("", 14, 16);
    for (uint32_t index = 0; index < vnr_upscaler_count(); ++index) {
        Profile profile = headless_profile();
        profile.upscale = {.at = at_shader(kStretch), .replace = true, .upscaler = vnr_upscaler_at(index)->id};
        const Play play({"--divisor 2 --frames 16", profile});
        std::printf("%s: %.2f dB\n", profile.upscale.upscaler.c_str(), truth.score(play));
        EXPECT_THAT(play.log, HasSubstr("upscaling 78x46 to 156x92"));
        EXPECT_GT(truth.score(play), 26) << profile.upscale.upscaler;
    }
}

}  // namespace
}  // namespace vernier::tests
