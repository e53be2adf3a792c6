// What `spatial` promises beyond what every upscaler does.
#include <glm/geometric.hpp>
#include <map>

#include "picture/picture_test.hpp"
#include "runner/describe.hpp"

namespace vernier::tests {
namespace {

constexpr Size kSpatialDisplay{120, 90};
constexpr std::array kRenderSizes{Size{109, 82}, Size{92, 69},  Size{80, 60}, Size{60, 45},
                                  Size{40, 30},  Size{120, 30}, Size{47, 77}};

// Each texel is the mean of samples x samples points of a pattern that is laid out in display pixels.
ColorImage drawn(const Pattern& pattern, Size size, uint32_t samples = 6) {
    const glm::vec2 step =
        glm::vec2(kSpatialDisplay.width, kSpatialDisplay.height) / glm::vec2(size.width, size.height);
    const auto count = static_cast<float>(samples);
    ColorImage picture(size, 1.0F);
    for_each_pixel(size, [&](uint32_t x, uint32_t y) {
        glm::vec3 sum(0);
        for_each_pixel({samples, samples}, [&](uint32_t column, uint32_t row) {
            sum += pattern((glm::vec2(x, y) + (glm::vec2(column, row) + 0.5F) / count) * step, 0);
        });
        for (int channel = 0; channel < 3; ++channel) {
            picture.at(x, y, channel) = sum[channel] / (count * count);
        }
    });
    return picture;
}

// Rings, and so edges at every angle.
Pattern rings(glm::vec3 ink, glm::vec3 paper) {
    return [=](glm::vec2 position, int /*frame*/) {
        return std::fmod(glm::distance(position, {57.3F, 46.1F}), 19.0F) < 7 ? ink : paper;
    };
}

const Pattern kGreyRings = rings(glm::vec3(0.1F), glm::vec3(0.8F));
// Red falls where green rises.
const Pattern kColoredRings = rings({0.8F, 0.1F, 0.2F}, {0.1F, 0.7F, 0.2F});

class Spatial : public EveryUpscaler {
protected:
    Spatial() {
        desc_.display_size = tools::to_api(kSpatialDisplay);
        desc_.conventions.color = VNR_COLOR_TONE_MAPPED;
        desc_.options.sharpen = true;
    }

    static ColorImage upscale(Player& player, const ColorImage& color, float sharpness = 0) {
        Input input{.frame = {.render_size = tools::to_api(color.size()), .sharpness = sharpness}};
        input.images.color = color;
        return player.step(input);
    }

    Player bilinear() {
        vnr_context_desc desc = desc_;
        desc.upscaler = vnr_upscaler_find("bilinear");
        desc.options.sharpen = false;
        return {device_, desc};
    }
};
INSTANTIATE_TEST_SUITE_P(, Spatial, testing::ValuesIn(forms_where([](const vnr_upscaler& upscaler) {
                             return &upscaler == vnr_upscaler_find("spatial");
                         })),
                         testing::PrintToStringParamName());

TEST_P(Spatial, RebuildsEdgesBetterThanBilinearAtEqualAndUnequalRatios) {
    for (const vnr_color color : {VNR_COLOR_TONE_MAPPED, VNR_COLOR_HDR}) {
        desc_.conventions.color = color;
        Player player(device_, desc_);
        Player plain = bilinear();
        for (const Pattern& pattern : {kGreyRings, kColoredRings}) {
            const ColorImage truth = drawn(pattern, kSpatialDisplay);
            for (const Size size : kRenderSizes) {
                const ColorImage source = drawn(pattern, size);
                EXPECT_GT(psnr(upscale(player, source), truth), psnr(upscale(plain, source), truth) + 1)
                    << to_string(size) << ", vnr_color " << color;
            }
        }
    }
}

// Along a straight edge, every pixel at one distance from it should be equally bright. Returns the RMS departure.
double jaggedness(const ColorImage& picture, const std::function<float(glm::vec2)>& distance_to_edge) {
    constexpr float kBinsPerPixel = 8;
    constexpr uint32_t kMargin = 8;
    std::map<long, glm::dvec3> bins;  // count, sum and sum of squares
    for_each_pixel({kSpatialDisplay.width - 2 * kMargin, kSpatialDisplay.height - 2 * kMargin},
                   [&](uint32_t x, uint32_t y) {
                       const double green = picture.at(x + kMargin, y + kMargin, 1);
                       const float distance = distance_to_edge(glm::vec2(x + kMargin, y + kMargin) + 0.5F);
                       bins[std::lround(distance * kBinsPerPixel)] += glm::dvec3(1, green, green * green);
                   });
    double sum = 0;
    for (const auto& [bin, moments] : bins) {
        sum += moments.z - moments.y * moments.y / moments.x;
    }
    return std::sqrt(sum / static_cast<double>(kSpatialDisplay.area()));
}

TEST_P(Spatial, SmoothsTheStairsOfAnEdgeThatHasNoAntiAliasing) {
    Player player(device_, desc_);
    Player plain = bilinear();
    constexpr std::array kAngles{0.46F, 0.785F, 1.11F, 2.356F};
    double mean_share = 0;  // of bilinear's
    for (const float angle : kAngles) {
        const auto distance = [angle](glm::vec2 position) {
            return glm::dot(position - glm::vec2(60.4F, 45.1F), glm::vec2(std::cos(angle), std::sin(angle)));
        };
        const ColorImage source =
            drawn([&](glm::vec2 position, int /*frame*/) { return glm::vec3(distance(position) < 0 ? 0.1F : 0.8F); },
                  {40, 30}, 1);
        const double share =
            jaggedness(upscale(player, source), distance) / jaggedness(upscale(plain, source), distance);
        EXPECT_LT(share, 1) << "angle " << angle;
        mean_share += share / kAngles.size();
    }
    EXPECT_LT(mean_share, 0.8);
}

TEST_P(Spatial, DoesNotRingHardlyFringesAndKeepsFlatColorExact) {
    constexpr float kHalfStep = 1.0F / 1024;
    const glm::vec3 ink{0.75F, 0.125F, 0.25F};
    const glm::vec3 paper{0.125F, 0.625F, 0.25F};
    for (const vnr_color color : {VNR_COLOR_TONE_MAPPED, VNR_COLOR_HDR}) {
        desc_.conventions.color = color;
        Player player(device_, desc_);
        for (const Size size : kRenderSizes) {
            SCOPED_TRACE(testing::Message() << to_string(size) << ", vnr_color " << color);
            EXPECT_TRUE(upscale(player, drawn(flat(ink), size, 1), 1) == drawn(flat(ink), kSpatialDisplay, 1));
            const ColorImage picture = upscale(player, drawn(rings(ink, paper), size), 0.5F);
            float overshoot = 0;
            float fringes = 0;  // squared distances from any mix of the two colours
            for_each_pixel(kSpatialDisplay, [&](uint32_t x, uint32_t y) {
                const glm::vec3 pixel = color_at(picture, x, y);
                const float share = (pixel.g - ink.g) / (paper.g - ink.g);
                const glm::vec3 fringe = pixel - (ink + share * (paper - ink));
                overshoot = std::max({overshoot, -share, share - 1});
                fringes += glm::dot(fringe, fringe);
            });
            EXPECT_LT(overshoot, kHalfStep);
            EXPECT_LT(std::sqrt(fringes / static_cast<float>(kSpatialDisplay.area())), 0.03F);
        }
    }
}

TEST_P(Spatial, KeepsTheSeamsBetweenCellsFaintInASmoothPicture) {
    Player player(device_, desc_);
    const ColorImage truth = drawn(smooth, kSpatialDisplay, 2);
    for (const Size size : kRenderSizes) {
        const ColorImage picture = upscale(player, drawn(smooth, size, 2));
        const auto error = [&](uint32_t x, uint32_t y) { return picture.at(x, y, 1) - truth.at(x, y, 1); };
        float seam = 0;  // the largest jump of the error between neighbours
        for_each_pixel({kSpatialDisplay.width - 8, kSpatialDisplay.height - 8}, [&](uint32_t x, uint32_t y) {
            const float here = error(x + 4, y + 4);
            seam = std::max({seam, std::abs(error(x + 5, y + 4) - here), std::abs(error(x + 4, y + 5) - here)});
        });
        // Green changes by up to 0.05 a pixel, so repeated texels would give 0.1.
        EXPECT_LT(seam, 0.03F) << to_string(size);
    }
}

TEST_P(Spatial, CopiesExactlyAtFullSizeAndDoesNotUpscaleFromNinetyFivePercent) {
    desc_.conventions.color = VNR_COLOR_HDR;
    Player player(device_, desc_);
    Player plain = bilinear();
    const ColorImage glaring = drawn(rings({60000, 3, 0}, {1e-4F, 0.3F, 900}), kSpatialDisplay);
    EXPECT_TRUE(upscale(player, glaring) == glaring);

    const auto from_bilinear = [&](Size size, float sharpness) {
        const ColorImage source = drawn(kGreyRings, size);
        return largest_difference(upscale(player, source, sharpness), upscale(plain, source));
    };
    EXPECT_LT(from_bilinear({114, 86}, 0), 1.0F / 255);
    EXPECT_GT(from_bilinear({114, 86}, 0.5F), 8.0F / 255);
    EXPECT_GT(from_bilinear(kSpatialDisplay, 0.5F), 8.0F / 255);
    EXPECT_GT(from_bilinear({113, 86}, 0), 8.0F / 255);
}

TEST_P(Spatial, CopiesWhenTheDisplayShrinksToTheRenderSize) {
    desc_.max_render_size = {60, 45};
    Player player(device_, desc_);
    const ColorImage source = drawn(kColoredRings, {60, 45});
    Input input{.frame = {.render_size = {60, 45}, .display_size = {60, 45}}};
    input.images.color = source;
    const ColorImage picture = player.step(input);
    for_each_pixel(source.size(), [&](uint32_t x, uint32_t y) {
        ASSERT_EQ(color_at(picture, x, y), color_at(source, x, y)) << x << ", " << y;
    });
}

TEST_P(Spatial, PlainFetchesAndTheOtherStageGiveTheSamePictureUpToTheBorders) {
    vnr_context_desc other = desc_;
    other.options.stage =
        desc_.options.stage == VNR_STAGE_FRAGMENT && has_compute() ? VNR_STAGE_COMPUTE : VNR_STAGE_FRAGMENT;
    other.options.fetch = VNR_FETCH_PLAIN;
    Player player(device_, desc_);
    Player other_player(device_, other);
    for (const Size size : kRenderSizes) {
        const ColorImage source = drawn(detailed, size, 1);
        const ColorImage picture = upscale(player, source, 0.5F);
        const ColorImage other_picture = upscale(other_player, source, 0.5F);
        EXPECT_GT(psnr(picture, other_picture), 65) << to_string(size);
        // The compute form keeps cells in halves, and where green has a saddle the step uphill magnifies a rounding.
        EXPECT_LT(largest_difference(picture, other_picture), 5.0F / 255) << to_string(size);
    }
}

}  // namespace
}  // namespace vernier::tests
