// Frames that a profile does not foresee. The layer gets them right, or stands back and says why.
#include "layer/temporal/plays.hpp"

namespace vernier::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

void expect_left_alone(const std::string& arguments, const char* cause,
                       const layer::Profile& profile = headless_profile()) {
    const Play play({arguments, profile});
    EXPECT_THAT(play.log, HasSubstr(cause)) << arguments;
    EXPECT_TRUE(play.frame(7) == Play({arguments + " --first-frame 7"}).frame(7)) << arguments;
}

TEST(OddFrames, ASplitScreenIsLeftAloneAndALetterboxIsNot) {
    expect_left_alone("--split", "several scene viewports");
    expect_left_alone("--split --threads", "several scene viewports");
    EXPECT_THAT(Play({"--bars --frames 3", headless_profile()}).log, HasSubstr("upscaling 156x46"));
}

TEST(OddFrames, AGizmoInALaterCommandBufferNeitherShakesNorLendsItsCamera) {
    // Several command buffers take a frame longer to learn, so a cut starts both histories together.
    const Play expected({"--gizmo --cut 5", headless_profile()});
    EXPECT_TRUE(expected.frame(5) != Play({"--cut 5", headless_profile()}).frame(5)) << "the gizmo does not show";
    layer::Profile after_scene = headless_profile(), never = headless_profile();
    after_scene.upscale.at.after_scene = true;
    never.jitter.never = {at_shader(kPaint)};
    for (const layer::Profile& profile : {after_scene, never}) {
        const Play play({"--gizmo --cut 5 --in-order", profile});
        EXPECT_TRUE(play.frame(5) == expected.frame(5));
        EXPECT_GT(psnr(play.frame(7), expected.frame(7)), 55);
    }
    expect_left_alone("--gizmo --in-order", "a later command buffer draws with scene.depth");
}

// The tone mapper finds the scene as the last frame left it, unless the layer has been at it again.
TEST(OddFrames, AFrameWithNoSceneDoesNotTouchTheLastOnesImages) {
    const Play play({"--in-order --loading 4 --frames 5", headless_profile()});
    EXPECT_THAT(play.log, HasSubstr("upscaling"));
    EXPECT_TRUE(play.frame(4) == play.frame(3));
}

TEST(OddFrames, ACommandBufferThatIsLostAfterItsUpscaleStopsTheNext) {
    expect_left_alone("--exotic 4", "a command buffer with the scene or upscale.at passes through");
}

// The layer has come to trust these command buffers, and their upscale cannot be taken out again.
TEST(OddFrames, AnUpscaleThatIsReplayedLeavesNoGhostOfACut) {
    const Play play({"--replay --settle 13 --cut 14 --frames 15", headless_profile()});
    const Play ever_after({"--replay --settle 13 --cut 0 --frames 15", headless_profile()});
    EXPECT_THAT(play.log, HasSubstr("upscaling"));
    EXPECT_GT(psnr(play.frame(14), ever_after.frame(14)), 60);
}

TEST(OddFrames, AColourThatIsViewedInAnotherFormatIsLeftAlone) {
    expect_left_alone("--typeless", "scene.color is viewed in another format");
}

TEST(OddFrames, ACameraThatWasUploadedOnceIsThenReadThroughItsMapping) {
    layer::Profile profile = headless_profile();
    profile.upscale.debug_view = VNR_DEBUG_VIEW_MOTION;
    EXPECT_GT(psnr(Play({"--primed", profile}).frame(7), Play({"", profile}).frame(7)), 50);
}

TEST(OddFrames, ABoundaryThatIsNeverMetIsNamedAndLeavesNoJitterOn) {
    layer::Profile profile = headless_profile();
    profile.frame.boundary->target->name = "other";
    profile.skips.clear();
    const Play play({.arguments = "--still --no-smoothing --pause 17 --frames 19", .profile = profile, .window = true});
    EXPECT_THAT(play.log, HasSubstr("frame.boundary = " + to_string(*profile.frame.boundary) + " matches nothing"));
    EXPECT_TRUE(alpha_of(play.frame(16)) != alpha_of(play.frame(0)));
    EXPECT_TRUE(alpha_of(play.frame(18)) == alpha_of(play.frame(0)));
}

}  // namespace
}  // namespace vernier::tests
