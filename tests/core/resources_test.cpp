// Memory, objects and frame slots, over long runs and when things fail.
#include <algorithm>
#include <functional>

#include "core/api_test.hpp"
#include "core/averager.hpp"

namespace vernier::tests {
namespace {

TEST_P(FormTest, TenThousandFramesOfChangingSizeAndNewImagesInTwoContextsAllocateNothing) {
    desc_.timers = true;
    device_desc_.debug_utils = true;
    check(create_device());
    check(create());
    UniqueContext other = std::move(context_);
    check(create());
    const int allocations = allocations_;
    const size_t heap_allocations = spy_.heap_allocations;
    int steady_objects = 0;
    size_t created_other_than_framebuffers = 0;
    for (uint32_t index = 0; index < 10000; ++index) {
        frame_.render_size = {200 - index % 60, 100 - index % 30};
        frame_.view[12] += 0.01F;
        frame_.reset = index % 101 == 0;
        uintptr_t number = 3 * uintptr_t{index};
        for (vnr_vk_image* image : {&images_.color, &images_.depth, &images_.output}) {
            *image = made_up_image(++number, image->format, image->size);
        }
        std::swap(context_, other);
        check(vnr_context_jitter(context_.get(), index / 2, &frame_));
        spy_.calls.clear();
        check(record());
        created_other_than_framebuffers += spy_.count("vkCreate") + spy_.count("vkAllocate");
        created_other_than_framebuffers -= spy_.count("vkCreateFramebuffer");
        steady_objects = index == 20 ? spy_.live_objects : steady_objects;
    }
    EXPECT_EQ(spy_.heap_allocations, heap_allocations);
    EXPECT_EQ(allocations_, allocations);
    EXPECT_EQ(spy_.live_objects, steady_objects);
    EXPECT_EQ(created_other_than_framebuffers, 0U);
    EXPECT_EQ(spy_.count("vkCreateFramebuffer"), GetParam().stage == VNR_STAGE_FRAGMENT ? 1U : 0U);
}

TEST_F(ApiTest, FiveHundredRoundsOfCreateRecordResizeDestroyLeaveNothing) {
    const int blocks = live_blocks_;
    const size_t heap_allocations = spy_.heap_allocations;
    for (uint32_t round = 0; round < 500; ++round) {
        check(create());
        check(record());
        desc_.display_size = {300 + round % 100, 200};
        check(resize());
        check(record());
        context_.reset();
        ASSERT_EQ(live_blocks_, blocks);
        ASSERT_EQ(spy_.live_objects, 0);
    }
    EXPECT_EQ(spy_.heap_allocations, heap_allocations) << "everything comes from the host's allocator";
}

// Makes each allocation and each Vulkan call of an entry point fail in turn. The fixture finds what leaked.
class Failure : public FormTest {
protected:
    using Step = std::function<void()>;

    // `prepare` comes before each attempt, and `afterwards` after each that failed. The last attempt must succeed.
    // Returns the number of failures.
    int fail_each_in_turn(
        const std::function<vnr_result()>& call, const Step& prepare = [] {}, const Step& afterwards = [] {}) {
        int failures = 0;
        for (int* countdown : {&allocations_until_failure_, &spy_.calls_until_failure}) {
            for (int turn = 0; !HasFailure(); ++turn, ++failures) {
                prepare();
                spy_.calls.clear();
                spy_.failure = turn % 2 == 0 ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_DEVICE_LOST;
                *countdown = turn;
                const vnr_result result = call();
                if (std::exchange(*countdown, -1) >= 0) {
                    EXPECT_EQ(result, VNR_OK) << vnr_error_message();
                    break;
                }
                const bool lost = countdown == &spy_.calls_until_failure && spy_.failure == VK_ERROR_DEVICE_LOST;
                EXPECT_TRUE(refused(result, lost ? VNR_ERROR_GRAPHICS_API : VNR_ERROR_OUT_OF_MEMORY, "")) << turn;
                EXPECT_EQ(spy_.count("vkCmd"), 0U) << turn;
                afterwards();
            }
        }
        return failures;
    }

    // For a call that writes context_.
    void fail_each_in_creating(const std::function<vnr_result()>& call) {
        context_.reset();
        const int blocks = live_blocks_;
        const auto expect_nothing_left = [&] {
            EXPECT_EQ(std::tuple(context_.get(), live_blocks_, spy_.live_objects), std::tuple(nullptr, blocks, 0));
        };
        const auto destroy = [&] { context_.reset(); };
        EXPECT_GT(fail_each_in_turn(call, destroy, expect_nothing_left), 2);
    }
};
INSTANTIATE_TEST_SUITE_P(Every, Failure, every_form(), testing::PrintToStringParamName());

// For what is the same whatever the upscaler.
class FastFailure : public Failure {};
INSTANTIATE_TEST_SUITE_P(Both, FastFailure, both_stages_of("fast"), testing::PrintToStringParamName());

TEST_P(Failure, InCreatingAContextLeavesNothing) {
    desc_.timers = true;
    desc_.frames_in_flight = 1;
    vk_desc_.ui_subpass = GetParam().stage == VNR_STAGE_FRAGMENT;
    fail_each_in_creating([&] { return create(); });
    EXPECT_EQ(record(), VNR_OK);
}

TEST_P(Failure, InAResizeOrAFrameChangesNoLaterCommand) {
    const vnr_context_desc small = desc_;
    const auto begin = [&] {
        desc_ = small;
        frame_.jitter.x = 0;
        check(create());
        spy_.start_transcript();
        check(record());
        frame_.jitter.x = 0.25F;
        desc_.max_render_size = desc_.display_size;  // which brings new pipelines
    };
    const auto go_on = [&] {
        frame_.jitter.x = 0;
        check(record());
        check(record());
        return take_transcript();
    };
    begin();
    const std::string expected = go_on();
    const auto expect_no_change = [&] { EXPECT_TRUE(go_on() == expected); };
    const int in_resize = fail_each_in_turn([&] { return resize(); }, begin, expect_no_change);
    EXPECT_TRUE(in_resize > 0 || !desc_.upscaler->temporal);
    const int in_frame = fail_each_in_turn([&] { return record(); }, begin, expect_no_change);
    EXPECT_EQ(in_frame > 0, GetParam().stage == VNR_STAGE_FRAGMENT);
}

TEST_P(Failure, InCreatingAPassListLeavesNothing) {
    desc_.options.still_camera = VNR_STILL_CAMERA_NEVER;  // fewer shaders to write
    for (const vnr_language language : {VNR_LANGUAGE_SPIRV, VNR_LANGUAGE_ESSL}) {
        if (language == VNR_LANGUAGE_ESSL && desc_.upscaler->takes_weights) {
            continue;
        }
        const vnr_list_desc list_desc{
            .version = VNR_PASS_LIST_VERSION, .language = language, .callbacks = device_desc_.callbacks};
        fail_each_in_creating([&] { return vnr_list_context_create(&desc_, &list_desc, out(context_)); });
    }
}

TEST_P(FastFailure, InTheDeviceTheHelpersAndTheQueriesLeavesNothing) {
    EXPECT_EQ(fail_each_in_turn([&] { return create_device(); }), 1);
    device_desc_.shader_float16 = device_desc_.cooperative_matrix = true;
    EXPECT_EQ(fail_each_in_turn([&] { return create_device(); }), 2);
    for (const auto create_helper : {vnr_vk_camera_motion_create, vnr_vk_reactive_mask_create}) {
        fail_each_in_creating([&] { return create_helper(device_.get(), &desc_, &vk_desc_, out(context_)); });
    }
    context_.reset();
    vnr_vk_requirements needs{};
    const auto ask = [&] { return vnr_vk_context_requirements(device_.get(), &desc_, &vk_desc_, &needs); };
    EXPECT_GT(fail_each_in_turn(ask, [&] { EXPECT_EQ(spy_.live_objects, 0); }), 0);

    desc_.timers = true;
    check(create());
    check(record());
    vnr_timings timings{};
    EXPECT_EQ(fail_each_in_turn([&] { return vnr_context_timings(context_.get(), 1, &timings); }), 1);
}

TEST_P(FastFailure, InAutoLeavesAPick) {
    const vnr_auto_desc wishes{.keep_precision = true, .keep_fetch = true};
    UniqueAuto chooser;
    const auto ask = [&] { return vnr_vk_auto_create(device_.get(), &desc_, &vk_desc_, &wishes, out(chooser)); };
    const auto pick = [&] {
        vnr_auto_pick now{};
        check(vnr_auto_get_pick(chooser.get(), &now));
        return now;
    };
    EXPECT_EQ(fail_each_in_turn(ask), 1);
    const auto prepare_trials = [&] { return vnr_auto_prepare(chooser.get()); };
    const auto ask_again = [&] { check(ask()); };
    const auto expect_the_rules = [&] {
        EXPECT_EQ(std::pair(pick().state, spy_.live_objects), std::pair(VNR_AUTO_RULES_ONLY, 0));
    };
    EXPECT_GT(fail_each_in_turn(prepare_trials, ask_again, expect_the_rules), 2);

    // Among the trials, a call fails only if it has recorded none.
    for (int turn = 0; turn < 8; ++turn) {
        check(ask());
        for (int frame = 0; frame < 1000 && !pick().is_final; ++frame) {
            check(vnr_auto_prepare(chooser.get()));
            spy_.calls.clear();
            spy_.calls_until_failure = frame % 3 == 0 ? turn : -1;
            const vnr_result result = vnr_vk_auto_record(chooser.get(), &frame_, &images_);
            spy_.calls_until_failure = -1;
            ASSERT_TRUE(result == VNR_OK || spy_.count("vkCmd") == 0) << vnr_error_message();
        }
        EXPECT_TRUE(pick().is_final);
    }
}

TEST_F(ApiTest, ARegistrationWithoutMemoryRegistersNothing) {
    const Averager averager;
    const uint32_t count = vnr_upscaler_count();
    for (int turn = 0;; ++turn) {
        spy_.heap_allocations_until_failure = turn;
        const vnr_result result = vnr_upscaler_register(&averager.desc, &desc_.upscaler);
        if (std::exchange(spy_.heap_allocations_until_failure, -1) >= 0) {
            EXPECT_GT(turn, 1);
            break;
        }
        ASSERT_EQ(result, VNR_ERROR_OUT_OF_MEMORY);
        ASSERT_EQ(vnr_upscaler_count(), count);
    }
    EXPECT_EQ(desc_.upscaler->id, averager.id);
    check(create());
    EXPECT_EQ(record(), VNR_OK);
}

TEST_P(FormTest, MemoryIsWhatTheRequirementsSaid) {
    vnr_vk_requirements needs{};
    check(vnr_vk_context_requirements(device_.get(), &desc_, nullptr, &needs));
    EXPECT_EQ(spy_.count("vkAllocateMemory") + spy_.pipeline_caches.size(), 0U);
    EXPECT_EQ(needs.color.usage, VK_IMAGE_USAGE_SAMPLED_BIT);
    EXPECT_EQ(needs.motion.usage | needs.reactive.usage | needs.exposure.usage, 0U);
    EXPECT_EQ(needs.output.usage, GetParam().stage == VNR_STAGE_FRAGMENT ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                                         : VK_IMAGE_USAGE_STORAGE_BIT);

    check(create());
    vnr_memory memory{};
    check(vnr_context_memory(context_.get(), &memory));
    EXPECT_EQ(memory.persistent_bytes, needs.persistent_memory.size);
    EXPECT_EQ(memory.persistent_bytes != 0, GetParam().upscaler->temporal);
    EXPECT_EQ(memory.scratch_bytes, needs.scratch_memory.size);
    EXPECT_EQ(memory.total_bytes, memory.persistent_bytes + memory.scratch_bytes + memory.constant_bytes);
}

TEST_P(FormTest, AnInputInTheQueriedStateGetsNoBarrier) {
    vnr_vk_requirements needs{};
    check(vnr_vk_context_requirements(device_.get(), &desc_, nullptr, &needs));
    check(create());
    const auto colour_barriers = [&] {
        spy_.barriers.clear();
        check(record());
        return std::count_if(spy_.barriers.begin(), spy_.barriers.end(),
                             [&](const VkImageMemoryBarrier& barrier) { return barrier.image == images_.color.image; });
    };
    EXPECT_EQ(colour_barriers(), 2);
    images_.color.before = images_.color.after = needs.color.state;
    EXPECT_EQ(colour_barriers(), 0);
}

TEST_P(FormTest, BarriersNameTheLevelLayerAndBothAspectsOfADepthStencilImage) {
    check(create());
    images_.depth.mip_level = 2;
    images_.depth.array_layer = 1;
    check(record());
    const auto barrier =
        std::find_if(spy_.barriers.begin(), spy_.barriers.end(),
                     [&](const VkImageMemoryBarrier& seen) { return seen.image == images_.depth.image; });
    ASSERT_NE(barrier, spy_.barriers.end());
    EXPECT_EQ(barrier->subresourceRange.aspectMask, VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
    EXPECT_EQ(barrier->subresourceRange.baseMipLevel, 2U);
    EXPECT_EQ(barrier->subresourceRange.baseArrayLayer, 1U);
}

TEST_P(FormTest, ALayoutOfDepthAloneIsNeverAppliedToStencil) {
    check(create());
    images_.depth.before = {VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL};
    images_.depth.after = {VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL};
    check(record());
    VkImageAspectFlags moved = 0;
    for (const VkImageMemoryBarrier& barrier : spy_.barriers) {
        moved |= barrier.image == images_.depth.image ? barrier.subresourceRange.aspectMask : 0;
    }
    EXPECT_EQ(moved, VK_IMAGE_ASPECT_DEPTH_BIT);
}

TEST_P(FormTest, TimestampsLieOutsideRenderPassesAndSurviveAWrappingCounter) {
    desc_.timers = true;
    check(create());
    vnr_timings timings{};
    for (int frame = 1; frame <= 5; ++frame) {
        EXPECT_EQ(vnr_context_timings(context_.get(), 0, &timings), VNR_ERROR_NOT_READY);
        check(record());
    }
    EXPECT_TRUE(log_.empty());
    check(vnr_context_timings(context_.get(), 0, &timings));
    EXPECT_EQ(timings.frame_number, 1U);
    EXPECT_FLOAT_EQ(timings.passes[0].milliseconds, 0.5F);
    EXPECT_FLOAT_EQ(timings.total_milliseconds, 0.5F * static_cast<float>(timings.pass_count));
    EXPECT_EQ(vnr_context_timings(context_.get(), 6, &timings), VNR_ERROR_NOT_READY);

    EXPECT_EQ(spy_.count("vkCmdWriteTimestamp"), 5 * (timings.pass_count + 1));
    bool inside = false;
    for (const std::string_view call : spy_.calls) {
        inside = call == "vkCmdBeginRenderPass" || (inside && call != "vkCmdEndRenderPass");
        ASSERT_FALSE(inside && call == "vkCmdWriteTimestamp");
    }
}

TEST_F(ApiTest, TimingsNeedTimers) {
    check(create());
    vnr_timings timings{};
    EXPECT_TRUE(refused(vnr_context_timings(context_.get(), 0, &timings), VNR_ERROR_OPTIONS, "timers"));
}

TEST_F(ApiTest, SlotsFollowTheHostsFrameNumbersThoughTheySkipAndRepeat) {
    desc_.frames_in_flight = 2;
    check(create());
    const auto record_as = [&](uint64_t number, uint64_t completed) {
        frame_.frame_number = number;
        frame_.completed_frame = completed;
        return record();
    };
    EXPECT_EQ(record_as(1000, 0), VNR_OK);
    EXPECT_EQ(record_as(1000, 0), VNR_OK);
    EXPECT_TRUE(refused(record_as(1007, 999), VNR_ERROR_TOO_MANY_FRAMES, "frames_in_flight"));
    EXPECT_EQ(record_as(1007, 1000), VNR_OK);
    EXPECT_EQ(record_as(1008, 0), VNR_OK);
    EXPECT_TRUE(refused(record_as(1009, 1006), VNR_ERROR_TOO_MANY_FRAMES, "1007"));
    check(resize());  // the host has promised that nothing is in flight
    EXPECT_EQ(record_as(1009, 1006), VNR_OK);
}

}  // namespace
}  // namespace vernier::tests
