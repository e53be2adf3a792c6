// Frames in flight, resizing, and what a context holds on to.
#include <atomic>
#include <cstdlib>
#include <future>
#include <latch>

#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

TEST_P(AlikeTest, MoreUnfinishedFramesThanSlotsAreRefusedAndTheRestStillRun) {
    View view = make_view();
    view.desc.frames_in_flight = 3;
    view.create();
    const auto record = [&](VkCommandBuffer commands, uint32_t index, uint64_t completed) {
        vnr_frame frame = view.frame(index);
        frame.frame_number = index + 1;
        frame.completed_frame = completed;
        const vnr_vk_frame images = view.images(commands);
        return vnr_vk_record(view.context.get(), &frame, &images);
    };
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        for (uint32_t index = 0; index < 3; ++index) {
            EXPECT_EQ(record(commands, index, 0), VNR_OK);
        }
        EXPECT_EQ(record(commands, 3, 0), VNR_ERROR_TOO_MANY_FRAMES);
    });
    gpu::run_once(device_, [&](VkCommandBuffer commands) { EXPECT_EQ(record(commands, 3, 3), VNR_OK); });
    EXPECT_EQ(view.read_output(), make_view().run(4));
}

TEST_P(AlikeTest, FourFramesMayBeInFlightByDefault) {
    View view = make_view();
    view.create();
    std::vector<gpu::Commands> ring;
    ring.reserve(4);
    for (int slot = 0; slot < 4; ++slot) {
        ring.emplace_back(device_);
    }
    for (uint32_t index = 0; index < 13; ++index) {
        view.record(ring[index % 4].begin(), index);
        ring[index % 4].submit();
    }
    ring.clear();
    EXPECT_EQ(view.read_output(), make_view().run(13));
}

// The validation layer also reports any Vulkan object that two threads use at once.
TEST_P(AlikeTest, ContextsCreatedAndRecordedOnSeveralThreadsEqualTheirSoloRuns) {
    const vnr_vk_device_desc desc = describe(device_);  // without the spy, which is for one thread
    UniqueDevice shared;
    check(vnr_vk_device_create(&desc, out(shared)));
    constexpr uint32_t kThreads = 3;
    std::vector<View> views;
    std::vector<gpu::Commands> commands;
    for (uint32_t seed = 0; seed < kThreads; ++seed) {
        views.emplace_back(device_, shared.get(), GetParam(), seed);
        commands.emplace_back(device_);
    }

    std::latch start(kThreads);
    const auto create_and_record = [&](uint32_t thread) {
        start.arrive_and_wait();
        views[thread].create();
        VkCommandBuffer buffer = commands[thread].begin();
        for (uint32_t index = 0; index < 3; ++index) {
            views[thread].record(buffer, index);
        }
    };
    std::array<std::future<void>, kThreads> threads;
    for (uint32_t thread = 0; thread < kThreads; ++thread) {
        threads[thread] = std::async(std::launch::async, create_and_record, thread);
    }
    for (uint32_t thread = 0; thread < kThreads; ++thread) {
        threads[thread].get();
        commands[thread].submit();
        commands[thread].wait();
        EXPECT_EQ(views[thread].read_output(), make_view(thread).run());
    }
}

TEST_P(AlikeTest, AResetRecoversFromFramesThatWereNeverSubmitted) {
    View view = make_view();
    view.create();
    gpu::Commands dropped(device_);
    view.record(dropped.begin(), 0);
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        vnr_frame frame = view.frame(0);
        frame.reset = true;
        const vnr_vk_frame images = view.images(commands);
        check(vnr_vk_record(view.context.get(), &frame, &images));
    });
    EXPECT_EQ(view.read_output(), make_view().run(1));
}

TEST_P(BackendTest, AResizedContextEqualsANewOneAndCompilesNothing) {
    View view = make_view();
    view.desc.display_size = {30, 20};
    view.run();
    const size_t pipelines = spy_.pipeline_caches.size();
    view.desc.display_size = kDisplaySize;
    check(vnr_vk_context_resize(view.context.get(), &view.desc, &view.vk_desc));
    EXPECT_EQ(spy_.pipeline_caches.size(), pipelines);

    view.create_output();
    EXPECT_EQ(view.run(), make_view().run());
}

// The driver's own heap is counted too, through VkAllocationCallbacks. The library's side of this runs for 500 rounds
// and 10,000 frames in tests/core, where no shader has to be compiled.
TEST_P(AlikeTest, ObjectsAndDriverMemoryReturnAfterCreateRecordResizeDestroy) {
    std::atomic<int> live_blocks = 0;
    const VkAllocationCallbacks allocator{
        .pUserData = &live_blocks,
        .pfnAllocation =
            [](void* user, size_t size, size_t alignment, VkSystemAllocationScope) {
                ++*static_cast<std::atomic<int>*>(user);
                return std::aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
            },
        .pfnReallocation = [](void*, void* memory, size_t size, size_t,
                              VkSystemAllocationScope) { return std::realloc(memory, size); },
        .pfnFree =
            [](void* user, void* memory) {
                *static_cast<std::atomic<int>*>(user) -= memory != nullptr ? 1 : 0;
                std::free(memory);
            }};
    vnr_vk_device_desc desc = describe(device_);
    desc.vk_allocator = &allocator;
    create_device(desc);

    View view = make_view();
    view.run(6);
    const int steady_blocks = live_blocks;
    const int steady_objects = spy_.live_objects;
    EXPECT_GT(steady_blocks, 0);
    for (uint32_t round = 0; round < 20; ++round) {
        view.desc.max_output_offset = {round % 2, 0};
        check(vnr_vk_context_resize(view.context.get(), &view.desc, &view.vk_desc));
        view.run(6);
        ASSERT_EQ(spy_.live_objects, steady_objects);
        ASSERT_EQ(live_blocks, steady_blocks);
    }
    view.context.reset();
    device_.wait_idle();
    EXPECT_EQ(spy_.live_objects, 0);
    EXPECT_EQ(live_blocks, 0);
}

}  // namespace
}  // namespace vernier::tests
