// `vernier upscale` on picture files.
#include <cmath>

#include "picture/picture_file.hpp"
#include "picture_samples.hpp"
#include "program.hpp"
#include "sequence/files.hpp"

namespace vernier::tests {
namespace {

namespace fs = std::filesystem;
using namespace tools;
using testing::HasSubstr;

unsigned grey(uint32_t /*x*/, uint32_t /*y*/, int /*channel*/) { return 100; }

// Of a disc in a picture of 16x16, with a soft edge.
float coverage(uint32_t x, uint32_t y) {
    return std::clamp(5.5F - std::hypot(static_cast<float>(x) - 7.5F, static_cast<float>(y) - 7.5F), 0.0F, 1.0F);
}

class Pictures : public ProgramTest {
protected:
    Pictures() { PngSample{}.write(folder_ / "in.png", grey); }
};

TEST_F(Pictures, ComeOutAtTheSizeAsked) {
    for (const auto& [options, size] : {std::pair{"", Size{18, 14}},
                                        {"--scale 1.5 --stage compute", {14, 11}},
                                        {"--scale 1", {9, 7}},
                                        {"--scale 10", {90, 70}},
                                        {"--size 9x30", {9, 30}}}) {
        EXPECT_EQ(report_of(std::string("upscale in.png out.png --validate ") + options)["contexts"], 1);
        const auto result = decode(folder_ / "out.png");
        EXPECT_EQ(result.size(), size) << options;
        EXPECT_EQ(result.at(8, 6), 100 * 257) << options;
    }
    EXPECT_THAT(run("upscale in.png new/out.JPG").output, HasSubstr("Upscaled 9x7 to 18x14 with vernier.spatial"));
    EXPECT_NEAR(decode(folder_ / "new/out.JPG").at(8, 6), 100 * 257, 257);
}

TEST_F(Pictures, SixteenBitsAndFloatsKeepTheirPrecision) {
    PngSample{kGrey, 16}.write(folder_ / "in.png",
                               [](uint32_t x, uint32_t /*y*/, int /*channel*/) { return 50001 + 4 * x; });
    for (const std::string stage : {"fragment", "compute"}) {
        report_of("upscale in.png out.png --validate --stage " + stage);
        const auto ramp = decode(folder_ / "out.png");
        for (uint32_t x = 4; x < 14; ++x) EXPECT_NEAR(ramp.at(x, 5), 50000 + 2 * x, 1) << stage << " at " << x;
    }

    Picture bright = {.pixels = Pixels({4, 4}, Sample::kFloat), .placement = {.canvas = {4, 4}, .size = {4, 4}}};
    std::ranges::fill(bright.pixels.as<float>(), Pixel<float>{1000.1F, 1.0001F, 1e-6F, 1});
    write_picture(folder_ / "in.exr", bright, PictureFormat::kExr);
    report_of("upscale in.exr out.exr --validate");
    const Pixel<float> result = read_picture(folder_ / "out.exr").pixels.as<float>()[27];
    for (size_t channel = 0; channel < 3; ++channel) {
        EXPECT_NEAR(result[channel] / bright.pixels.as<float>()[0][channel], 1, 5e-5) << channel;
    }
}

// Round the orange disc lies green that cannot be seen.
TEST_F(Pictures, AlphaLeavesNoFringe) {
    constexpr std::array<unsigned, 3> kOrange = {240, 120, 20};
    PngSample{.type = kRgba, .size = {16, 16}}.write(folder_ / "in.png", [&](uint32_t x, uint32_t y, int channel) {
        const auto alpha = static_cast<unsigned>(255 * coverage(x, y));
        if (channel == 3) return alpha;
        return alpha > 0 ? kOrange.at(channel) : 255U * (channel == 1);
    });
    for (const std::string options : {"--scale 4", "--upscaler fsr1 --sharpness 1", "--upscaler nis --scale 1.5"}) {
        report_of("upscale in.png out.png --validate " + options);
        const auto result = decode(folder_ / "out.png");
        const uint32_t side = result.size().width;
        EXPECT_EQ(result.at(1, 1, 3), 0);
        EXPECT_EQ(result.at(side / 2, side / 2, 3), UINT16_MAX);
        for (uint32_t index = 0; index < side * side * 3; ++index) {
            const uint16_t* pixel = &result.values()[index / 3 * 4];
            if (pixel[3] > 0) {
                ASSERT_NEAR(pixel[index % 3] / 257.0, kOrange.at(index % 3), 2) << options << " at " << index / 3;
            }
        }
    }
}

TEST_F(Pictures, AFaintPixelHasLittleSayInTheColor) {
    PngSample{.type = kGreyAlpha}.write(folder_ / "in.png",
                                        [](uint32_t x, uint32_t /*y*/, int /*channel*/) { return x < 4 ? 255 : 1; });
    report_of("upscale in.png out.png");
    const auto result = decode(folder_ / "out.png");
    EXPECT_GT(result.at(8, 5, 3), 0.1 * UINT16_MAX);
    EXPECT_GT(result.at(8, 5), 0.97 * UINT16_MAX);
}

TEST_F(Pictures, PremultipliedColorStaysInStepWithAlpha) {
    Picture disc = {.pixels = Pixels({16, 16}, Sample::kHalf),
                    .placement = {.canvas = {16, 16}, .size = {16, 16}},
                    .has_alpha = true};
    for (uint32_t index = 0; index < 256; ++index) {
        const Half alpha = coverage(index % 16, index / 16);
        disc.pixels.as<Half>()[index] = {4 * alpha, alpha, 0, alpha};
    }
    write_picture(folder_ / "in.exr", disc, PictureFormat::kExr);
    report_of("upscale in.exr out.exr --validate");
    const Picture result = read_picture(folder_ / "out.exr");
    ASSERT_EQ(result.pixels.sample(), Sample::kHalf);
    for (const Pixel<Half>& pixel : result.pixels.as<Half>()) ASSERT_NEAR(pixel[0] / 4, pixel[kAlpha], 0.02);
}

TEST_F(Pictures, AFolderSurvivesABadFileAndSharesItsContexts) {
    fs::create_directories(folder_ / "album/inner.png");
    PngSample{.size = {5, 4}}.write(folder_ / "album/a.png", grey);
    JpegSample{}.write(folder_ / "album/a.jpg", grey);
    JpegSample{}.write(folder_ / "album/misnamed.PNG", grey);
    PngSample{kGrey, 16}.write(folder_ / "album/deep.png", grey);
    write_file(folder_ / "album/b.png", contents_of(folder_ / "in.png").substr(0, 50));
    write_file(folder_ / "album/notes.txt", "");
    write_file(folder_ / "album/._a.png", "");
    write_file(folder_ / "out/b.png", "an earlier result");

    const Outcome outcome = run("upscale album out --json --validate");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.errors, "vernier: album/b.png: damaged PNG: the file is cut short\n");
    const auto report = nlohmann::json::parse(outcome.output);
    EXPECT_EQ(report["contexts"], 2);
    EXPECT_EQ(report["skipped"], 3);
    EXPECT_EQ(decode(folder_ / "out/a.png").size(), (Size{10, 8}));
    EXPECT_EQ(decode(folder_ / "out/a.jpg").size(), (Size{96, 64}));
    EXPECT_EQ(contents_of(folder_ / "out/misnamed.PNG").substr(1, 3), "PNG");
    EXPECT_EQ(contents_of(folder_ / "out/b.png"), "an earlier result");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_ / "out"), {}), 5);
}

TEST_F(Pictures, NothingIsReplacedByMistake) {
    const std::string original = contents_of(folder_ / "in.png");
    fs::create_directories(folder_ / "links");
    fs::create_symlink("../in.png", folder_ / "links/other.png");
    PngSample{}.write(folder_ / "links/in.png", grey);
    for (const std::string paths : {"in.png in.png", "in.png .", "in.png new/../in.png", ". .", "links ."}) {
        expect_refusal("upscale " + paths, "would replace an input");
    }
    EXPECT_EQ(contents_of(folder_ / "in.png"), original);

    // The link makes two names one file, as a file system that ignores case does.
    PngSample{.size = {2, 2}}.write(folder_ / "IN.png", grey);
    fs::create_directories(folder_ / "out");
    fs::create_symlink("IN.png", folder_ / "out/in.png");
    expect_refusal("upscale . out", "in.png: its result would replace out/IN.png");
    fs::remove(folder_ / "out/in.png");
    EXPECT_EQ(report_of("upscale . out")["pictures"].size(), 2U);
}

TEST_F(Pictures, WhatCannotBeDoneIsExplained) {
    PngSample{kRgba}.write(folder_ / "clear.png", grey);
    fs::create_directories(folder_ / "empty");
    expect_refusal("upscale in.png out.png --upscaler fast", "vernier.fast is temporal");
    expect_refusal("upscale in.png out.png --scale 0.5", "not a number from 1 to 16");
    expect_refusal("upscale in.png out.png --size 20x6", "does not shrink it to 20x6");
    expect_refusal("upscale in.png out.png --size 20x20 --scale 2", "not both");
    expect_refusal("upscale in.png out.png --tone-mapped", "are for sequences");
    expect_refusal("upscale in.png out.gif", "must end in .png, .jpg or .exr");
    expect_refusal("upscale in.png out.exr", "OpenEXR is for linear light");
    expect_refusal("upscale clear.png out.jpg", "JPEG cannot hold");
    expect_refusal("upscale absent.png out.png", "absent.png is missing");
    expect_refusal("upscale absent out", "absent is missing; give a picture");
    expect_refusal("upscale empty out", "holds neither");
    expect_refusal("upscale . out.png", "must be one too");
    EXPECT_FALSE(fs::exists(folder_ / "out.png"));
}

}  // namespace
}  // namespace vernier::tests
