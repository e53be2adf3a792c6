// The normalised frame that a technique is handed.
#include "core/timeline.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "vernier/vernier.hpp"

namespace vernier::tests {
namespace {

void expect_near(vec2 got, vec2 expected, float tolerance = 1e-4F) {
    EXPECT_NEAR(got.x, expected.x, tolerance);
    EXPECT_NEAR(got.y, expected.y, tolerance);
}

class TimelineTest : public testing::Test {
protected:
    // Starts the context on the first call.
    Frame next() {
        if (setup_.variants().empty()) {
            check(setup_.init(desc_));
        }
        const Choice* choice = nullptr;
        check(setup_.find_choice(given_.options, choice));
        Placements placements;
        for (const Image* image : kHostImages) {
            if (setup_.needs(*choice, image->host)) {
                placements[image->host] = {{1000, 1000}, image == &kHostOutput ? output_offset_ : vnr_offset{}};
            }
        }
        CheckedFrame checked;
        check(timeline_.check(setup_, given_, placements, checked));
        timeline_.advance(checked);
        return checked.frame;
    }

    // In uv, for the middle of the picture at a distance of 1.
    static vec2 camera_motion(const Frame& frame) {
        const auto dot = [](vec4 row) { return 0.5F * row.x + 0.5F * row.y + 0.1F * row.z + row.w; };
        const auto& [row_x, row_y, row_w] = frame.reprojection;
        return vec2{dot(row_x), dot(row_y)} / splat(dot(row_w)) - splat(0.5F);
    }

    vnr_context_desc desc_{.upscaler = vnr_upscaler_find("fast"),
                           .display_size = {400, 200},
                           .max_render_size = {200, 100},
                           .conventions = {.depth = VNR_DEPTH_REVERSED_INFINITE}};
    vnr_frame given_{.exposure = 1,
                     .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                     .projection = {1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}};
    vnr_offset output_offset_{};

private:
    vernier::Setup setup_;
    Timeline timeline_;
};

TEST_F(TimelineTest, ANewRenderSizeKeepsTheHistoryAndRemembersTheLastFrame) {
    given_.jitter = {0.25F, -0.5F};
    given_.exposure = 6;
    given_.pre_exposure = 2;
    EXPECT_TRUE(next().reset);

    given_.render_size = {150, 80};
    given_.jitter = {};
    given_.exposure = 1;
    given_.pre_exposure = 0;
    const Frame frame = next();
    EXPECT_FALSE(frame.reset);
    EXPECT_EQ(frame.previous_render_size, (vnr_size{200, 100}));
    expect_near(frame.previous_jitter, {0.25F, -0.5F});
    EXPECT_EQ(frame.previous_exposure_scale, 3);
    EXPECT_EQ(frame.previous_pre_exposure, 2);
    EXPECT_EQ(frame.exposure_scale, 1);

    constexpr Image kBordered{.lifetime = Lifetime::kPingPong, .border = 2};
    EXPECT_EQ(frame.region(kBordered).size, (vnr_size{154, 84}));
    EXPECT_EQ(frame.region(kBordered).image_size, (vnr_size{204, 104}));
    EXPECT_EQ(frame.previous_region(kBordered).size, (vnr_size{204, 104}));
}

TEST_F(TimelineTest, HistoryIsDroppedWhenItWouldBeLookedForInTheWrongPlace) {
    const vnr_options with_exposure_image{.exposure_image = true};
    desc_.max_output_offset = {400, 0};
    desc_.other_options = &with_exposure_image;
    desc_.other_option_count = 1;
    const auto resets_once = [&] { return next().reset && !next().reset; };
    EXPECT_TRUE(resets_once());
    given_.display_size = {300, 200};
    EXPECT_TRUE(resets_once());
    output_offset_ = {7, 0};
    EXPECT_TRUE(resets_once());
    given_.exposure = 0;
    EXPECT_TRUE(resets_once());
    given_.options = &with_exposure_image;
    EXPECT_TRUE(resets_once());
    given_.reset = true;
    EXPECT_TRUE(next().reset);
}

TEST_F(TimelineTest, ComputeAloneKeepsItsHistoryAtTheOrigin) {
    desc_.options.stage = VNR_STAGE_COMPUTE;
    desc_.max_output_offset = output_offset_ = {400, 0};
    const Region history = next().region({.size = SizeRule::kOutput});
    EXPECT_EQ(history.offset, vnr_offset{});
    EXPECT_EQ(history.image_size, desc_.display_size);
}

TEST_F(TimelineTest, ToneMappedColourIgnoresExposure) {
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc_.options.exposure_image = true;
    given_.pre_exposure = 5;
    EXPECT_EQ(next().exposure_scale, 1);
    EXPECT_FALSE(next().variant.exposure_image);
}

TEST_F(TimelineTest, PixelMotionIsInThisFramesRenderPixels) {
    given_.render_size = {160, 100};
    expect_near(next().motion_scale, {2.5F, 2});
}

TEST_F(TimelineTest, DisplaySizeMotionIsInDisplayPixels) {
    desc_.conventions.motion_at_display_size = true;
    expect_near(next().motion_scale, {1, 1});
}

TEST_F(TimelineTest, NdcMotionFollowsTheYAxisAndTheScale) {
    desc_.conventions.y_axis = VNR_Y_UP;
    desc_.conventions.motion_units = VNR_MOTION_IN_NDC;
    desc_.conventions.motion_scale = {-1, -1};
    expect_near(next().motion_scale, {-200, 100});
}

TEST_F(TimelineTest, JitteredMotionOfAStillSceneDecodesToZeroAcrossASizeChange) {
    desc_.conventions.motion_units = VNR_MOTION_IN_UV;
    desc_.conventions.motion_jittered = true;
    given_.jitter = {0.25F, -0.5F};
    next();
    given_.render_size = {160, 80};
    given_.jitter = {-0.125F, 0.25F};
    const Frame frame = next();
    const vec2 texel{0.25F / 200 + 0.125F / 160, -0.5F / 100 - 0.25F / 80};
    expect_near(texel * frame.motion_scale + frame.motion_bias, {0, 0});
}

TEST_F(TimelineTest, ACameraThatMovesRightAndUpSeesThingsComeFromTheRightAndAbove) {
    desc_.conventions.y_axis = VNR_Y_UP;
    given_.view[12] = -100000;
    expect_near(camera_motion(next()), {0, 0}, 0);
    given_.view[12] -= 0.125F;
    given_.view[13] -= 0.125F;
    expect_near(camera_motion(next()), {0.0625F, -0.125F}, 1e-6F);
    given_.view[12] = 0;
    given_.reset = true;
    expect_near(camera_motion(next()), {0, 0}, 0);
}

TEST_F(TimelineTest, PreviousViewServesCameraRelativeRendering) {
    next();
    std::copy_n(given_.view, 16, given_.previous_view);
    given_.previous_view[12] = 0.125F;
    expect_near(camera_motion(next()), {0.0625F, 0});
}

TEST_F(TimelineTest, ACameraIsStillUntilItsDriftAddsUpAndNoneOfThatIsLost) {
    // At the near plane, which moves most, a step is 0.0004 of the 400 pixels across.
    constexpr float kStep = 2e-7F;
    EXPECT_FALSE(next().variant.still_camera) << "a reset";
    EXPECT_TRUE(next().variant.still_camera);
    for (int step = 1; step <= 9; ++step) {
        given_.view[12] = -kStep * static_cast<float>(step);
        const Frame frame = next();
        const bool adds_up = step % 3 == 0;
        EXPECT_EQ(frame.variant.still_camera, !adds_up) << step;
        // The factor of depth in u: a slide moves u by half of it over the distance, which is 0.1 / depth.
        EXPECT_NEAR(frame.reprojection.row_x.z, adds_up ? 3 * kStep * 0.5F / 0.1F : 0, kStep / 100) << step;
    }
}

TEST_F(TimelineTest, AZoomOrAMovedOriginIsNoStillCameraButANewFarPlaneIs) {
    desc_.conventions.depth = VNR_DEPTH_REVERSED;
    next();
    given_.projection[10] = 0.001F;
    EXPECT_TRUE(next().variant.still_camera);
    given_.projection[5] *= 1.0001F;
    EXPECT_FALSE(next().variant.still_camera);
    std::copy_n(given_.view, 16, given_.previous_view);
    given_.previous_view[14] = 0.001F;
    EXPECT_FALSE(next().variant.still_camera);
}

TEST_F(TimelineTest, StateFollowsTheSinglePassInBothDirectionsWithNoReset) {
    constexpr Image kState{.lifetime = Lifetime::kPingPong, .size = SizeRule::kRenderOrOutput, .border = 1};
    desc_.max_render_size = {};
    desc_.max_output_offset = output_offset_ = {10, 0};
    given_.render_size = {300, 150};
    EXPECT_FALSE(next().variant.single_pass);

    given_.render_size = {380, 190};
    const Frame single = next();
    EXPECT_TRUE(single.variant.single_pass && !single.reset);
    EXPECT_EQ(single.region(kState).size, desc_.display_size);
    EXPECT_EQ(single.region(kState).offset, output_offset_);
    EXPECT_EQ(single.region(kState).image_size, (vnr_size{410, 202}));
    EXPECT_EQ(single.previous_region(kState).size, (vnr_size{302, 152}));
    EXPECT_EQ(single.previous_region(kState).offset, vnr_offset{});

    given_.render_size = {380, 100};
    const Frame two = next();
    EXPECT_FALSE(two.variant.single_pass || two.reset);
    EXPECT_EQ(two.region(kState).size, (vnr_size{382, 102}));
    EXPECT_EQ(two.previous_region(kState).size, desc_.display_size);
}

TEST_F(TimelineTest, AContextFarFromRatioOneHasNoSinglePassNorMemoryForIt) {
    given_.display_size = desc_.max_render_size;
    const Frame frame = next();
    EXPECT_FALSE(frame.variant.single_pass);
    EXPECT_EQ(frame.region({.size = SizeRule::kRenderOrOutput}).image_size, desc_.max_render_size);
}

TEST_F(TimelineTest, HistoryIsDroppedOnlyByOptionsThatNeedMoreOfIt) {
    const std::array<vnr_options, 2> others{{{.stage = VNR_STAGE_COMPUTE,
                                              .precision = VNR_PRECISION_FP16,
                                              .passes = VNR_PASSES_ONE,
                                              .output = VNR_OUTPUT_OFF_SCREEN},
                                             {.alpha = VNR_ALPHA_UPSCALED}}};
    desc_.other_options = others.data();
    desc_.other_option_count = others.size();
    next();
    given_.options = &others.front();
    EXPECT_FALSE(next().reset);
    given_.options = &others.back();
    EXPECT_TRUE(next().reset);
    EXPECT_FALSE(next().reset);
    given_.options = nullptr;
    EXPECT_FALSE(next().reset);
}

TEST_F(TimelineTest, AMotionImageForEverythingNeedsNoMatrices) {
    desc_.options.motion = VNR_MOTION_IMAGE;
    given_ = {};
    EXPECT_FALSE(next().variant.camera_motion);
}

}  // namespace
}  // namespace vernier::tests
