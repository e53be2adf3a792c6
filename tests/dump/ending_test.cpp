// How a dump starts, is refused and ends.
#include <sys/resource.h>

#include <csignal>

#include "dump_test.hpp"
#include "gpu/resources.hpp"
#include "runner/vulkan_device.hpp"
#include "vernier/pass_list.h"

namespace vernier::tests {
namespace {

TEST_F(Dumps, RefusesAContextThatInterpolates) {
    const vnr_context_desc desc = {.display_size = {64, 64}, .interpolation = VNR_INTERPOLATION_VECTORS};
    UniqueContext context;
    ASSERT_EQ(vnr_list_context_create(&desc, nullptr, out(context)), VNR_OK) << vnr_error_message();
    EXPECT_EQ(vnr_dump_watch(context.get(), nullptr), VNR_ERROR_UNSUPPORTED);
    EXPECT_EQ(start(context.get(), 1), VNR_ERROR_UNSUPPORTED);
    EXPECT_THAT(vnr_error_message(), HasSubstr("desc.interpolation"));
}

// Nothing is submitted, so on Vulkan a call that waited for the GPU would never return.
TEST_F(Dumps, RecordsWithoutTheGpuAndNeverOverwrites) {
    Host host = host_of(kCheapest);
    host.play(1);
    write_file(folder_ / "dump/notes.txt", "mine");
    for (const char* name : {"dump-2", "dump-3"}) {
        ASSERT_EQ(start(host.context(), 3, "dump/"), VNR_OK);
        EXPECT_EQ(start(host.context(), 3), VNR_ERROR_NOT_READY);
        for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(host.record(true), VNR_OK);
        EXPECT_TRUE(status_of(host).running);
        device_->finish();
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_OK);
        EXPECT_EQ(status_of(host).folder, folder_ / name);
        EXPECT_EQ(read_sequence(folder_ / name).frames.size(), 3);
    }
    EXPECT_EQ(contents_of(folder_ / "dump/notes.txt"), "mine");
    EXPECT_EQ(start(host.context(), 1, "dump/notes.txt/inside"), VNR_ERROR_FILE);
    EXPECT_EQ(start(host.context(), VNR_DUMP_MAX_FRAMES + 1), VNR_ERROR_VALUE);
    EXPECT_EQ(vnr_dump_start(nullptr, nullptr), VNR_ERROR_NULL);
}

TEST_F(Dumps, EndsByItselfThoughEveryFrameIsRefused) {
    Host host = host_of({.upscaler = "bilinear", .give = [](size_t, vnr_frame& frame) { frame.jitter.x = 2; }});
    ASSERT_EQ(start(host.context(), 12), VNR_OK);
    play_until(host, [](const vnr_dump_status& status) { return !status.running; });
    EXPECT_EQ(status_of(host).result, VNR_OK);
    EXPECT_EQ(status_of(host).frames_written, 12);
}

TEST_F(Dumps, ALongOneListsItsLastFrames) {
    constexpr size_t kFrames = 33;  // The first for which no manifest is written.
    Host host = host_of({.upscaler = "bilinear"});
    ASSERT_EQ(start(host.context(), kFrames, "long"), VNR_OK);
    play_until(host, [](const vnr_dump_status& status) { return !status.running; });
    EXPECT_EQ(status_of(host).frames_written, kFrames);
    EXPECT_EQ(read_sequence(folder_ / "long").frames.size(), kFrames);
    EXPECT_TRUE(fs::exists(folder_ / "long/color" / frame_file_name(kFrames - 1)));
}

TEST_F(Dumps, WhateverEndsItEarlyLeavesAValidSequence) {
    Host host = host_of(kCheapest);
    const auto expect_frames = [&](const char* name, size_t frames, const char* why) {
        const Sequence dump = read_sequence(folder_ / name);
        EXPECT_EQ(dump.frames.size(), frames) << name;
        EXPECT_THAT(dump.dump->cut_short, HasSubstr(why));
        EXPECT_FALSE(fs::exists(dump.folder / "color" / frame_file_name(dump.frames.size())));
        expect_replay(dump.folder, frames);
    };

    // The colour of a frame still fits on this disk, and its output does not.
    ASSERT_EQ(start(host.context(), VNR_DUMP_MAX_FRAMES, "full"), VNR_OK);
    play_until(host, [](const vnr_dump_status& status) { return status.frames_written > 0; });
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit small = {160'000, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    play_until(host, [](const vnr_dump_status& status) { return !status.running; });
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_EQ(status_of(host).result, VNR_ERROR_FILE);
    expect_frames("full", status_of(host).frames_written, "File too large");

    if (on_vulkan()) {  // where no frame is known to be complete this soon
        ASSERT_EQ(start(host.context(), 100, "memory", 1), VNR_OK);
        host.play(4);
        EXPECT_EQ(vnr_dump_finish(host.context()), VNR_ERROR_OUT_OF_MEMORY);
        expect_frames("memory", 2, "memory_mib");
    }

    ASSERT_EQ(start(host.context(), 100, "resized"), VNR_OK);
    host.play(3);
    host.resize();
    EXPECT_EQ(status_of(host).result, VNR_ERROR_SIZE);
    expect_frames("resized", 3, "resized");

    ASSERT_EQ(start(host.context(), 100, "destroyed"), VNR_OK);
    host.play(2);
    host.destroy_context();
    expect_frames("destroyed", 2, "destroyed");
}

TEST_F(Dumps, NoticesADroppedCommandBufferAndRecordsNothingForARefusedOutput) {
    if (!on_vulkan()) GTEST_SKIP() << "OpenGL has none";
    Host host = host_of(kCheapest);
    ASSERT_EQ(start(host.context(), 3), VNR_OK);
    host.play(2);
    const gpu::Device& gpu = static_cast<VulkanDevice&>(*device_).gpu();
    const gpu::ImageDesc desc = {VK_FORMAT_R16G16B16A16_SFLOAT, 256, 256,
                                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    const gpu::Image color(gpu, desc);
    const gpu::Image output(gpu, desc);
    const auto describe = [&](const gpu::Image& image) {
        return vnr_vk_image{image.handle(),           image.view(), desc.format, {desc.width, desc.height}, {}, 0, 0,
                            {VK_IMAGE_LAYOUT_GENERAL}};
    };
    gpu::Commands dropped(gpu);
    const vnr_frame frame{};
    vnr_vk_frame images = {.command_buffer = dropped.begin(), .color = describe(color), .output = describe(output)};
    ASSERT_EQ(vnr_vk_record(host.context(), &frame, &images), VNR_OK);
    EXPECT_EQ(vnr_dump_finish(host.context()), VNR_ERROR_GRAPHICS_API);
    EXPECT_THAT(vnr_error_message(), HasSubstr("never submitted"));
    EXPECT_EQ(read_sequence(folder_ / "dump").frames.size(), 2);

    // The validation layer objects to any command in a buffer that is not being recorded.
    gpu::Commands ended(gpu);
    images.command_buffer = ended.begin();
    ASSERT_EQ(vkEndCommandBuffer(images.command_buffer), VK_SUCCESS);
    images.output.format = VK_FORMAT_R8G8B8A8_UNORM;
    ASSERT_EQ(start(host.context(), 3, "refused"), VNR_OK);
    EXPECT_EQ(vnr_vk_record(host.context(), &frame, &images), VNR_ERROR_FORMAT);
    EXPECT_EQ(vnr_dump_finish(host.context()), VNR_ERROR_FORMAT);
}

}  // namespace
}  // namespace vernier::tests
