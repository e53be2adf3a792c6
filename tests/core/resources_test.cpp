// Memory, objects and frame slots, over long runs and when things fail.
#include <algorithm>

#include "core/api_test.hpp"

namespace vernier::tests {
namespace {

TEST_P(FormTest, TenThousandFramesOfChangingSizeAllocateNothing) {
    desc_.timers = true;
    device_desc_.debug_utils = true;
    check(create_device());
    check(create());
    const int allocations = allocations_;
    const size_t heap_allocations = spy_.heap_allocations;
    int steady_objects = 0;
    size_t created_other_than_framebuffers = 0;
    for (uint32_t index = 0; index < 10000; ++index) {
        frame_.render_size = {200 - index % 60, 100 - index % 30};
        frame_.view[12] += 0.01F;
        frame_.reset = index % 100 == 0;
        check(vnr_context_jitter(context_.get(), index, &frame_));
        spy_.calls.clear();
        check(record());
        created_other_than_framebuffers += spy_.count("vkCreate") + spy_.count("vkAllocate");
        created_other_than_framebuffers -= spy_.count("vkCreateFramebuffer");
        steady_objects = index == 10 ? spy_.live_objects : steady_objects;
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

TEST_P(FormTest, EachAllocationAndVulkanCallMayFailWithoutALeak) {
    desc_.timers = true;
    for (int* countdown : {&allocations_until_failure_, &spy_.calls_until_failure}) {
        int failures = 0;
        for (;; ++failures) {
            *countdown = failures;
            vnr_result result = create();
            result = result == VNR_OK ? resize() : result;
            spy_.calls.clear();
            result = result == VNR_OK ? record() : result;
            if (*countdown >= 0) {
                break;  // everything ran before the failure was due
            }
            ASSERT_EQ(result, VNR_ERROR_OUT_OF_MEMORY);
            ASSERT_EQ(spy_.count("vkCmd"), 0U);
            ASSERT_TRUE(context_ == nullptr || record() == VNR_OK);
            context_.reset();
            ASSERT_EQ(spy_.live_objects, 0);
        }
        *countdown = -1;
        context_.reset();
        EXPECT_GE(failures, 2);
    }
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
