// What is particular to fsr1 and nis.
#include <glm/geometric.hpp>

#include "picture/picture_test.hpp"
#include "runner/describe.hpp"

namespace vernier::tests {
namespace {

constexpr std::array kSharpnesses{0.0F, 1.0F};

class Classic : public EveryUpscaler {
protected:
    Classic() {
        desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
        desc_.options.sharpen = true;
    }

    ColorImage upscale(Player& player, const ColorImage& color, float sharpness = 0) const {
        return player.step(input_of(color, sharpness));
    }

    [[nodiscard]] Input input_of(const ColorImage& color, float sharpness) const {
        Input input = TestScene().input(0, desc_);
        input.images.color = color;
        input.frame.render_size = tools::to_api(color.size());
        input.frame.display_size = desc_.display_size;
        input.frame.sharpness = sharpness;
        return input;
    }
};

std::vector<Form> forms_of(std::initializer_list<const char*> names) {
    return forms_where([&](const vnr_upscaler& upscaler) {
        return std::ranges::any_of(names, [&](const char* name) { return vnr_upscaler_find(name) == &upscaler; });
    });
}

class Fsr1 : public Classic {};
class Nis : public Classic {};
INSTANTIATE_TEST_SUITE_P(, Classic, testing::ValuesIn(forms_of({"fsr1", "nis"})), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, Fsr1, testing::ValuesIn(forms_of({"fsr1"})), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, Nis, testing::ValuesIn(forms_of({"nis"})), testing::PrintToStringParamName());

constexpr Size kClassicDisplay{96, 64};
constexpr Size kHalfSize{48, 32};

// A pattern over the display, as a renderer with 4x4 samples to a pixel draws it at any size.
ColorImage drawn(Size size, const Pattern& pattern) {
    const glm::vec2 step =
        glm::vec2(kClassicDisplay.width, kClassicDisplay.height) / glm::vec2(size.width, size.height);
    ColorImage picture(size, 1.0F);
    for_each_pixel(size, [&](uint32_t x, uint32_t y) {
        glm::vec3 sum(0);
        for_each_pixel({4, 4}, [&](uint32_t i, uint32_t j) {
            sum += pattern((glm::vec2(x, y) + (glm::vec2(i, j) + 0.5F) / 4.0F) * step, 0);
        });
        for (int channel = 0; channel < 3; ++channel) {
            picture.at(x, y, channel) = sum[channel] / 16;
        }
    });
    return picture;
}

// It has an edge in every direction.
Pattern disc(glm::vec3 inside, glm::vec3 outside) {
    return [=](glm::vec2 position, int /*frame*/) {
        return glm::distance(position, {47.3F, 31.6F}) < 25 ? inside : outside;
    };
}

Pattern grey_disc() { return disc(glm::vec3(0.7F), glm::vec3(0.2F)); }

// The least and the greatest value of a channel.
std::pair<float, float> range_of(const ColorImage& picture, size_t channel) {
    std::pair<float, float> range{INFINITY, -INFINITY};
    for_each_pixel(picture.size(), [&](uint32_t x, uint32_t y) {
        const float value = picture.at(x, y, channel);
        range = {std::min(range.first, value), std::max(range.second, value)};
    });
    return range;
}

TEST_P(Classic, DrawsEdgesBetterThanBilinearAtAnyRatioOnEachAxis) {
    Player player(device_, desc_);
    vnr_context_desc plain = desc_;
    plain.upscaler = vnr_upscaler_find("bilinear");
    plain.options.sharpen = false;
    Player bilinear(device_, plain);
    const ColorImage truth = drawn(kClassicDisplay, grey_disc());
    for (const Size size : {Size{74, 49}, kHalfSize, Size{32, 22}, Size{96, 22}, Size{32, 64}}) {
        const ColorImage color = drawn(size, grey_disc());
        EXPECT_GT(psnr(upscale(player, color), truth), psnr(upscale(bilinear, color), truth) + 0.5) << to_string(size);
    }
}

ColorImage mirrored(const ColorImage& picture) {
    ColorImage result(picture.size());
    for_each_pixel(picture.size(), [&](uint32_t x, uint32_t y) {
        std::copy_n(&picture.at(picture.size().width - 1 - x, y), 4, &result.at(x, y));
    });
    return result;
}

TEST_P(Classic, TreatsBothDiagonalsAndBothBordersAlike) {
    Player player(device_, desc_);
    // At this size no pixel lies midway between two samples, where nis must pick a side.
    const ColorImage color = drawn({61, 40}, detailed);
    for (const float sharpness : kSharpnesses) {
        EXPECT_GT(psnr(mirrored(upscale(player, mirrored(color), sharpness)), upscale(player, color, sharpness)),
                  kSameDecibels)
            << sharpness;
    }
}

TEST_P(Classic, PlainFetchesEqualGathersUpToTheBorders) {
    Player gathers(device_, desc_);
    desc_.options.fetch = VNR_FETCH_PLAIN;
    Player plain(device_, desc_);
    for (const Size size : {kClassicDisplay, Size{57, 37}}) {
        const ColorImage color = drawn(size, detailed);
        EXPECT_TRUE(upscale(plain, color, 0.5F) == upscale(gathers, color, 0.5F)) << to_string(size);
    }
}

// Tone-mapped colour is read where the host keeps it, and sharpening reads round each pixel.
TEST_P(Classic, SharpensToneMappedColorBetweenRectanglesInLargerImages) {
    constexpr vnr_offset kOffset{5, 3};
    const ColorImage color = drawn(kHalfSize, detailed);
    ColorImage padded({60, 40}, NAN);
    for_each_pixel(kHalfSize, [&](uint32_t x, uint32_t y) {
        std::copy_n(&color.at(x, y), 4, &padded.at(x + kOffset.x, y + kOffset.y));
    });
    const HostImage output(device_, Format::kRgba16f, {110, 70}, output_use(desc_));
    desc_.max_output_offset = {9, 6};
    Player player(device_, desc_);
    Input input = input_of(color, 1);
    input.images.color = padded;
    input.edit = [&](FrameTextures& frame) {
        frame.color.offset = kOffset;
        frame.output = output.describe(kOffset);
    };
    player.step(input);
    const ColorImage whole = output.picture();
    ColorImage picture(kClassicDisplay);
    for_each_pixel(kClassicDisplay, [&](uint32_t x, uint32_t y) {
        std::copy_n(&whole.at(x + kOffset.x, y + kOffset.y), 4, &picture.at(x, y));
    });
    EXPECT_LT(largest_difference(picture, upscale(player, color, 1)), 1.0F / 255);
}

TEST_P(Classic, SharpensASingleSampleAndKeepsItsAlpha) {
    desc_.display_size = {3, 1};
    desc_.options.alpha = VNR_ALPHA_UPSCALED;
    Player player(device_, desc_);
    const ColorImage picture = upscale(player, ColorImage({1, 1}, 0.25F), 1);
    for (const float value : picture.values()) {
        EXPECT_NEAR(value, 0.25F, 0.001F);
    }
}

TEST_P(Classic, KeepsAColoredHighlightAndAtMostDoublesItsRim) {
    constexpr float kRadiance = 1000;
    desc_.conventions.color = VNR_COLOR_HDR;
    Player player(device_, desc_);
    const ColorImage color = drawn(kHalfSize, disc({kRadiance, 3, 0.4F}, glm::vec3(0.1F)));
    for (const float sharpness : kSharpnesses) {
        const ColorImage picture = upscale(player, color, sharpness);
        EXPECT_NEAR(picture.at(48, 32), kRadiance, 0.01 * kRadiance) << sharpness;
        EXPECT_LT(range_of(picture, 0).second, 2.02F * kRadiance) << sharpness;
    }
}

TEST_P(Fsr1, RingsOnlyWhenItSharpensAndThenDoesNotClip) {
    constexpr float kRounding = 0.001F;
    Player player(device_, desc_);
    const ColorImage color = drawn(kHalfSize, grey_disc());
    const auto [least, most] = range_of(upscale(player, color), 1);
    EXPECT_NEAR(least, 0.2F, kRounding);
    EXPECT_NEAR(most, 0.7F, kRounding);
    const auto [darkest, brightest] = range_of(upscale(player, color, 1), 1);
    EXPECT_TRUE(darkest > 0 && darkest < 0.19F) << darkest;
    EXPECT_TRUE(brightest > 0.71F && brightest < 1) << brightest;
}

TEST_P(Nis, InterpolatesThroughItsSamplesAndFollowsAWaveAtEveryPhase) {
    Player player(device_, desc_);
    const ColorImage native = drawn(kClassicDisplay, [](glm::vec2 position, int /*frame*/) {
        return glm::vec3(0.2F + std::fmod(std::floor(position.x) * 0.37F, 0.6F));
    });
    EXPECT_LT(largest_difference(upscale(player, native), native), 1.0F / 255);

    // Under five samples long: bilinear filtering would lose a fifth of it midway between two.
    const auto wave = [](Size size) {
        ColorImage picture(size);
        for_each_pixel(size, [&](uint32_t x, uint32_t y) {
            const double across = (x + 0.5) / size.width;
            std::fill_n(&picture.at(x, y), 3, static_cast<float>(0.5 + 0.25 * std::sin(48 * across)));
        });
        return picture;
    };
    const ColorImage picture = upscale(player, wave({37, 32}));
    const ColorImage truth = wave(kClassicDisplay);
    for (uint32_t x = 8; x < kClassicDisplay.width - 8; ++x) {
        EXPECT_NEAR(picture.at(x, 20), truth.at(x, 20), 0.008) << x;
    }
}

}  // namespace
}  // namespace vernier::tests
