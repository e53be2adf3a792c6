// What a render graph relies on: layouts, barriers, its own memory and queues, timers, labels and the pipeline cache.
#include <algorithm>

#include "core/steady_list.hpp"
#include "support/host_memory.hpp"
#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

void record(const View& view, const vnr_frame& frame, const vnr_vk_frame& images) {
    check(vnr_vk_record(view.context.get(), &frame, &images));
}

// The validation layer knows each image's true layout, and objects when a read-back is told another.
TEST_P(AlikeTest, ImagesComeAndGoInTheLayoutsThatTheHostNames) {
    const Bytes expected = make_view().run(1);
    for (const VkImageLayout before :
         {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL}) {
        View view = make_view();
        view.create();
        gpu::run_once(device_, [&](VkCommandBuffer commands) {
            view.color.transition(commands, kReadOnly, before);
            view.output->transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
            vnr_vk_frame images = view.images(commands);
            images.color.before = {before};
            images.color.after = {};
            images.depth.after = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};  // even where the upscaler ignores depth
            images.output.before = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
            images.output.after = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
            record(view, view.frame(0), images);
        });
        EXPECT_EQ(read_bytes(view.color, before), read_bytes(make_view().color, kReadOnly));
        EXPECT_FALSE(read_bytes(view.depth, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL).empty());
        EXPECT_EQ(read_bytes(*view.output, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL), expected);
    }
}

// The host records no barrier of its own round the frame, so synchronisation validation judges Vernier's alone.
TEST_P(AlikeTest, ItsBarriersOrderTheWorkThatTheHostNames) {
    View view = make_view();
    view.vk_desc.output_format = VK_FORMAT_R8G8B8A8_UNORM;
    view.create();
    const gpu::Buffer result(device_, view.output->byte_size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    constexpr vnr_vk_state kCleared{VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                    VK_ACCESS_TRANSFER_WRITE_BIT};
    constexpr vnr_vk_state kCopied{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                   VK_ACCESS_TRANSFER_READ_BIT};
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        const VkClearColorValue white{{1, 1, 1, 1}};
        const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        view.color.transition(commands, kReadOnly, kCleared.layout);
        vkCmdClearColorImage(commands, view.color.handle(), kCleared.layout, &white, 1, &range);
        vnr_vk_frame images = view.images(commands);
        images.color.before = images.color.after = kCleared;
        images.output.after = kCopied;
        record(view, view.frame(0), images);
        vkCmdClearColorImage(commands, view.color.handle(), kCleared.layout, &white, 1, &range);
        const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {kDisplaySize.width, kDisplaySize.height, 1}};
        vkCmdCopyImageToBuffer(commands, view.output->handle(), kCopied.layout, result.handle(), 1, &copy);
        gpu::full_barrier(commands);
    });
    EXPECT_GE(std::to_integer<int>(std::ranges::min(result.bytes())), 254);
}

TEST_P(AlikeTest, OneImageMayServeAsTwoInputs) {
    View view = make_view();
    view.desc.options.reactive_mask = true;
    view.create();
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        view.color.transition(commands, kReadOnly, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
        vnr_vk_frame images = view.images(commands);
        images.color = images.reactive =
            describe(view.color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_GENERAL);
        record(view, view.frame(0), images);
    });
    EXPECT_EQ(read_bytes(view.color, VK_IMAGE_LAYOUT_GENERAL), read_bytes(make_view().color, kReadOnly));
}

TEST_P(BackendTest, PoisonedHostMemoryAndSharedScratchChangeNothing) {
    const auto make = [&](uint32_t seed) {
        View view = make_view(seed);
        view.desc.options.exposure_image = true;
        return view;
    };
    const vnr_vk_requirements needs = make(1).requirements();
    const HostMemory scratch(device_, needs.scratch_memory);
    const std::array<HostMemory, 2> persistent{
        {{device_, needs.persistent_memory}, {device_, needs.persistent_memory}}};
    std::array<View, 2> views{make(1), make(2)};
    for (size_t index = 0; index < views.size(); ++index) {
        views[index].vk_desc = {.persistent_memory = persistent[index].range, .scratch_memory = scratch.range};
        views[index].create();
    }
    EXPECT_EQ(spy_.count("vkAllocateMemory"), views.size()) << "only the constants are the library's";

    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        persistent[0].poison(commands);
        persistent[1].poison(commands);
        for (uint32_t index = 0; index < 3; ++index) {
            scratch.poison(commands);
            views[0].record(commands, index);
            views[1].record(commands, index);
        }
    });
    EXPECT_EQ(views[0].read_output(), make(1).run());
    EXPECT_EQ(views[1].read_output(), make(2).run());
}

TEST_P(AlikeTest, EveryVariantRunsCleanlyFromOneContext) {
    const vnr_stage stage = GetParam().stage;
    const vnr_stage other_stage = stage == VNR_STAGE_FRAGMENT ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
    const std::array<vnr_options, 4> options{{
        {.stage = stage, .motion = VNR_MOTION_IMAGE},
        {.stage = stage, .motion = VNR_MOTION_OBJECTS, .reactive_mask = true},
        {.stage = other_stage},
        {.stage = stage, .exposure_image = true},
    }};
    for (const vnr_color color : {VNR_COLOR_HDR, VNR_COLOR_TONE_MAPPED}) {
        View view = make_view();
        view.desc.conventions.color = color;
        view.desc.other_options = options.data();
        view.desc.other_option_count = options.size();
        view.create();
        const size_t pipelines = spy_.pipeline_caches.size();
        Bytes last = view.run(1);
        for (uint32_t index = 1; index <= options.size(); ++index) {
            vnr_frame frame = view.frame(index);
            frame.options = &options[index - 1];
            view.desc.options = *frame.options;  // so that images() brings what these declare
            gpu::run_once(device_, [&](VkCommandBuffer commands) { record(view, frame, view.images(commands)); });
            const Bytes output = view.read_output();
            EXPECT_NE(output, last) << "options " << index - 1;
            last = output;
        }
        EXPECT_EQ(spy_.pipeline_caches.size(), pipelines);
    }
}

TEST_P(BackendTest, SwitchingStageKeepsTheHistory) {
    if (GetParam().upscaler->compute_only) {
        GTEST_SKIP() << "there is one stage";
    }
    View steady = make_view();
    steady.vk_desc.output_format = VK_FORMAT_R8G8B8A8_UNORM;
    const Bytes expected = steady.run(4);

    View view = make_view();
    const vnr_options other{.stage = GetParam().stage == VNR_STAGE_FRAGMENT ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT};
    view.vk_desc = steady.vk_desc;
    view.desc.other_options = &other;
    view.desc.other_option_count = 1;
    view.run(3);
    vnr_frame frame = view.frame(3);
    frame.options = &other;
    gpu::run_once(device_, [&](VkCommandBuffer commands) { record(view, frame, view.images(commands)); });
    const double difference = mean_difference(view.read_output(), expected);
    view.step(3, [](vnr_frame& again, vnr_vk_frame&) { again.reset = true; });
    const double without_history = mean_difference(view.read_output(), expected);
    EXPECT_LT(difference, std::max(0.5, without_history / 10));
}

// Where the device has no such queue, the spy hides the graphics flag from the library and checks its barriers.
TEST_P(BackendTest, OnlyComputeRunsOnAQueueWithoutGraphics) {
    const Bytes expected = make_view().run(2);
    spy_.withheld_queue_flags = VK_QUEUE_GRAPHICS_BIT;
    spy_.barrier_stages = 0;
    spy_.calls.clear();
    create_device(describe(device_));
    View view = make_view();
    view.vk_desc.queue_family_index = device_.compute_queue().family;
    if (GetParam().stage == VNR_STAGE_FRAGMENT) {
        EXPECT_EQ(vnr_vk_context_create(vernier_.get(), &view.desc, &view.vk_desc, out(view.context)),
                  VNR_ERROR_UNSUPPORTED);
        return;
    }
    view.create();
    gpu::Commands commands(device_, device_.compute_queue());
    for (uint32_t index = 0; index < 2; ++index) {
        view.record(commands.begin(), index);
        commands.submit();
    }
    commands.wait();
    EXPECT_EQ(view.read_output(), expected);
    EXPECT_EQ(spy_.barrier_stages, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    EXPECT_EQ(spy_.count("vkCmdBeginRenderPass"), 0U);
}

TEST_P(BackendTest, EachPassIsTimedAndLabelled) {
    View view = make_view();
    view.desc.timers = true;
    view.run(1);
    vnr_timings timings{};
    check(vnr_context_timings(view.context.get(), 1, &timings));
    const SteadyList steady(view.desc);
    ASSERT_EQ(timings.pass_count, steady.list.pass_count);

    std::vector<std::string> labels{GetParam().upscaler->id};
    for (uint32_t pass = 0; pass < timings.pass_count; ++pass) {
        EXPECT_STREQ(timings.passes[pass].name, steady.pipeline_of(pass).name);
        EXPECT_GT(timings.passes[pass].milliseconds, 0.0F);
        labels.emplace_back(steady.pipeline_of(pass).name);
    }
    ASSERT_TRUE(device_.has_debug_utils());
    EXPECT_EQ(spy_.labels, labels);
    EXPECT_EQ(spy_.count("vkCmdEndDebugUtilsLabelEXT"), labels.size());

    view.run(8);  // past the end of the ring, so that queries are used again
    check(vnr_context_timings(view.context.get(), 0, &timings));
    EXPECT_EQ(timings.frame_number, 5U);
    EXPECT_GT(timings.total_milliseconds, 0.0F);
}

TEST_P(AlikeTest, PipelinesGoThroughTheHostsCache) {
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    vnr_vk_device_desc desc = describe(device_);
    ASSERT_EQ(vkCreatePipelineCache(device_.handle(), &info, nullptr, &desc.pipeline_cache), VK_SUCCESS);
    create_device(desc);
    const Bytes cold = make_view().run();
    EXPECT_EQ(make_view().run(), cold);
    ASSERT_FALSE(spy_.pipeline_caches.empty());
    EXPECT_EQ(spy_.pipeline_caches, std::vector(spy_.pipeline_caches.size(), desc.pipeline_cache));
    vkDestroyPipelineCache(device_.handle(), desc.pipeline_cache, nullptr);
}

TEST_P(BackendTest, UiIsDrawnInTheLastRenderPassAndStaysOutOfTheHistory) {
    View view = make_view();
    view.vk_desc.ui_subpass = true;
    if (GetParam().stage == VNR_STAGE_COMPUTE) {
        EXPECT_EQ(vnr_vk_context_create(vernier_.get(), &view.desc, &view.vk_desc, out(view.context)),
                  VNR_ERROR_UNSUPPORTED);
        return;
    }
    view.create();
    EXPECT_NE(vnr_vk_context_ui_render_pass(view.context.get(), 0), VK_NULL_HANDLE);
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        vnr_vk_frame images = view.images(commands);
        images.draw_ui = [](void*, VkCommandBuffer ui_commands, uint32_t) {
            const VkClearAttachment zero{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
            const VkClearRect top_half{{{}, {kDisplaySize.width, kDisplaySize.height / 2}}, 0, 1};
            vkCmdClearAttachments(ui_commands, 1, &zero, 1, &top_half);
        };
        record(view, view.frame(0), images);
    });
    Bytes expected = make_view().run(1);
    std::fill_n(expected.begin(), expected.size() / 2, std::byte{0});
    EXPECT_EQ(view.read_output(), expected);

    gpu::run_once(device_, [&](VkCommandBuffer commands) { view.record(commands, 1); });
    EXPECT_EQ(view.read_output(), make_view().run(2));
}

}  // namespace
}  // namespace vernier::tests
