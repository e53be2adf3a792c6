// `auto` in a host's frames, on the made-up driver. Each pass takes the same time there, so compute, with one, wins.
#include <array>
#include <cstring>

#include "core/api_test.hpp"

namespace vernier::tests {
namespace {

class Auto : public ApiTest {
protected:
    Auto() { check(ask()); }
    ~Auto() override { chooser_.reset(); }

    vnr_result ask() { return vnr_vk_auto_create(device_.get(), &desc_, &vk_desc_, &wishes_, out(chooser_)); }
    vnr_result record_trials() { return vnr_vk_auto_record(chooser_.get(), &frame_, &images_); }
    vnr_result load(std::string_view text) { return vnr_auto_load(chooser_.get(), text.data(), text.size()); }

    void restart() {
        chooser_.reset();
        check(create_device());
        check(ask());
    }

    [[nodiscard]] vnr_auto_pick pick() const {
        vnr_auto_pick pick{};
        check(vnr_auto_get_pick(chooser_.get(), &pick));
        return pick;
    }

    [[nodiscard]] bool reason_has(const char* words) const { return std::strstr(pick().reason, words) != nullptr; }

    // Returns the number of trials in each frame.
    std::vector<size_t> measure() {
        std::vector<size_t> trials;
        while (!pick().is_final && trials.size() < 1000) {
            check(vnr_auto_prepare(chooser_.get()));
            spy_.calls.clear();
            const int allocations = allocations_;
            check(record_trials());
            EXPECT_EQ(allocations_, allocations);
            EXPECT_EQ(spy_.count("vkCreate"), spy_.count("vkCreateFramebuffer"));
            trials.push_back(spy_.count("vkCmdResetQueryPool"));
        }
        return trials;
    }

    std::string measure_and_save() {
        measure();
        return saved_text(chooser_.get());
    }

    // Each pass takes 0.5 ms here, so neural does not fit.
    vnr_auto_desc wishes_{.budget_milliseconds = 1.2F, .either_stage = true};
    UniqueAuto chooser_;
};

TEST_F(Auto, TrialsIgnoreTheHostsDebugView) {
    frame_.debug_view = VNR_DEBUG_VIEW_MOTION;
    desc_.debug_views = true;
    check(ask());
    measure();
    EXPECT_FLOAT_EQ(pick().choice.measured_milliseconds, 0.5F);
}

TEST_F(Auto, AnswersAtOnceAndMeasuringRefinesThat) {
    EXPECT_EQ(spy_.live_objects, 0);
    EXPECT_EQ(pick().state, VNR_AUTO_UNPREPARED);
    EXPECT_EQ(pick().choice.options.stage, VNR_STAGE_FRAGMENT);
    EXPECT_EQ(saved_text(chooser_.get()), "");

    EXPECT_LT(measure().size(), 50U);
    EXPECT_EQ(pick().state, VNR_AUTO_MEASURED);
    EXPECT_STREQ(pick().choice.upscaler->id, "vernier.quality");
    EXPECT_EQ(pick().choice.options.stage, VNR_STAGE_COMPUTE);
    EXPECT_EQ(pick().choice.options.still_camera, VNR_STILL_CAMERA_DETECTED);
    EXPECT_FLOAT_EQ(pick().choice.measured_milliseconds, 0.5F);

    spy_.calls.clear();
    check(record_trials());
    EXPECT_TRUE(spy_.calls.empty());
    check(vnr_auto_prepare(chooser_.get()));
    EXPECT_EQ(spy_.live_objects, 0);
    EXPECT_TRUE(log_.empty());
}

TEST_F(Auto, EveryCandidateMakesAContextAndNoneIsARival) {
    desc_.options.sharpen = true;
    desc_.max_render_size = desc_.display_size;
    check(ask());
    std::map<std::string, int> forms;
    for (const vnr_auto_candidate& candidate : candidates(chooser_.get())) {
        desc_.upscaler = candidate.upscaler;
        desc_.options = candidate.options;
        EXPECT_EQ(create(), VNR_OK);
        forms[candidate.upscaler->id] += candidate.single_pass ? 0 : 1;
    }
    // At ratio 1 `spatial` only copies, which like `bilinear` it does in one way for each stage.
    EXPECT_EQ(forms, (std::map<std::string, int>{{"vernier.neural", 1},
                                                 {"vernier.quality", 8},
                                                 {"vernier.fast", 8},
                                                 {"vernier.spatial", 2},
                                                 {"vernier.bilinear", 2}}));
}

TEST_F(Auto, LeavesOutStagesThatTheQueueOrTheOutputRulesOut) {
    const auto stages = [&] {
        check(ask());
        std::array<bool, 2> found{};
        for (const vnr_auto_candidate& candidate : candidates(chooser_.get())) {
            found.at(candidate.options.stage) = true;
        }
        return found;
    };
    vk_desc_ = {.output_format = VK_FORMAT_B8G8R8A8_UNORM};
    EXPECT_EQ(stages(), (std::array{true, false}));
    vk_desc_ = {.ui_subpass = true};
    EXPECT_EQ(stages(), (std::array{true, false}));
    vk_desc_ = {.queue_family_index = VulkanSpy::kComputeFamily};
    EXPECT_EQ(stages(), (std::array{false, true}));
    wishes_.either_stage = false;
    EXPECT_TRUE(refused(ask(), VNR_ERROR_UNSUPPORTED, "queue_family_index"));
}

TEST_F(Auto, KeepsEachFramesTrialsWithinTheirAllowance) {
    desc_.options.stage = VNR_STAGE_COMPUTE;
    for (const auto& [allowance, most] : {std::pair{0.1F, 1U}, {1.2F, 2U}, {100.0F, 4U}}) {
        wishes_ = {.trial_milliseconds = allowance};
        check(ask());
        const std::vector<size_t> trials = measure();
        EXPECT_EQ(std::ranges::max(trials), most);
        EXPECT_EQ(trials.front(), 1U);  // its time is not known yet
        EXPECT_EQ(pick().state, VNR_AUTO_MEASURED);
    }
}

TEST_F(Auto, ReadsNoTimeBeforeTheHostSaysThatItsFrameIsComplete) {
    desc_.frames_in_flight = 100;
    check(ask());
    check(vnr_auto_prepare(chooser_.get()));
    for (frame_.frame_number = 1; frame_.frame_number < 60; ++frame_.frame_number) {
        check(record_trials());
    }
    EXPECT_EQ(spy_.count("vkGetQueryPoolResults"), 0U);
    frame_.completed_frame = 3;
    check(record_trials());
    EXPECT_EQ(spy_.count("vkGetQueryPoolResults"), 3U);
}

TEST_F(Auto, TheRulesStandWithoutWorkingTimers) {
    spy_.microseconds_per_pass = 0;
    EXPECT_LT(measure().size(), 30U);
    EXPECT_EQ(pick().state, VNR_AUTO_RULES_ONLY);
    EXPECT_TRUE(reason_has("no usable times"));

    vk_desc_.queue_family_index = VulkanSpy::kComputeFamily;
    check(ask());
    EXPECT_EQ(pick().state, VNR_AUTO_RULES_ONLY);
    EXPECT_TRUE(reason_has("has no timers"));
}

TEST_F(Auto, TrialsHaveTheLargestSizeOrWaitForIt) {
    frame_.render_size = {150, 80};
    measure();
    EXPECT_EQ(spy_.draws.front().viewport.extent.width, desc_.max_render_size.width + 2);  // with the guide's border
    EXPECT_EQ(pick().state, VNR_AUTO_MEASURED);

    const auto expect_no_trials = [&] {
        check(ask());
        EXPECT_EQ(std::ranges::max(measure()), 0U);
        EXPECT_TRUE(reason_has("lacked the sizes"));
    };
    frame_.display_size = {300, 160};
    expect_no_trials();
    frame_.display_size = {};
    images_.color.size = frame_.render_size;
    expect_no_trials();
}

TEST_F(Auto, RefusesFramesThatItCannotUse) {
    check(vnr_auto_prepare(chooser_.get()));
    const vnr_vk_frame good = images_;
    images_.depth = {};
    EXPECT_TRUE(refused(record_trials(), VNR_ERROR_MISSING_IMAGE, "depth"));
    images_ = good;
    images_.output.image = images_.color.image;
    EXPECT_TRUE(refused(record_trials(), VNR_ERROR_OPTIONS, "same image as color"));
    EXPECT_TRUE(refused(vnr_vk_auto_record(chooser_.get(), &frame_, nullptr), VNR_ERROR_NULL, "vk_frame"));
    EXPECT_TRUE(refused(load(""), VNR_ERROR_OPTIONS, "before the first vnr_auto_prepare"));
    EXPECT_EQ(spy_.count("vkCmd"), 0U);
    images_ = good;
    measure();
    EXPECT_EQ(pick().state, VNR_AUTO_MEASURED);
}

TEST_F(Auto, ASavedResultSparesTheTrialsHoweverItWasStored) {
    const std::string saved = measure_and_save();
    std::string from_notepad = "\xEF\xBB\xBF";
    for (const char letter : saved) {
        from_notepad += letter == '\n' ? std::string(" \r\n") : std::string(1, letter);
    }
    std::string whole_buffer(VNR_AUTO_SAVED_BYTES, 'x');
    check(vnr_auto_save(chooser_.get(), whole_buffer.data()));
    for (const std::string& text : {saved, from_notepad, saved.substr(0, saved.size() - 1), whole_buffer}) {
        restart();
        check(load(text));
        EXPECT_EQ(pick().state, VNR_AUTO_LOADED);
        EXPECT_EQ(pick().choice.options.stage, VNR_STAGE_COMPUTE);
        EXPECT_EQ(saved_text(chooser_.get()), saved);
        check(vnr_auto_prepare(chooser_.get()));
        EXPECT_EQ(spy_.live_objects, 0);
    }
}

TEST_F(Auto, ASavedResultIsDroppedWithTheReason) {
    const std::string saved = measure_and_save();
    const auto expect_dropped = [&](const std::string& text, const char* words) {
        restart();
        check(load(text));
        EXPECT_EQ(pick().state, VNR_AUTO_UNPREPARED);
        EXPECT_TRUE(reason_has(words)) << pick().reason;
    };
    const auto expect_dropped_with = [&](auto& field, auto value, const char* words) {
        const auto before = std::exchange(field, value);
        expect_dropped(saved, words);
        field = before;
    };
    expect_dropped("", "no saved result");
    expect_dropped("vernier-auto 2\nanything", "another version");
    expect_dropped_with(spy_.gpu_name, "Other GPU", "another GPU");
    expect_dropped_with(spy_.driver_version, 2U, "driver");
    expect_dropped_with(wishes_.budget_milliseconds, 3.0F, "another budget");
    expect_dropped_with(wishes_.color_only, true, "another budget");
    expect_dropped_with(desc_.display_size.width, 398U, "another budget");
    expect_dropped_with(desc_.options.motion, VNR_MOTION_IMAGE, "another budget");
    expect_dropped_with(vk_desc_.output_format, VK_FORMAT_R8G8B8A8_UNORM, "another budget");
}

TEST_F(Auto, AnyNameOfAGpuCanBeSaved) {
    const std::string name = "Caf\xC3\xA9 \"%s\"\r\npick " + std::string(300, 'x');
    spy_.gpu_name = name;
    restart();
    const std::string saved = measure_and_save();
    restart();
    check(load(saved));
    EXPECT_EQ(pick().state, VNR_AUTO_LOADED);
}

TEST_F(Auto, DamagedTextIsAnErrorThatChangesNothing) {
    const std::string saved = measure_and_save();
    restart();
    // A changed number of the format is another version's text.
    for (size_t place = saved.find('\n') + 1; place + 1 < saved.size(); ++place) {
        std::string flipped = saved;
        flipped[place] ^= 1;
        EXPECT_TRUE(refused(load(flipped), VNR_ERROR_VALUE, "damaged")) << flipped;
        EXPECT_TRUE(refused(load(saved.substr(0, place)), VNR_ERROR_VALUE, "damaged")) << place;
    }
    EXPECT_TRUE(refused(load(saved + saved), VNR_ERROR_VALUE, "damaged"));
    EXPECT_TRUE(refused(load("[settings]"), VNR_ERROR_VALUE, "does not begin with"));
    EXPECT_TRUE(refused(load(std::string(1 << 20, ' ')), VNR_ERROR_VALUE, "far longer"));
    EXPECT_TRUE(refused(vnr_auto_load(chooser_.get(), nullptr, 5), VNR_ERROR_NULL, "text"));
    EXPECT_EQ(pick().state, VNR_AUTO_UNPREPARED);
}

}  // namespace
}  // namespace vernier::tests
