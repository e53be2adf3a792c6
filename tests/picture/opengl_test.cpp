// OpenGL makes Vulkan's picture, also with the 16-bit arithmetic and the few features of a phone.
#include "picture/picture_test.hpp"
#include "runner/describe.hpp"

namespace vernier::tests {
namespace {

using tools::Backend;

class OpenGl : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, OpenGl,
                         testing::ValuesIn(forms_where([](const vnr_upscaler& /*upscaler*/) { return !on_vulkan(); })),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OpenGl);

// OpenGL ES alone has mediump, and Mesa's llvmpipe runs it in 16 bits.
class OpenGlEs : public EveryUpscaler {
protected:
    OpenGlEs() { desc_.options.precision = VNR_PRECISION_FP16; }

    void expect_even_stripes(Size display);
};
INSTANTIATE_TEST_SUITE_P(, OpenGlEs, testing::ValuesIn(forms_where([](const vnr_upscaler& /*upscaler*/) {
                             return test_device_options().backend == Backend::kGles;
                         })),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OpenGlEs);

// The camera pans and then stands, and the ratio goes from 2 to 1: so frames reach the forms that a context picks.
TestScene changing_scene() {
    TestScene scene = busy_scene();
    scene.clock = [](int frame) { return std::min(frame, 8) + std::max(frame - 12, 0); };
    scene.ratio = [](int frame) { return frame < 16 ? 2.0F : 1.0F; };
    return scene;
}
constexpr int kChangingFrames = 20;

double worst_psnr(const Clip& clip, const Clip& expected) {
    double worst = INFINITY;
    for (size_t frame = 0; frame < clip.size(); ++frame) {
        worst = std::min(worst, psnr(clip[frame], expected[frame]));
    }
    return worst;
}

TEST_P(OpenGl, GivesVulkansPictureInEveryForm) {
    const std::unique_ptr<Device> vulkan = tools::open_device({});
    const auto agreement = [&](const Alteration& alter) {
        return worst_psnr(Player(device_, desc_).play(changing_scene(), kChangingFrames, alter),
                          Player(*vulkan, desc_).play(changing_scene(), kChangingFrames, alter));
    };
    const double limit = ours_or_rivals(kSameDecibels, 45.0);
    desc_.options.motion = VNR_MOTION_CAMERA;
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    EXPECT_GT(agreement({}), limit) << "the leanest options";

    desc_.conventions.color = VNR_COLOR_HDR;
    desc_.options = {.stage = desc_.options.stage,
                     .motion = VNR_MOTION_OBJECTS,
                     .alpha = desc_.upscaler->upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE,
                     .output = VNR_OUTPUT_OFF_SCREEN,
                     .reactive_mask = true,
                     .sharpen = desc_.upscaler->can_sharpen};
    const auto feed_all = [&](Input& input, int /*frame*/) {
        input.images.reactive = tools::MaskImage(input.images.color.size(), 0.25F);
        input.frame.exposure = 0;
        input.frame.sharpness = desc_.options.sharpen ? 0.5F : 0.0F;
    };
    EXPECT_GT(agreement(feed_all), limit) << "the fullest options";
}

TEST_P(OpenGl, EndsOnTheDefaultFramebufferAsOnATexture) {
    desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
    desc_.options.output = VNR_OUTPUT_OFF_SCREEN;
    const auto shown_on = [&](Format format) {
        const HostImage output(device_, format, busy_scene().display, output_use(desc_));
        Player(device_, desc_, format).play(busy_scene(), 4, [&](Input& input, int /*frame*/) {
            input.edit = [&](FrameTextures& frame) { frame.output = output.describe(); };
        });
        return output.codes();
    };
    if (desc_.options.stage == VNR_STAGE_COMPUTE) {
        EXPECT_NE(result_of([&] { shown_on(Format::kDefaultFramebuffer); }), VNR_OK);
    } else {
        // A driver may store the default framebuffer upside down, and so interpolate with other roundings.
        const auto within_one = [](int a, int b) { return std::abs(a - b) <= 1; };
        EXPECT_TRUE(std::ranges::equal(shown_on(Format::kDefaultFramebuffer).values(),
                                       shown_on(Format::kRgba8).values(), within_one));
    }
}

TEST_P(OpenGlEs, TheEs30PathGivesTheGatherPathsPictureUpToTheBorders) {
    if (!has_compute() || desc_.options.stage == VNR_STAGE_COMPUTE) {
        GTEST_SKIP() << "compares a draw that gathers with one that cannot";
    }
    desc_.options.precision = VNR_PRECISION_FP32;
    const Clip expected = Player(device_, desc_).play(changing_scene(), kChangingFrames);
    tools::DeviceOptions options = test_device_options();
    options.es30 = true;
    const std::unique_ptr<Device> phone = tools::open_device(options);
    const Clip clip = Player(*phone, desc_).play(changing_scene(), kChangingFrames);
    for (size_t frame = 0; frame < clip.size(); ++frame) {
        EXPECT_LT(largest_difference(clip[frame], expected[frame]), 1.0F / 255) << frame;
    }
}

ColorImage crop(const ColorImage& picture, vnr_offset corner, Size size) {
    ColorImage part(size);
    for_each_pixel(
        size, [&](uint32_t x, uint32_t y) { std::copy_n(&picture.at(corner.x + x, corner.y + y), 4, &part.at(x, y)); });
    return part;
}

// Crossed stripes, one render pixel wide, repeat every 3 display pixels at ratio 1.5. So must the picture.
void OpenGlEs::expect_even_stripes(Size display) {
    constexpr uint32_t kPeriod = 3;
    constexpr uint32_t kMargin = 4 * kPeriod;
    constexpr Size kCorner{4 * kPeriod, 4 * kPeriod};
    const auto stripes = [](glm::vec2 position, int /*frame*/) {
        const auto lit = [](float along) { return std::fmod(along + kPeriod, float{kPeriod}) < 0.5F * kPeriod; };
        return glm::vec3(0.1F + (lit(position.x) ? 0.4F : 0.0F) + (lit(position.y) ? 0.3F : 0.0F));
    };
    const TestScene scene{
        .display = display, .ratio = [](int /*frame*/) { return 1.5F; }, .backdrop = stripes, .pan = {0.37F, 0.23F}};
    desc_.display_size = tools::to_api(display);
    desc_.options.motion = VNR_MOTION_CAMERA;
    const ColorImage picture = Player(device_, desc_).play(scene, 3).back();
    const ColorImage near = crop(picture, {kMargin, kMargin}, kCorner);
    const vnr_offset far = {display.width - kMargin - kCorner.width, display.height - kMargin - kCorner.height};
    EXPECT_GT(psnr(crop(picture, far, kCorner), near), 40) << to_string(display);
    EXPECT_GT(largest_difference(crop(picture, {kMargin + 1, kMargin + 1}, kCorner), near), 0.03F) << "no stripes";
}

TEST_P(OpenGlEs, StripesAreAsCleanAtTheFarEndOfEachAxis) {
    expect_even_stripes({3840, 36});
    expect_even_stripes({36, 3840});
}

TEST_P(OpenGlEs, StripesAreAsCleanInTheFarCornerOfAWholeScreen) {
    expect_even_stripes({2400, 1080});
    expect_even_stripes({3840, 2160});
}

// A near plane at a tenth of a millimetre puts the backdrop at depth 0.99999 and the card at 0.99998. As halves, both
// would be 1 and have no parallax.
TEST_P(OpenGlEs, TellsTwoDepthsAHundredThousandthApart) {
    if (!desc_.upscaler->temporal) {
        GTEST_SKIP() << "reads no depth";
    }
    constexpr int kFrames = 8;
    constexpr float kNearPlaneShare = 2e-4F;
    TestScene scene = busy_scene();
    scene.card->velocity = {0, 0};
    desc_.options.motion = VNR_MOTION_CAMERA;
    desc_.conventions.depth = VNR_DEPTH_STANDARD_INFINITE;
    Player player(device_, desc_);
    const Clip crowded = player.play(scene, kFrames, [](Input& input, int /*frame*/) {
        input.frame.projection[14] *= kNearPlaneShare;
        for (float& depth : input.images.depth.values()) {
            depth = 1 - (1 - depth) * kNearPlaneShare;
        }
    });
    const ColorImage truth = scene.truth(kFrames - 1);
    EXPECT_NEAR(psnr(crowded.back(), truth), psnr(player.play(scene, kFrames).back(), truth), ours_or_rivals(0.2, 0.5));
}

}  // namespace
}  // namespace vernier::tests
