// Each mistake gets its own id and a sentence that names the field, and changes nothing.
#include <algorithm>
#include <limits>
#include <spirv/unified1/spirv.hpp>

#include "core/api_test.hpp"
#include "support/long_runs.hpp"

namespace vernier::tests {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <typename First, typename Second>
struct Mistake {
    vnr_result id;
    const char* field;
    void (*make)(First&, Second&);
};

// Each row spoils `a`, the API-neutral struct, or `b`, Vulkan's.
#define MISTAKE(id, field, ...)                                                                        \
    {                                                                                                  \
        VNR_ERROR_##id, field, []([[maybe_unused]] auto& a, [[maybe_unused]] auto& b) { __VA_ARGS__; } \
    }

constexpr vnr_upscaler kForeignUpscaler{.id = "vernier.fast"};

constexpr Mistake<vnr_context_desc, vnr_vk_context_desc> kDescriptorMistakes[] = {
    MISTAKE(VALUE, "upscaler", a.upscaler = &kForeignUpscaler),
    MISTAKE(RESERVED, "vnr_context_desc", a.reserved[5] = 1),
    MISTAKE(RESERVED, "conventions", a.conventions.reserved[0] = 1),
    MISTAKE(RESERVED, "options", a.options.reserved[0] = 1),
    MISTAKE(RESERVED, "vnr_vk_context_desc", b.reserved[0] = 1),
    MISTAKE(SIZE, "display_size", a.display_size = {}),
    MISTAKE(SIZE, "display_size", a.display_size = a.max_render_size = {VNR_MAX_SIZE + 1, 1}),
    MISTAKE(SIZE, "display_size", a.display_size = a.max_render_size = {VulkanSpy::kMaxImageSize + 1, 1}),
    MISTAKE(SIZE, "max_render_size", a.max_render_size.height = 0),
    MISTAKE(SIZE, "max_output_offset", a.max_output_offset.x = ~0U),
    MISTAKE(SIZE, "max_output_offset", a.max_output_offset.y = VulkanSpy::kMaxImageSize),
    MISTAKE(RATIO, "max_render_size", a.max_render_size.width = 401),
    MISTAKE(RATIO, "max_render_size", a.max_render_size.width = 132),
    MISTAKE(VALUE, "conventions.color", a.conventions.color = vnr_color{2}),
    MISTAKE(VALUE, "conventions.depth", a.conventions.depth = vnr_depth{-1}),
    MISTAKE(VALUE, "conventions.y_axis", a.conventions.y_axis = vnr_y_axis{2}),
    MISTAKE(VALUE, "conventions.motion_units", a.conventions.motion_units = vnr_motion_units{3}),
    MISTAKE(VALUE, "conventions.motion_scale", a.conventions.motion_scale = {1, 0}),
    MISTAKE(VALUE, "conventions.motion_scale", a.conventions.motion_scale = {kNan, 1}),
    MISTAKE(VALUE, "conventions.motion_sentinel", a.conventions.motion_sentinel = -1),
    MISTAKE(VALUE, "options.stage", a.options.stage = vnr_stage{2}),
    MISTAKE(VALUE, "options.motion", a.options.motion = vnr_motion{3}),
    MISTAKE(VALUE, "options.alpha", a.options.alpha = vnr_alpha{3}),
    MISTAKE(VALUE, "options.precision", a.options.precision = vnr_precision{2}),
    MISTAKE(VALUE, "options.fetch", a.options.fetch = vnr_fetch{2}),
    MISTAKE(VALUE, "options.passes", a.options.passes = vnr_passes{3}),
    MISTAKE(VALUE, "options.still_camera", a.options.still_camera = vnr_still_camera{2}),
    MISTAKE(VALUE, "options.output", a.options.output = vnr_output_pass{2}),
    MISTAKE(UNSUPPORTED, "options.sharpen", a.upscaler = vnr_upscaler_find("bilinear"), a.options.sharpen = true),
    MISTAKE(OUTPUT_HOOK, "module_count", b.output_hook.constant_bytes = 4),
    MISTAKE(NULL, "output_hook.modules", b.output_hook.module_count = 1),
    MISTAKE(VALUE, "other_option_count", a.other_option_count = VNR_MAX_OTHER_OPTIONS + 1),
    MISTAKE(NULL, "other_options", a.other_option_count = 1),
    MISTAKE(VALUE, "frames_in_flight", a.frames_in_flight = 257),
    MISTAKE(VALUE, "queue_family_index", b.queue_family_index = 2),
    MISTAKE(UNSUPPORTED, "queue_family_index", b.queue_family_index = VulkanSpy::kComputeFamily),
    MISTAKE(UNSUPPORTED, "timers", a.timers = true, a.options.stage = VNR_STAGE_COMPUTE,
            b.queue_family_index = VulkanSpy::kComputeFamily),
    MISTAKE(UNSUPPORTED, "ui_subpass", a.options.stage = VNR_STAGE_COMPUTE, b.ui_subpass = true),
    MISTAKE(FORMAT, "output_format", b.output_format = VK_FORMAT_R8G8B8A8_UINT),
    MISTAKE(FORMAT, "output_format", b.output_format = VK_FORMAT_D32_SFLOAT),
    MISTAKE(FORMAT, "B8G8R8A8_UNORM", a.options.stage = VNR_STAGE_COMPUTE, b.output_format = VK_FORMAT_B8G8R8A8_UNORM),
    MISTAKE(HOST_MEMORY, "persistent_memory.size", b.persistent_memory = {made_up<VkDeviceMemory>(1), 0, 1000, 0}),
    MISTAKE(HOST_MEMORY, "scratch_memory.offset", b.scratch_memory = {made_up<VkDeviceMemory>(1), 8, 1 << 30, 0}),
    MISTAKE(HOST_MEMORY, "scratch_memory.type_index", b.scratch_memory = {made_up<VkDeviceMemory>(1), 0, 1 << 30, 1}),
    MISTAKE(HOST_MEMORY, "scratch_memory.type_index", b.scratch_memory = {made_up<VkDeviceMemory>(1), 0, 1 << 30, 99}),
};

constexpr vnr_options kUndeclaredOptions{.stage = VNR_STAGE_COMPUTE};
constexpr vnr_options kMotionImageOptions{.motion = VNR_MOTION_IMAGE};

constexpr Mistake<vnr_frame, vnr_vk_frame> kFrameMistakes[] = {
    MISTAKE(RESERVED, "vnr_frame", a.reserved[12] = 1),
    MISTAKE(RESERVED, "vnr_vk_frame", b.reserved[0] = 1),
    MISTAKE(NULL, "command_buffer", b.command_buffer = nullptr),
    MISTAKE(NULL, "color.view", b.color.view = VK_NULL_HANDLE),
    MISTAKE(SIZE, "render_size", a.render_size = {0, 100}),
    MISTAKE(SIZE, "render_size", a.render_size = {201, 100}),
    MISTAKE(SIZE, "display_size", a.display_size = {400, 201}),
    MISTAKE(RATIO, "render_size", a.render_size = {200, 65}),
    MISTAKE(RATIO, "render_size", a.display_size = {199, 100}),
    MISTAKE(RECTANGLE, "color.size", b.color.size = {}),
    MISTAKE(RECTANGLE, "depth.offset", b.depth.offset.x = 1),
    MISTAKE(RECTANGLE, "color.offset", b.color.offset.y = ~0U),
    MISTAKE(RECTANGLE, "one pixel", a.display_size = {400, 2}, a.render_size = {200, 1}),
    MISTAKE(RECTANGLE, "output.size", b.output.size.width = 399),
    MISTAKE(RECTANGLE, "max_output_offset", b.output.size.width = 800, b.output.offset.x = 400),
    MISTAKE(JITTER, "jitter", a.jitter.x = 0.6F),
    MISTAKE(JITTER, "jitter", a.jitter.y = kNan),
    MISTAKE(EXPOSURE, "exposure", a.exposure = -1),
    MISTAKE(EXPOSURE, "exposure", a.exposure = kNan),
    MISTAKE(EXPOSURE, "pre_exposure", a.pre_exposure = kInfinity),
    MISTAKE(EXPOSURE, "exposure / pre_exposure", a.exposure = 1e30F, a.pre_exposure = 1e-30F),
    MISTAKE(MATRIX, "view", std::fill_n(a.view, 16, 0.0F)),
    MISTAKE(MATRIX, "projection", a.projection[5] = kNan),
    MISTAKE(MATRIX, "previous_view", a.previous_view[0] = 1),
    MISTAKE(MATRIX, "transposed", std::swap(a.view[3], a.view[12])),
    MISTAKE(MATRIX, "projection looks transposed", std::swap(a.projection[11], a.projection[14])),
    MISTAKE(DEPTH, "conventions.depth", a.projection[10] = -1.001F, a.projection[14] = -0.1F),
    MISTAKE(OPTIONS, "options", a.options = &kUndeclaredOptions),
    MISTAKE(
        OPTIONS, "draw_ui", b.draw_ui = [](void*, VkCommandBuffer, uint32_t) {}),
    MISTAKE(MISSING_IMAGE, "color", b.color = {}),
    MISTAKE(MISSING_IMAGE, "depth", b.depth = {}),
    MISTAKE(MISSING_IMAGE, "output", b.output = {}),
    MISTAKE(MISSING_IMAGE, "motion", a.options = &kMotionImageOptions),
    MISTAKE(UNUSED_IMAGE, "motion", b.motion = made_up_image(4, VK_FORMAT_R16G16_SFLOAT, {200, 100})),
    MISTAKE(UNUSED_IMAGE, "reactive", b.reactive = made_up_image(4, VK_FORMAT_R8_UNORM, {200, 100})),
    MISTAKE(UNUSED_IMAGE, "exposure", b.exposure = made_up_image(4, VK_FORMAT_R32_SFLOAT, {1, 1})),
    MISTAKE(FORMAT, "color.format", b.color.format = VK_FORMAT_UNDEFINED),
    MISTAKE(FORMAT, "R16_SFLOAT", b.depth.format = VK_FORMAT_R16_SFLOAT),
    MISTAKE(FORMAT, "motion.format", a.options = &kMotionImageOptions,
            b.motion = made_up_image(4, VK_FORMAT_R8G8_UNORM, {200, 100})),
    MISTAKE(FORMAT, "output.format", b.output.format = VK_FORMAT_R8G8B8A8_UNORM),
    MISTAKE(LAYOUT, "color.before.layout", b.color.before = {}),
    MISTAKE(LAYOUT, "output.after.layout", b.output.before = {}),
    MISTAKE(LAYOUT, "one image", b.depth.image = b.color.image, b.depth.after = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}),
    MISTAKE(OPTIONS, "VNR_OUTPUT_OFF_SCREEN", b.output.image = b.color.image),
    MISTAKE(UNSUPPORTED, "depth", b.output.image = b.depth.image),
    MISTAKE(VALUE, "sharpness", a.sharpness = 1.5F),
    MISTAKE(VALUE, "sharpness", a.sharpness = kNan),
    MISTAKE(OPTIONS, "options.sharpen", a.sharpness = 0.5F),
    MISTAKE(OUTPUT_HOOK, "hook_constants", b.hook_constants = &a),
    MISTAKE(OUTPUT_HOOK, "hook_set", b.hook_set = made_up<VkDescriptorSet>(1)),
    MISTAKE(VALUE, "completed_frame", a.frame_number = a.completed_frame = 1000),
    MISTAKE(VALUE, "frame_number", a.frame_number = 1),
};

TEST_F(ApiTest, ABadDescriptorIsRefusedAndNothingIsCreated) {
    for (const auto& [id, field, make] : kDescriptorMistakes) {
        vnr_context_desc desc = desc_;
        vnr_vk_context_desc vk_desc = vk_desc_;
        make(desc, vk_desc);
        EXPECT_TRUE(refused(vnr_vk_context_create(device_.get(), &desc, &vk_desc, out(context_)), id, field)) << field;
        ASSERT_EQ(context_, nullptr);
        ASSERT_EQ(spy_.live_objects, 0);
    }
}

TEST_F(ApiTest, ABadFrameCallsNothingAndTheNextGoodOneContinuesTheHistory) {
    desc_.other_options = &kMotionImageOptions;
    desc_.other_option_count = 1;
    check(create());
    // A frame that continues the history reads it from where the last frame left it; a reset starts from UNDEFINED.
    const auto discarded_images = [&] {
        spy_.barriers.clear();
        check(record());
        return std::count_if(spy_.barriers.begin(), spy_.barriers.end(), [](const VkImageMemoryBarrier& barrier) {
            return barrier.oldLayout == VK_IMAGE_LAYOUT_UNDEFINED;
        });
    };
    const auto on_reset = discarded_images();
    const auto when_steady = discarded_images();
    ASSERT_LT(when_steady, on_reset);

    for (const auto& [id, field, make] : kFrameMistakes) {
        vnr_frame frame = frame_;
        vnr_vk_frame images = images_;
        make(frame, images);
        spy_.calls.clear();
        EXPECT_TRUE(refused(vnr_vk_record(context_.get(), &frame, &images), id, field)) << field;
        EXPECT_TRUE(spy_.calls.empty()) << field;
        EXPECT_EQ(discarded_images(), when_steady) << field;
    }
}

TEST_P(FormTest, RandomFramesAreTakenAndRandomMistakesAreRefusedByNameAndChangeNoCommand) {
    const auto play = [&](uint32_t seed, int mistakes_per_frame) {
        RandomHost host(seed, GetParam().upscaler, GetParam().stage, {});
        desc_ = host.desc();
        vk_desc_.pre_transform = static_cast<VkSurfaceTransformFlagBitsKHR>(1U << host.quarter_turns());
        check(create());
        spy_.start_transcript();
        std::vector<std::string> transcripts;
        Dice dice(seed);
        for (int index = 1; index <= 40; ++index) {
            const RandomFrame good = host.next_frame();
            for (int count = 0; count < mistakes_per_frame; ++count) {
                RandomFrame bad = good;
                const auto [id, field] = host.spoil(bad, dice);
                take(bad);
                EXPECT_TRUE(refused(record(), id, field)) << "frame " << index;
            }
            take(good);
            check(record());
            transcripts.push_back(take_transcript());
            if (index % 16 == 0) {
                host.resize();
                desc_ = host.desc();
                check(resize());
            }
        }
        return transcripts;
    };
    for (uint32_t run = 0; run < run_count(3); ++run) {
        SCOPED_TRACE(naming_seed(run));
        ASSERT_NO_THROW(EXPECT_TRUE(play(seed_of(run), 2) == play(seed_of(run), 0)));
    }
    // The device has no optional feature switched on, whatever else it offers.
    for (const spv::Capability always :
         {spv::CapabilityShader, spv::CapabilityImageQuery, spv::CapabilityStorageImageExtendedFormats}) {
        spy_.capabilities.erase(always);
    }
    EXPECT_EQ(spy_.capabilities, std::set<uint32_t>{});
}

TEST_F(ApiTest, AFarPlaneIsRefusedWhereDepthIsDeclaredInfinite) {
    desc_.conventions.depth = VNR_DEPTH_REVERSED_INFINITE;
    check(create());
    EXPECT_TRUE(refused(record(), VNR_ERROR_DEPTH, "far plane"));
    frame_.projection[10] = 0;
    EXPECT_EQ(record(), VNR_OK);
}

TEST_F(ApiTest, TheLargestFloatAsAFarPlaneIsInfinityAndSwappedOrOverflowingPlanesAreRefused) {
    const auto set_planes = [&](float near_plane, float far_plane) {
        frame_.projection[10] = far_plane / (near_plane - far_plane);
        frame_.projection[14] = -(far_plane * near_plane) / (far_plane - near_plane);
    };
    const auto pan = [&](vnr_depth depth) {
        desc_.conventions.depth = depth;
        check(create());
        spy_.start_transcript();
        for (const float x : {1.0F, 2.0F}) {
            frame_.view[12] = x;
            check(record());
        }
        return spy_.take_transcript(true);
    };
    frame_.projection[10] = -1;
    frame_.projection[14] = -0.5F;
    const std::string infinite = pan(VNR_DEPTH_STANDARD_INFINITE);
    constexpr float kLargest = std::numeric_limits<float>::max();
    set_planes(0.5F, kLargest);
    EXPECT_TRUE(pan(VNR_DEPTH_STANDARD) == infinite);
    for (const float far_plane : {100.0F, kLargest}) {
        set_planes(far_plane, 0.5F);
        EXPECT_TRUE(refused(record(), VNR_ERROR_DEPTH, "gives reversed depth"));
    }
    set_planes(2, kLargest);
    EXPECT_TRUE(refused(record(), VNR_ERROR_MATRIX, "projection holds a number that is not finite"));
}

TEST_P(FormTest, OnlyADrawIsHeldToTheFramebufferLimit) {
    desc_.display_size = desc_.max_render_size = {VulkanSpy::kMaxFramebufferSize + 1, 1};
    if (GetParam().stage == VNR_STAGE_FRAGMENT) {
        EXPECT_TRUE(refused(create(), VNR_ERROR_SIZE, "display_size"));
    } else {
        EXPECT_EQ(create(), VNR_OK);
    }
}

TEST_F(ApiTest, AnInstanceOfVulkan10IsRefused) {
    static constexpr PFN_vkGetDeviceProcAddr kWithoutVulkan11 = [](VkDevice, const char* name) {
        return name == std::string_view("vkTrimCommandPool") ? nullptr
                                                             : VulkanSpy::get_instance_proc_addr(nullptr, name);
    };
    device_desc_.get_instance_proc_addr = [](VkInstance instance, const char* name) {
        return name == std::string_view("vkGetDeviceProcAddr") ? reinterpret_cast<PFN_vkVoidFunction>(kWithoutVulkan11)
                                                               : VulkanSpy::get_instance_proc_addr(instance, name);
    };
    EXPECT_TRUE(refused(create_device(), VNR_ERROR_UNSUPPORTED, "apiVersion"));
}

TEST_F(ApiTest, AnOffsetIntoTheExposureImageIsRefused) {
    desc_.options.exposure_image = true;
    check(create());
    images_.exposure = made_up_image(4, VK_FORMAT_R32_SFLOAT, {2, 1});
    EXPECT_EQ(record(), VNR_OK);
    images_.exposure.offset.x = 1;
    EXPECT_TRUE(refused(record(), VNR_ERROR_RECTANGLE, "exposure.offset"));
}

TEST_F(ApiTest, ASentinelThatTheMotionFormatCannotHoldIsRefused) {
    desc_.options.motion = VNR_MOTION_OBJECTS;
    images_.motion = made_up_image(4, VK_FORMAT_R16G16_SNORM, desc_.max_render_size);
    check(create());
    EXPECT_TRUE(refused(record(), VNR_ERROR_FORMAT, "motion_sentinel"));
    desc_.conventions.motion_sentinel = 1;
    check(create());
    EXPECT_EQ(record(), VNR_OK);
}

TEST_F(ApiTest, ABadDeviceDescriptorIsRefused) {
    const vnr_vk_device_desc good = device_desc_;
    const auto expect = [&](vnr_result id, const char* field) {
        EXPECT_TRUE(refused(create_device(), id, field)) << field;
        device_desc_ = good;
    };
    device_desc_.instance = nullptr;
    expect(VNR_ERROR_NULL, "instance");
    device_desc_.physical_device = nullptr;
    expect(VNR_ERROR_NULL, "physical_device");
    device_desc_.device = nullptr;
    expect(VNR_ERROR_NULL, "device");
    device_desc_.get_instance_proc_addr = nullptr;
    expect(VNR_ERROR_NULL, "get_instance_proc_addr");
    device_desc_.get_instance_proc_addr = [](VkInstance, const char*) -> PFN_vkVoidFunction { return nullptr; };
    expect(VNR_ERROR_UNSUPPORTED, "get_instance_proc_addr");
    device_desc_.callbacks.deallocate = nullptr;
    expect(VNR_ERROR_NULL, "callbacks.deallocate");
    device_desc_.reserved[0] = 1;
    expect(VNR_ERROR_RESERVED, "vnr_vk_device_desc");
}

TEST_F(ApiTest, NullPointersAreRefused) {
    check(create());
    vnr_context* unused = nullptr;
    vnr_memory memory{};
    vnr_timings timings{};
    vnr_form form{};
    for (const vnr_result result : {
             vnr_vk_device_create(nullptr, out(device_)),
             vnr_vk_device_create(&device_desc_, nullptr),
             vnr_vk_context_create(nullptr, &desc_, nullptr, &unused),
             vnr_vk_context_create(device_.get(), nullptr, nullptr, &unused),
             vnr_vk_context_create(device_.get(), &desc_, nullptr, nullptr),
             vnr_vk_camera_motion_create(nullptr, &desc_, nullptr, &unused),
             vnr_vk_reactive_mask_create(nullptr, &desc_, nullptr, &unused),
             vnr_context_form(nullptr, &form),
             vnr_context_form(context_.get(), nullptr),
             vnr_vk_context_requirements(device_.get(), &desc_, nullptr, nullptr),
             vnr_vk_context_resize(nullptr, &desc_, nullptr),
             vnr_vk_context_resize(context_.get(), nullptr, nullptr),
             vnr_vk_record(nullptr, &frame_, &images_),
             vnr_vk_record(context_.get(), nullptr, &images_),
             vnr_vk_record(context_.get(), &frame_, nullptr),
             vnr_context_memory(nullptr, &memory),
             vnr_context_memory(context_.get(), nullptr),
             vnr_context_timings(nullptr, 0, &timings),
             vnr_context_timings(context_.get(), 0, nullptr),
         }) {
        EXPECT_EQ(result, VNR_ERROR_NULL);
    }
    vnr_context_destroy(nullptr);
    vnr_device_destroy(nullptr);
}

TEST_F(ApiTest, AResizeMayChangeOnlySizesAndAFailedOneLosesNothing) {
    check(create());
    desc_.conventions.y_axis = VNR_Y_UP;
    EXPECT_TRUE(refused(resize(), VNR_ERROR_OPTIONS, "resize"));
    desc_.conventions.y_axis = VNR_Y_DOWN;
    vk_desc_.ui_subpass = true;
    EXPECT_TRUE(refused(resize(), VNR_ERROR_OPTIONS, "resize"));
    vk_desc_.ui_subpass = false;
    desc_.display_size = {};
    EXPECT_TRUE(refused(resize(), VNR_ERROR_SIZE, "display_size"));
    EXPECT_EQ(record(), VNR_OK);
}

TEST_F(ApiTest, WhatTheDeviceCannotDoIsReportedBeforehandAndRefusedWithTheReason) {
    spy_.withheld_features = VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
    check(create_device());
    spy_.calls.clear();
    EXPECT_TRUE(vnr_upscaler_supported(desc_.upscaler, device_.get(), VNR_STAGE_FRAGMENT));
    EXPECT_FALSE(vnr_upscaler_supported(desc_.upscaler, device_.get(), VNR_STAGE_COMPUTE));
    EXPECT_TRUE(spy_.calls.empty());
    desc_.options.stage = VNR_STAGE_COMPUTE;
    EXPECT_TRUE(refused(create(), VNR_ERROR_UNSUPPORTED, "store to"));
}

TEST_F(ApiTest, ColourThatTheDeviceCannotFilterIsRefusedByName) {
    spy_.withheld_features = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    check(create_device());
    desc_.upscaler = vnr_upscaler_find("bilinear");
    check(create());
    EXPECT_TRUE(refused(record(), VNR_ERROR_FORMAT, "B10G11R11_UFLOAT_PACK32"));
}

TEST_F(ApiTest, TheCppWrapperThrowsTheIdAndMessageAndKeepsWhatItOwned) {
    check(create());
    const vnr_context* first = context_.get();
    desc_.display_size = {};
    try {
        check(create());
        FAIL();
    } catch (const Error& error) {
        EXPECT_EQ(error.result(), VNR_ERROR_SIZE);
        EXPECT_STREQ(error.what(), "display_size is 0x0, which is empty.");
    }
    EXPECT_EQ(context_.get(), first);
}

}  // namespace
}  // namespace vernier::tests
