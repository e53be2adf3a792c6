// The backend's part in each form: targets that come and go, modules, write masks and an output that is the input.
#include <algorithm>
#include <set>

#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

constexpr VkFormat kRgba8 = VK_FORMAT_R8G8B8A8_UNORM;

View in_eight_bits(View view) {
    view.desc.conventions.color = VNR_COLOR_TONE_MAPPED;
    view.vk_desc.output_format = kRgba8;
    return view;
}

void expect_untouched_alpha(View view, const Bytes& opaque) {
    view.desc.options.alpha = VNR_ALPHA_UNTOUCHED;
    view.create();
    Bytes before(opaque.size());
    Bytes expected = opaque;
    for (size_t alpha = 3; alpha < before.size(); alpha += 4) {
        before[alpha] = expected[alpha] = static_cast<std::byte>(alpha % 251);
    }
    view.output->upload(before, VK_IMAGE_LAYOUT_GENERAL);
    for (uint32_t index = 0; index < 3; ++index) {
        view.step(index, [](vnr_frame&, vnr_vk_frame& images) { images.output.before = {VK_IMAGE_LAYOUT_GENERAL}; });
    }
    // A technique may take its off-screen form for this, whose output has passed through the history's rounding.
    const Bytes after = view.read_output();
    EXPECT_LT(mean_difference(after, expected), 0.2);
    for (size_t alpha = 3; alpha < before.size(); alpha += 4) {
        ASSERT_EQ(after[alpha], before[alpha]) << alpha;
    }
}

TEST_P(BackendTest, UntouchedAlphaStaysAsItWas) {
    if (!GetParam().upscaler->keeps_alpha) {
        GTEST_SKIP();
    }
    expect_untouched_alpha(in_eight_bits(make_view()), in_eight_bits(make_view()).run());
}

TEST_P(BackendTest, InPlaceGivesWhatAnotherOutputWouldGet) {
    if (!GetParam().upscaler->works_in_place) {
        GTEST_SKIP();
    }
    View apart = in_eight_bits(make_view());
    apart.desc.display_size = kRenderSize;
    apart.desc.options.output = VNR_OUTPUT_OFF_SCREEN;

    View view = in_eight_bits(make_view());
    view.desc.display_size = kRenderSize;
    view.create();
    const Bytes scene = read_bytes(view.color, kReadOnly);
    const vnr_vk_requirements needs = view.requirements();
    view.color =
        gpu::Image(device_, {kRgba8, kRenderSize.width, kRenderSize.height, needs.color.usage | needs.output.usage});
    const std::array layouts{kReadOnly, VK_IMAGE_LAYOUT_GENERAL, kReadOnly};
    for (uint32_t index = 0; index < layouts.size(); ++index) {
        view.color.upload(scene, layouts[index]);
        view.step(index, [&](vnr_frame&, vnr_vk_frame& images) {
            images.color = images.output = describe(view.color, layouts[index], kReadOnly);
        });
    }
    const Bytes result = read_bytes(view.color, kReadOnly);
    EXPECT_EQ(result, apart.run());
    EXPECT_NE(result, scene);
}

TEST_P(FastBackendTest, OneContextRunsEveryFormBackToBackWithItsUi) {
    const vnr_stage stage = GetParam().stage;
    const std::array<vnr_options, 3> others{{{.stage = stage, .alpha = VNR_ALPHA_UPSCALED},
                                             {.stage = stage, .passes = VNR_PASSES_ONE},
                                             {.stage = stage, .output = VNR_OUTPUT_OFF_SCREEN}}};
    View view = in_eight_bits(make_view());
    view.desc.other_options = others.data();
    view.desc.other_option_count = others.size();
    view.desc.frames_in_flight = 16;
    view.vk_desc.ui_subpass = stage == VNR_STAGE_FRAGMENT;
    view.create();
    std::set<uint32_t> ui_render_passes;
    gpu::run_once(device_, [&](VkCommandBuffer commands) {
        for (uint32_t index = 0; index < 12; ++index) {
            vnr_frame frame = view.frame(index);
            frame.options = index / 3 < others.size() ? &others[index / 3] : nullptr;
            vnr_vk_frame images = view.images(commands);
            if (view.vk_desc.ui_subpass) {
                images.draw_ui_user = &ui_render_passes;
                images.draw_ui = [](void* seen, VkCommandBuffer, uint32_t render_pass_index) {
                    static_cast<std::set<uint32_t>*>(seen)->insert(render_pass_index);
                };
            }
            check(vnr_vk_record(view.context.get(), &frame, &images));
        }
    });
    std::set<uint32_t> offered;
    for (uint32_t index = 0; vnr_vk_context_ui_render_pass(view.context.get(), index) != VK_NULL_HANDLE; ++index) {
        offered.insert(index);
    }
    EXPECT_TRUE(std::ranges::includes(offered, ui_render_passes));
    EXPECT_EQ(ui_render_passes.size() >= 3, view.vk_desc.ui_subpass);

    // What the other forms left in the history is much nearer to the usual one than no history is.
    const Bytes usual = in_eight_bits(make_view()).run(12);
    const double difference = mean_difference(view.read_output(), usual);
    view.step(11, [](vnr_frame& frame, vnr_vk_frame&) { frame.reset = true; });
    EXPECT_LT(difference, mean_difference(view.read_output(), usual) / 2);
}

TEST_P(FastBackendTest, HalfPrecisionRunsWithFloat16AndWithNoFeature) {
    const Bytes expected = in_eight_bits(make_view()).run();
    const FeaturedDevice featured({}, true);
    for (const bool float16 : {false, true}) {
        if (float16 && !featured.device.has_shader_float16()) {
            GTEST_SKIP() << "The device has no shaderFloat16, so only mediump ran.";
        }
        View view = in_eight_bits(float16 ? View(featured.device, featured.vernier.get(), GetParam()) : make_view());
        view.desc.options.precision = VNR_PRECISION_FP16;
        view.desc.options.output = VNR_OUTPUT_OFF_SCREEN;  // so that these modules too are fitted to fewer targets
        view.desc.options.fetch = float16 ? VNR_FETCH_PLAIN : VNR_FETCH_GATHER;
        EXPECT_LT(mean_difference(view.run(), expected), 1.0) << float16;
    }
}

TEST_P(FastBackendTest, AlphaIsKeptInAnOutputWithNoGlslName) {
    VkPhysicalDeviceFeatures available{};
    vkGetPhysicalDeviceFeatures(device_.physical_device(), &available);
    if (available.shaderStorageImageReadWithoutFormat == VK_FALSE) {
        GTEST_SKIP() << "The device cannot read such an image.";
    }
    const FeaturedDevice featured(
        {.shaderStorageImageReadWithoutFormat = VK_TRUE, .shaderStorageImageWriteWithoutFormat = VK_TRUE});
    View view = in_eight_bits({featured.device, featured.vernier.get(), GetParam()});
    view.vk_desc.output_format = VK_FORMAT_A8B8G8R8_UNORM_PACK32;
    expect_untouched_alpha(std::move(view), in_eight_bits(make_view()).run());
}

TEST_P(FastBackendTest, OnlyAContextThatCanReachTheSinglePassPaysForIt) {
    constexpr uint64_t kMebibyte = 1 << 20;
    View view = make_view();
    view.desc.display_size = {3840, 2160};
    view.desc.max_render_size = {1920, 1080};
    const vnr_vk_requirements two = view.requirements();
    EXPECT_LT(two.persistent_memory.size + two.scratch_memory.size, 90 * kMebibyte);
    view.desc.options.passes = VNR_PASSES_ONE;
    EXPECT_GT(view.requirements().persistent_memory.size, two.persistent_memory.size + 20 * kMebibyte);
}

}  // namespace
}  // namespace vernier::tests
