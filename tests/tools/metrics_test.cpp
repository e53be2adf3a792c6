#include "metrics/metrics.hpp"

#include <cmath>

#include "metrics/comparison.hpp"
#include "scratch.hpp"
#include "sequence/exr.hpp"
#include "sequence/sequence_writer.hpp"
#include "sequence/tone_map.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using testing::HasSubstr;

float displayed(float value, float exposure) { return to_display(ColorImage({1, 1}, value), exposure).at(0, 0); }

TEST(ToDisplay, ExposesToneMapsAndEncodes) {
    EXPECT_NEAR(displayed(0.25F, 4), 0.735357, 1e-6);  // sRGB's code for one half.
    EXPECT_NEAR(displayed(1.0F / 1024, 1), 12.92 / 1025, 1e-7);
    EXPECT_EQ(displayed(-3, 1), 0);
    EXPECT_NEAR(displayed(INFINITY, 1e30F), 1, 1e-6);
}

TEST(ToneMap, IsUndoneAndLeavesAlphaAlone) {
    ColorImage image({1, 1}, 1.5F);
    tone_map(image, 2);
    EXPECT_THAT(image.values(), testing::ElementsAre(0.75F, 0.75F, 0.75F, 1.5F));
    undo_tone_map(image, 2);
    EXPECT_THAT(image.values(), testing::Each(1.5F));
}

TEST(ToneMap, UndoesWhiteToAFiniteValue) {
    for (const float exposure : {1.0F, 1e-6F}) {
        ColorImage image({1, 1}, 1.0F);
        undo_tone_map(image, exposure);
        EXPECT_EQ(image.at(0, 0), exposure == 1 ? 2047.0F : 65504.0F);
    }
}

TEST(Psnr, IsTwentyDecibelsForAnErrorOfATenth) {
    EXPECT_NEAR(psnr(DisplayImage({7, 5}, -0.1F)), 20, 1e-5);
    EXPECT_EQ(psnr(DisplayImage({7, 5})), 100);
}

TEST(WorstTiles, AverageTheWorstHundredthRoundedUp) {
    DisplayImage error({16 * 10 + 1, 16 * 10});  // 110 tiles, so the worst two count.
    error.at(160, 0, 2) = 1;                     // In an edge tile of 16 pixels.
    error.at(0, 0) = 1;
    error.at(50, 50) = 0.5F;
    EXPECT_NEAR(worst_tiles_psnr(error), -10 * std::log10((1.0 / 48 + 1.0 / 768) / 2), 1e-9);
}

TEST(Ssim, OfFlatPicturesDependsOnTheirMeansAlone) {
    const double expected = (2 * 0.25 * 0.5 + 1e-4) / (0.25 * 0.25 + 0.5 * 0.5 + 1e-4);
    EXPECT_NEAR(ssim(DisplayImage({12, 11}, 0.25F), DisplayImage({12, 11}, 0.5F)).value(), expected, 1e-4);
}

TEST(Ssim, FallsAsContrastIsLost) {
    DisplayImage checks({20, 17});
    for (uint32_t y = 0; y < 17; ++y) {
        for (uint32_t x = 0; x < 20; ++x) std::fill_n(&checks.at(x, y), 3, (x + y) % 2 == 0 ? 0.47F : 0.53F);
    }
    EXPECT_NEAR(ssim(checks, checks).value(), 1, 1e-4);
    // The checks' variance equals the stabiliser, 0.03².
    EXPECT_NEAR(ssim(DisplayImage(checks.size(), 0.5F), checks).value(), 0.5, 1e-3);
}

TEST(Ssim, NeedsAWholeWindow) { EXPECT_FALSE(ssim(DisplayImage({10, 30}), DisplayImage({10, 30}))); }

// Five frames with black references, but for frame 2, which has none.
class Scoring : public testing::Test {
protected:
    static constexpr Size kSize = {4, 4};
    static constexpr std::array<float, 5> kResults = {1, 3, 100, 1, 1};

    Scoring() {
        SequenceWriter writer(folder_ / "sequence", kSize, {});
        for (size_t frame = 0; frame < kResults.size(); ++frame) {
            writer.add_frame({.render_size = kSize}, {ColorImage(kSize), DepthImage(kSize)},
                             frame == 2 ? ColorImage() : ColorImage(kSize));
            write_exr(result_ / frame_file_name(frame), ColorImage(kSize, kResults[frame]));
        }
        writer.finish();
        sequence_ = read_sequence(folder_ / "sequence");
    }
    ScoredResult score() {
        return score_result(sequence_, result_, [] {});
    }

    ScratchFolder folder_;
    std::filesystem::path result_ = folder_ / "</script><b>\"&";
    Sequence sequence_;
};

TEST_F(Scoring, AveragesOverFramesWithAReferenceAndPairsOnlyNeighbours) {
    const auto decibels = [](double error) { return -20 * std::log10(error); };
    const float one = displayed(1, 1);
    const float three = displayed(3, 1);
    const ScoredResult result = score();
    ASSERT_EQ(result.frames.size(), 4);
    EXPECT_EQ(result.frames[2].frame, 3);
    EXPECT_FALSE(result.frames[2].scores.temporal_psnr);
    EXPECT_NEAR(result.mean.psnr, (3 * decibels(one) + decibels(three)) / 4, 1e-5);
    EXPECT_NEAR(result.mean.temporal_psnr.value(), (decibels(three - one) + 100) / 2, 1e-5);
}

TEST_F(Scoring, SumsTheExposedLightAboveWhiteOverFramesBeforeDividing) {
    EXPECT_FALSE(score().mean.highlights.share());
    write_exr(sequence_.folder / sequence_.frames[0].files.reference, ColorImage(kSize, 2.5F));
    write_exr(sequence_.folder / sequence_.frames[1].files.reference, ColorImage(kSize, 9.0F));
    sequence_.frames[0].parameters.exposure = 2;
    const ScoredResult result = score();
    EXPECT_EQ(result.frames[0].scores.highlights.share(), 1.0 / 4);
    EXPECT_EQ(result.mean.highlights.share(), (1.0 + 2) / (4 + 8));
}

TEST_F(Scoring, RefusesNanEvenInAFrameWithoutAReference) {
    ColorImage image(kSize);
    image.at(3, 1, 2) = NAN;
    write_exr(result_ / "0002.exr", image);
    EXPECT_THAT(error_of([&] { score(); }), HasSubstr("0002.exr holds NaN or infinity, first at pixel (3, 1)"));
}

TEST_F(Scoring, NeedsAReference) {
    for (Frame& frame : sequence_.frames) frame.files.reference.clear();
    EXPECT_THAT(error_of([&] { score(); }), HasSubstr("no frame of the sequence has a reference"));
}

TEST_F(Scoring, PageHoldsItsPicturesAndKeepsNamesAsText) {
    const std::string page = comparison_page(sequence_, {score()});
    EXPECT_THAT(page, HasSubstr("data:image/png;base64,iVBORw0KGgo"));
    EXPECT_THAT(page, HasSubstr(R"(\u003c/script>\u003cb>\"&)"));
    EXPECT_THAT(page, testing::Not(HasSubstr("<b>")));
}

}  // namespace
}  // namespace vernier::tests
