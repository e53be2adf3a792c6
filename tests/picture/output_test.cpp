// What the last pass adds: sharpening, and the output's alpha.
#include <glm/geometric.hpp>
#include <numeric>

#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

constexpr int kOutputFrames = 12;

class Sharpening : public EveryUpscaler {
protected:
    Sharpening() { desc_.options.sharpen = true; }
};
INSTANTIATE_TEST_SUITE_P(, Sharpening, testing::ValuesIn(forms_where(&vnr_upscaler::can_sharpen)),
                         testing::PrintToStringParamName());

// The rivals' sharpening overshoots by design.
class OwnSharpening : public Sharpening {};
INSTANTIATE_TEST_SUITE_P(, OwnSharpening, testing::ValuesIn(forms_where([](const vnr_upscaler& upscaler) {
                             return upscaler.can_sharpen && !is_rival(upscaler);
                         })),
                         testing::PrintToStringParamName());

class UpscaledAlpha : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, UpscaledAlpha, testing::ValuesIn(forms_where(&vnr_upscaler::upscales_alpha)),
                         testing::PrintToStringParamName());

class UntouchedAlpha : public EveryUpscaler {};
INSTANTIATE_TEST_SUITE_P(, UntouchedAlpha, testing::ValuesIn(forms_where(&vnr_upscaler::keeps_alpha)),
                         testing::PrintToStringParamName());

Alteration sharpened_by(float sharpness) {
    return [sharpness](Input& input, int /*frame*/) { input.frame.sharpness = sharpness; };
}

// The sum of the squared steps of green between neighbours.
double edge_energy(const ColorImage& picture) {
    double sum = 0;
    for_each_pixel({picture.size().width - 1, picture.size().height - 1}, [&](uint32_t x, uint32_t y) {
        const glm::vec2 step = glm::vec2(picture.at(x + 1, y, 1), picture.at(x, y + 1, 1)) - float{picture.at(x, y, 1)};
        sum += glm::dot(step, step);
    });
    return sum;
}

TEST_P(Sharpening, GrowsWithTheSettingAndNeverEntersTheHistory) {
    Player player(device_, desc_);
    const ColorImage unsharpened = player.play(busy_scene(), kOutputFrames).back();
    EXPECT_FALSE(player.form().sharpened);
    ColorImage softer = unsharpened;
    for (const float sharpness : {0.25F, 0.5F, 1.0F}) {
        const ColorImage picture = player.play(busy_scene(), kOutputFrames, sharpened_by(sharpness)).back();
        EXPECT_TRUE(player.form().sharpened);
        EXPECT_GT(edge_energy(picture), 1.01 * edge_energy(softer)) << sharpness;
        softer = picture;
    }
    EXPECT_GT(largest_difference(softer, unsharpened), 8.0F / 255);

    const auto all_but_the_last = [](Input& input, int frame) {
        input.frame.sharpness = frame < kOutputFrames - 1 ? 1 : 0;
    };
    EXPECT_LT(largest_difference(player.play(busy_scene(), kOutputFrames, all_but_the_last).back(), unsharpened),
              1.0F / 255);
}

// Without float16_t this tries mediump, which has 16 bits on llvmpipe's OpenGL ES.
TEST_P(OwnSharpening, GivesTheSamePictureInSixteenBitsAsInThirtyTwo) {
    const ColorImage expected = Player(device_, desc_).play(busy_scene(), kOutputFrames, sharpened_by(1)).back();
    desc_.options.precision = VNR_PRECISION_FP16;
    const std::unique_ptr<Device> float16_device = open_float16_device();
    Player half(float16_device ? *float16_device : device_, desc_);
    EXPECT_GT(psnr(half.play(busy_scene(), kOutputFrames, sharpened_by(1)).back(), expected), 45);
}

TEST_P(OwnSharpening, PutsNoHaloRoundAnEdge) {
    const Card card{.velocity = {0.3F, 0.2F}, .pattern = flat(glm::vec3(0.7F))};
    const TestScene scene{.backdrop = flat(glm::vec3(0.2F)), .card = card};
    Player player(device_, desc_);
    // How far green lies outside the two colours' range: at most, and in sum over an average frame.
    const auto overshoot = [&](float sharpness) {
        std::pair<float, float> found{0, 0};
        for (const ColorImage& picture : player.play(scene, kOutputFrames, sharpened_by(sharpness))) {
            for_each_pixel(picture.size(), [&](uint32_t x, uint32_t y) {
                const float green = picture.at(x, y, 1);
                const float beyond = std::abs(green - std::clamp(green, 0.2F, 0.7F));
                found = {std::max(found.first, beyond), found.second + beyond / kOutputFrames};
            });
        }
        return found;
    };
    const auto [plain_peak, plain_sum] = overshoot(0);
    const auto [peak, sum] = overshoot(1);
    EXPECT_LT(peak, plain_peak + 0.02F);
    EXPECT_LT(sum, 2 * plain_sum + 1);
}

TEST_P(TrainedUpscaler, SharpeningAddsNoLightToAHighlightInEitherOutputForm) {
    const Card lamp{.size = {5, 5}, .velocity = {0.3F, 0.2F}, .pattern = flat(glm::vec3(40))};
    const TestScene scene{.backdrop = smooth, .card = lamp};
    desc_.options.sharpen = true;
    for (const auto output : {VNR_OUTPUT_FINAL_BLIT, VNR_OUTPUT_OFF_SCREEN}) {
        desc_.options.output = output;
        Player player(device_, desc_);
        const ColorImage plain = player.play(scene, kOutputFrames).back();
        const ColorImage sharpened = player.play(scene, kOutputFrames, sharpened_by(1)).back();
        const auto light = [](const ColorImage& picture) {
            return std::accumulate(picture.values().begin(), picture.values().end(), 0.0);
        };
        EXPECT_GT(largest_difference(sharpened, plain), 2.0F / 255) << output;
        EXPECT_NEAR(light(sharpened) / light(plain), 1, 0.01) << output;
    }
}

TEST_P(Sharpening, KeepsOneBlackPixelOnWhiteAndABlackFrameFiniteAndNotNegative) {
    for (const vnr_color color : {VNR_COLOR_HDR, VNR_COLOR_TONE_MAPPED}) {
        SCOPED_TRACE(testing::Message() << "vnr_color " << color);
        desc_.conventions.color = color;
        Player player(device_, desc_);
        const TestScene speck{.ratio = [](int /*frame*/) { return 1.0F; },
                              .backdrop = flat(glm::vec3(1)),
                              .card = Card{.centre = {48.5F, 32.5F}, .size = {1, 1}, .pattern = flat(glm::vec3(0))}};
        const Clip clip = player.play(speck, 4, sharpened_by(1));
        EXPECT_TRUE(std::ranges::all_of(clip, is_finite_and_not_negative));
        EXPECT_LT(clip.back().at(48, 32), 0.5F);
        const Card one_sample{.size = {2, 2}, .pattern = flat(glm::vec3(0))};
        EXPECT_TRUE(
            std::ranges::all_of(player.play({.backdrop = speck.backdrop, .card = one_sample}, 4, sharpened_by(1)),
                                is_finite_and_not_negative));
        const TestScene black{.backdrop = flat(glm::vec3(0))};
        const ColorImage picture = player.play(black, 4, sharpened_by(1)).back();
        EXPECT_TRUE(is_finite_and_not_negative(picture));
        EXPECT_LT(largest_difference(picture, black.truth(0)), 0.5F / 255);
    }
}

// The sum of a channel, and its centre of mass.
std::pair<float, glm::vec2> mass_of(const ColorImage& picture, size_t channel) {
    glm::vec3 sum(0);
    for_each_pixel(picture.size(),
                   [&](uint32_t x, uint32_t y) { sum += glm::vec3(x, y, 1) * float{picture.at(x, y, channel)}; });
    return {sum.z, glm::vec2(sum) / sum.z};
}

TEST_P(UpscaledAlpha, FollowsADiscOnATransparentGround) {
    const auto disc = [](glm::vec2 position, int /*frame*/) {
        return glm::vec3(glm::distance(position, {52, 30}) < 14 ? 1 : 0);
    };
    const auto alpha_from_red = [](Input& input, int /*frame*/) {
        ColorImage& color = input.images.color;
        for_each_pixel(color.size(), [&](uint32_t x, uint32_t y) { color.at(x, y, 3) = color.at(x, y, 0); });
    };
    desc_.options.alpha = VNR_ALPHA_UPSCALED;
    Player player(device_, desc_);
    for (const float ratio : {1.0F, 2.0F}) {
        SCOPED_TRACE(testing::Message() << "ratio " << ratio);
        const TestScene scene{
            .ratio = [ratio](int /*frame*/) { return ratio; }, .backdrop = disc, .pan = {0.7F, -0.45F}};
        const ColorImage picture = player.play(scene, kOutputFrames, alpha_from_red).back();
        const ColorImage truth = scene.truth(kOutputFrames - 1);
        EXPECT_TRUE(is_finite_and_not_negative(picture));
        EXPECT_NEAR(picture.at(44, 35, 3), 1, 1.0 / 255);
        EXPECT_EQ(picture.at(10, 10, 3), 0);
        const auto [area, centre] = mass_of(picture, 3);
        EXPECT_NEAR(area / mass_of(truth, 0).first, 1, 0.03);
        EXPECT_LT(glm::distance(centre, mass_of(picture, 0).second), 0.2F);
        // Its edge is smooth and in the right place. Repeated samples would be off by a whole 1 somewhere.
        const double limit = desc_.upscaler->temporal ? 0.7 : 0.9;
        for_each_pixel(picture.size(), [&](uint32_t x, uint32_t y) {
            ASSERT_NEAR(picture.at(x, y, 3), truth.at(x, y, 0), limit) << x << ", " << y;
        });
    }
}

TEST_P(UntouchedAlpha, KeepsWhatTheOutputHeldAndChangesNoColor) {
    const TestScene scene = busy_scene();
    const ColorImage expected = Player(device_, desc_).play(scene, kOutputFrames).back();
    ColorImage prefilled(scene.display);
    for_each_pixel(scene.display,
                   [&](uint32_t x, uint32_t y) { prefilled.at(x, y, 3) = static_cast<float>(x * 7 + y * 3) / 1024; });
    const HostImage output(device_, Format::kRgba16f, scene.display, output_use(desc_));
    output.upload(prefilled.bytes());
    desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
    Player(device_, desc_).play(scene, kOutputFrames, [&](Input& input, int /*frame*/) {
        input.edit = [&](FrameTextures& frame) { frame.output = output.describe(); };
    });
    const ColorImage picture = output.picture();
    EXPECT_LT(largest_difference(picture, expected), 1.0F / 255);
    size_t changed = 0;
    for_each_pixel(scene.display,
                   [&](uint32_t x, uint32_t y) { changed += picture.at(x, y, 3) != prefilled.at(x, y, 3) ? 1 : 0; });
    EXPECT_EQ(changed, 0U);
}

// A draw's mask covers the pass's other targets too.
TEST_P(TrainedUpscaler, UntouchedAlphaChangesNoColorOfTheSinglePass) {
    desc_.options.passes = VNR_PASSES_ONE;
    const ColorImage expected = Player(device_, desc_).play(busy_scene(), kOutputFrames).back();
    desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
    EXPECT_LT(largest_difference(Player(device_, desc_).play(busy_scene(), kOutputFrames).back(), expected),
              1.0F / 255);
}

}  // namespace
}  // namespace vernier::tests
