// The run-time warnings: each mistake is named once, and nothing that a sound game does sets one off.
#include <functional>

#include "core/api_test.hpp"
#include "core/steady_list.hpp"

namespace vernier::tests {
namespace {

class Warns : public ApiTest {
protected:
    using Ids = std::vector<vnr_result>;
    static constexpr int kAwhile = 130;
    static constexpr int kAges = 3700;

    Warns() { check(create()); }

    void move_camera() { frame_.view[12] += 0.01F; }
    void fetch_jitter() { check(vnr_context_jitter(context_.get(), index_++, &frame_)); }

    // `prepare` stands for what a game does before each upscale.
    void play(int frames, const std::function<void()>& prepare) {
        for (int frame = 0; frame < frames; ++frame) {
            prepare();
            check(record());
        }
    }

    void play_well(int frames) {
        play(frames, [&] {
            move_camera();
            fetch_jitter();
        });
    }

    void play_without_upscaling(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            move_camera();
            fetch_jitter();
        }
    }

    void do_without_matrices() {
        desc_.options.motion = VNR_MOTION_IMAGE;
        images_.motion = made_up_image(4, VK_FORMAT_R16G16_SFLOAT, desc_.max_render_size);
        frame_ = {.exposure = 1};
        check(create());
    }

    Ids heard() {
        Ids ids;
        for (const auto& [id, message] : std::exchange(log_, {})) {
            EXPECT_TRUE(std::string_view(vnr_result_name(id)).starts_with("VNR_WARNING_") && message.ends_with('.'));
            ids.push_back(id);
        }
        return ids;
    }

    uint64_t index_ = 0;
};

TEST_F(Warns, TheContextGivesTheUpscalersJitterForTheFramesSizes) {
    frame_.render_size = {160, 80};
    check(vnr_context_jitter(context_.get(), 45, &frame_));
    EXPECT_EQ(frame_.jitter.x, vnr_upscaler_jitter(desc_.upscaler, 45, 2.5F).offset.x);
    EXPECT_NE(frame_.jitter.x, vnr_upscaler_jitter(desc_.upscaler, 45, 2).offset.x);
    frame_.render_size = {201, 100};
    EXPECT_TRUE(refused(vnr_context_jitter(context_.get(), 0, &frame_), VNR_ERROR_SIZE, "render_size"));
    EXPECT_TRUE(refused(vnr_context_jitter(context_.get(), 0, nullptr), VNR_ERROR_NULL, "frame"));
    EXPECT_EQ(vnr_context_jitter(nullptr, 0, &frame_), VNR_ERROR_NULL);
}

TEST_F(Warns, OfJitterThatOutlastsTheUpscaling) {
    play_without_upscaling(100);
    play_well(1);
    play_without_upscaling(100);
    EXPECT_EQ(heard(), Ids{});
    play_without_upscaling(3 * kAwhile);
    EXPECT_EQ(heard(), Ids{VNR_WARNING_JITTER_UNUSED});
}

TEST_F(Warns, OfJitterThatNeverChangesOnceForEachContext) {
    frame_.jitter = {0.25F, -0.1F};
    for (int context = 0; context < 2; ++context) {
        check(create());
        play(2 * kAwhile, [&] { move_camera(); });
        EXPECT_EQ(heard(), Ids{VNR_WARNING_JITTER_CONSTANT});
    }
}

TEST_F(Warns, OfJitterInClipSpaceButNotOfAShrunkenPatternAtRatioOne) {
    const auto shrink = [&] {
        move_camera();
        fetch_jitter();
        frame_.jitter = {frame_.jitter.x / 100, frame_.jitter.y / 50};
    };
    frame_.display_size = desc_.max_render_size;
    play(kAwhile, shrink);
    EXPECT_EQ(heard(), Ids{});
    frame_.display_size = {};
    play(kAwhile, shrink);
    EXPECT_EQ(heard(), Ids{VNR_WARNING_JITTER_TINY});
}

TEST_F(Warns, OfAResetThatStaysSet) {
    for (int cut = 0; cut < 3; ++cut) {
        frame_.reset = true;
        play_well(100);
        frame_.reset = false;
        play_well(1);
    }
    EXPECT_EQ(heard(), Ids{});
    frame_.reset = true;
    play_well(2 * kAwhile);
    EXPECT_EQ(heard(), Ids{VNR_WARNING_ALWAYS_RESET});
}

TEST_F(Warns, NotOfLoadingScreensOrPausedGames) {
    play(kAges, [] {});
    frame_.reset = true;
    play(kAges, [&] { fetch_jitter(); });
    for (int frame = 0; frame < kAges; ++frame) {
        fetch_jitter();
    }
    frame_.reset = false;
    play_well(10);
    play(kAwhile, [&] { move_camera(); });  // a photo mode, with the game's frame index stopped
    EXPECT_EQ(heard(), Ids{});
}

TEST_F(Warns, OnlyAfterAMinuteWhereNoMatricesTellOfPlay) {
    do_without_matrices();
    frame_.reset = true;
    play(kAges, [] {});
    frame_.reset = false;
    play(kAges - 2 * kAwhile, [] {});
    EXPECT_EQ(heard(), Ids{});
    play(2 * kAwhile, [] {});
    EXPECT_EQ(heard(), Ids{VNR_WARNING_JITTER_CONSTANT});
}

TEST_F(Warns, NotOfTwoEyesThatShareOneJitter) {
    const UniqueContext other_eye = std::move(context_);
    check(create());
    play(kAwhile, [&] {
        move_camera();
        fetch_jitter();
        check(vnr_vk_record(other_eye.get(), &frame_, &images_));
    });
    EXPECT_EQ(heard(), Ids{});
}

TEST_F(Warns, NotOfSpatialUpscalers) {
    desc_.upscaler = vnr_upscaler_find("spatial");
    check(create());
    play_well(kAwhile);
    frame_.reset = true;
    play_well(kAwhile);
    play_without_upscaling(kAwhile);
    EXPECT_EQ(heard(), Ids{});
}

TEST_F(Warns, AlsoOnAPassList) {
    const SteadyList steady(desc_, {}, {.callbacks = device_desc_.callbacks});
    const vnr_list_frame places{
        .color = {desc_.max_render_size}, .depth = {desc_.max_render_size}, .output = {desc_.display_size}};
    vnr_pass_list list{};
    for (int frame = 0; frame < kAwhile; ++frame) {
        move_camera();
        check(vnr_list_record(steady.context.get(), &frame_, &places, &list));
    }
    EXPECT_EQ(heard(), Ids{VNR_WARNING_JITTER_CONSTANT});
}

}  // namespace
}  // namespace vernier::tests
