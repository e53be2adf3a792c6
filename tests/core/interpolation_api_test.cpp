// What a context with interpolation accepts, runs and costs.
#include <algorithm>
#include <cmath>

#include "core/api_test.hpp"
#include "core/steady_list.hpp"

namespace vernier::tests {
namespace {

class InterpolationApi : public ApiTest {
protected:
    InterpolationApi() {
        desc_.interpolation = VNR_INTERPOLATION_FULL;
        images_.color = picture(1);
        images_.previous_color = picture(4);
    }

    [[nodiscard]] vnr_vk_image picture(uintptr_t number) const {
        return made_up_image(number, VK_FORMAT_R8G8B8A8_UNORM, desc_.display_size);
    }
};

TEST_F(InterpolationApi, NamesEachMistake) {
    check(create());
    frame_.same_frames = true;
    EXPECT_TRUE(refused(record(), VNR_ERROR_OPTIONS, "same_frames"));
    frame_.same_frames = false;
    for (const float moment : {-0.1F, 1.1F, NAN}) {
        frame_.moment = moment;
        EXPECT_TRUE(refused(record(), VNR_ERROR_VALUE, "moment"));
    }
    frame_.moment = 0;
    images_.ui = picture(5);
    EXPECT_TRUE(refused(record(), VNR_ERROR_UNUSED_IMAGE, "ui"));
    images_.ui = {};
    images_.previous_color = images_.output;
    EXPECT_TRUE(refused(record(), VNR_ERROR_UNSUPPORTED, "previous_color"));
    images_.previous_color = {};
    EXPECT_EQ(record(), VNR_OK) << "the first frame needs none before it";
    EXPECT_TRUE(refused(record(), VNR_ERROR_MISSING_IMAGE, "previous_color"));
    images_.previous_color = made_up_image(4, VK_FORMAT_R8G8B8A8_UNORM, desc_.max_render_size);
    EXPECT_TRUE(refused(record(), VNR_ERROR_RECTANGLE, "previous_color"));

    desc_.interpolation = VNR_INTERPOLATION_VECTORS;
    EXPECT_TRUE(refused(resize(), VNR_ERROR_OPTIONS, "resize"));
    desc_.interpolation = VNR_INTERPOLATION_NONE;
    desc_.ui = VNR_UI_IMAGE;
    EXPECT_TRUE(refused(create(), VNR_ERROR_OPTIONS, "ui"));
}

TEST_F(InterpolationApi, FurtherMomentsShareTheAnalysis) {
    device_desc_.debug_utils = true;
    check(create_device());
    check(create());
    check(record());
    EXPECT_EQ(std::ranges::count(spy_.labels, "surfaces"), 1);
    spy_.labels.clear();
    const int allocations = allocations_;
    frame_ = {.moment = 0.75F, .same_frames = true};
    images_.depth = {};
    check(record());
    EXPECT_EQ(spy_.labels, (std::vector<std::string>{"vernier.interpolation", "scatter", "choose", "compose"}));
    for (int moment = 3; moment <= 8; ++moment) check(record());
    EXPECT_EQ(allocations_, allocations);
    EXPECT_TRUE(refused(record(), VNR_ERROR_TOO_MANY_FRAMES, "moments"));
}

TEST_F(InterpolationApi, AFramesTimingsAreThoseOfItsFirstMoment) {
    desc_.timers = true;
    check(create());
    frame_.frame_number = 1;
    check(record());
    frame_.same_frames = true;
    check(record());
    vnr_timings timings{};
    check(vnr_context_timings(context_.get(), 1, &timings));
    EXPECT_STREQ(timings.passes[0].name, "surfaces");
}

TEST_F(InterpolationApi, AnEarlyMomentIsTheCurrentFrameWhereThePreviousCannotBeShown) {
    const auto constants_at = [&](float moment, bool has_drawn, float pre_exposure) {
        check(create());
        frame_.moment = 1;
        frame_.pre_exposure = 1;
        frame_.reset = true;
        if (has_drawn) check(record());
        frame_.moment = moment;
        frame_.pre_exposure = pre_exposure;
        spy_.start_transcript();
        check(record());
        return spy_.take_transcript(true);
    };
    EXPECT_TRUE(constants_at(0.25F, false, 1) == constants_at(1, false, 1));
    EXPECT_TRUE(constants_at(0.25F, true, 2) == constants_at(1, true, 2));
    EXPECT_FALSE(constants_at(0.25F, true, 1) == constants_at(1, true, 1));
}

TEST_F(InterpolationApi, ColorAloneNeedsNoDepthAndNoMatrices) {
    desc_.interpolation = VNR_INTERPOLATION_COLOR;
    check(create());
    frame_ = {};
    images_.depth = {};
    EXPECT_EQ(record(), VNR_OK);
    EXPECT_EQ(record(), VNR_OK);
}

TEST(InterpolationMemory, At4kIsUnder100MiB) {
    const SteadyList steady({.display_size = {3840, 2160}, .interpolation = VNR_INTERPOLATION_FULL});
    vnr_memory memory{};
    check(vnr_context_memory(steady.context.get(), &memory));
    EXPECT_LT(memory.total_bytes, 100U << 20U);
}

}  // namespace
}  // namespace vernier::tests
