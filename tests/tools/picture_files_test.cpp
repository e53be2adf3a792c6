// Reading and writing picture files, and the sizes that they are brought to.
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfInputFile.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStandardAttributes.h>
#include <lcms2.h>

#include <cmath>

#include "picture/enlarge.hpp"
#include "picture/picture_file.hpp"
#include "picture_samples.hpp"
#include "scratch.hpp"
#include "sequence/files.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Painter noise(int bits) {
    return [bits](uint32_t x, uint32_t y, int channel) {
        return (x * 7919U + y * 104729U + static_cast<unsigned>(channel) * 1299709U) % (1U << bits);
    };
}

Painter flat(std::array<unsigned, 4> color) {
    return [color](uint32_t /*x*/, uint32_t /*y*/, int channel) { return color.at(channel); };
}

auto is_near(int red, int green, int blue) {
    const auto near = [](int value) { return testing::AllOf(testing::Ge(value - 2), testing::Le(value + 2)); };
    return ElementsAre(near(red), near(green), near(blue), 255);
}

// A press whose paper is white, and on which any ink at all prints middle grey.
std::vector<uint8_t> grey_press_profile() {
    constexpr uint16_t kNeutral = 0x8080;
    constexpr uint16_t kHalfLight = 0x8000;
    std::vector<uint16_t> lab(16 * 3, kNeutral);
    for (size_t corner = 0; corner < 16; ++corner) lab[3 * corner] = corner == 0 ? UINT16_MAX : kHalfLight;
    cmsPipeline* table = cmsPipelineAlloc(nullptr, 4, 3);
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(nullptr, 4, nullptr));
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocCLut16bit(nullptr, 2, 4, 3, lab.data()));
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(nullptr, 3, nullptr));
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
    cmsSetProfileVersion(profile, 4.3);
    cmsSetDeviceClass(profile, cmsSigOutputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    cmsWriteTag(profile, cmsSigAToB0Tag, table);
    cmsUInt32Number size = 4096;
    std::vector<uint8_t> bytes(size);
    cmsSaveProfileToMem(profile, bytes.data(), &size);
    cmsCloseProfile(profile);
    cmsPipelineFree(table);
    bytes.resize(size);
    return bytes;
}

class PictureFiles : public testing::Test {
protected:
    std::filesystem::path copy(const char* name) {
        write_picture(folder_ / name, read_picture(in_), format_named_by(name).value());
        return folder_ / name;
    }

    std::string error_reading(const std::string& contents) {
        write_file(folder_ / "bad", contents);
        return error_of([&] { read_picture(folder_ / "bad"); });
    }

    void write_exr_sample(const Imf::Header& header, Imf::RgbaChannels channels, Imf::Rgba color) {
        const Imath::Box2i& window = header.dataWindow();
        std::vector<Imf::Rgba> row(window.size().x + 1, color);
        Imf::RgbaOutputFile output(in_.c_str(), header, channels);
        output.setFrameBuffer(row.data() - window.min.x, 1, 0);
        output.writePixels(window.size().y + 1);
    }

    ScratchFolder folder_;
    std::filesystem::path in_ = folder_ / "in";
};

TEST_F(PictureFiles, EveryKindOfPngKeepsItsPixelsAndItsDepth) {
    struct Kind {
        PngSample sample;
        PngType type;  // of the copy
        int bits;
    };
    std::vector<Kind> kinds = {{{kPalette, 4, false, {{"tRNS", "\0\x80"s}}}, kRgba, 8},
                               {{kGrey, 2, false, {{"tRNS", "\0\x01"s}}}, kGreyAlpha, 8},
                               {{kRgb, 16, false, {{"tRNS", "\0\0\xD4\xFD\xA9\xFA"s}}}, kRgba, 16}};
    for (const int bits : {1, 2, 4, 8, 16}) {
        kinds.push_back({{kGrey, bits}, kGrey, bits});
        if (bits <= 8) kinds.push_back({{kPalette, bits}, kRgb, 8});
        for (const PngType type : {kGreyAlpha, kRgb, kRgba}) {
            if (bits >= 8) kinds.push_back({{type, bits}, type, bits});
        }
    }
    for (Kind& kind : kinds) {
        for (const bool interlaced : {false, true}) {
            SCOPED_TRACE(testing::Message() << kind.sample.type << " " << kind.sample.bits << " " << interlaced);
            kind.sample.interlaced = interlaced;
            kind.sample.write(in_, noise(kind.sample.bits));
            EXPECT_TRUE(decode(copy("out.png")) == decode(in_));
            constexpr size_t kDepthAndType = 24;
            EXPECT_THAT(contents_of(folder_ / "out.png").substr(kDepthAndType, 2), ElementsAre(kind.bits, kind.type));
        }
    }
}

TEST_F(PictureFiles, PngKeepsItsColorChunks) {
    const PngSample sample = {
        .chunks = {{"gAMA", "\0\x01\x86\xA0"s}, {"cICP", "\x09\x10\0\x01"s}, {"pHYs", "\0\0\0\x02\0\0\0\x01\0"s}}};
    sample.write(in_, noise(8));
    for (const auto& [name, data] : sample.chunks) EXPECT_THAT(contents_of(copy("out.png")), HasSubstr(name + data));
    EXPECT_THAT(error_of([&] { require_storable(read_picture(in_), PictureFormat::kJpeg); }), HasSubstr("cICP"));
}

TEST_F(PictureFiles, GammaBecomesAProfileThatBothFormatsCarry) {
    PngSample{.bits = 16, .chunks = {{"gAMA", "\0\x01\x86\xA0"s}}}.write(in_, flat({0x4040, 0x4040, 0x4040}));
    const Picture jpeg = read_picture(copy("out.jpg"));
    const std::vector<uint8_t>& icc = jpeg.color.icc_profile;
    cmsHPROFILE linear = cmsOpenProfileFromMem(icc.data(), icc.size());
    ASSERT_NE(linear, nullptr);
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = cmsCreateTransform(linear, TYPE_RGB_8, srgb, TYPE_RGB_8, INTENT_PERCEPTUAL, 0);
    Pixel<uint8_t> shown = {0, 0, 0, 255};
    cmsDoTransform(transform, jpeg.pixels.row(0), shown.data(), 1);
    EXPECT_THAT(shown, is_near(137, 137, 137));  // a quarter of white's light
    cmsDeleteTransform(transform);
    cmsCloseProfile(srgb);
    cmsCloseProfile(linear);

    in_ = folder_ / "out.jpg";
    EXPECT_EQ(read_picture(copy("out.png")).color.icc_profile, icc);
    JpegSample{.channels = 4, .profile = icc}.write(in_, flat({}));
    EXPECT_THAT(error_reading(contents_of(in_)), HasSubstr("not for CMYK"));
}

TEST_F(PictureFiles, JpegMayBeProgressiveGreyOrCmyk) {
    JpegSample{.progressive = true}.write(in_, flat({200, 100, 50}));
    EXPECT_THAT(read_picture(copy("out.jpg")).pixels.as<uint8_t>()[0], is_near(200, 100, 50));
    JpegSample{.channels = 4}.write(in_, flat({255, 128, 0, 200}));
    EXPECT_THAT(read_picture(copy("out.jpg")).pixels.as<uint8_t>()[0], is_near(200, 100, 0));
    JpegSample{.channels = 1}.write(in_, flat({90}));
    const Picture grey = read_picture(copy("out.jpg"));
    EXPECT_TRUE(grey.grey);
    EXPECT_THAT(grey.pixels.as<uint8_t>()[0], is_near(90, 90, 90));
}

TEST_F(PictureFiles, ACmykProfileIsApplied) {
    JpegSample{.channels = 4, .profile = grey_press_profile()}.write(
        in_, [](uint32_t x, uint32_t /*y*/, int channel) { return x >= 16 && channel == 0 ? 0 : 255; });
    const Picture picture = read_picture(in_);
    EXPECT_THAT(picture.pixels.as<uint8_t>().front(), is_near(255, 255, 255));
    EXPECT_THAT(picture.pixels.as<uint8_t>().back(), is_near(119, 119, 119));
    EXPECT_THAT(picture.color.icc_profile, testing::IsEmpty());
}

TEST_F(PictureFiles, AFewStrayBytesInAJpegAreNotedAndManyRefused) {
    JpegSample{}.write(in_, noise(8));
    std::string padded = contents_of(in_);
    write_file(in_, padded.insert(padded.size() - 2, 16, '\0'));
    EXPECT_THAT(read_picture(in_).notes, ElementsAre(HasSubstr("stray bytes")));
    EXPECT_THAT(error_reading(padded.insert(padded.size() - 2, 100, '\0')), HasSubstr("extraneous bytes"));
}

TEST_F(PictureFiles, ExifOrientationIsApplied) {
    // Where the first two of 3x2 stored pixels are shown, as indices by rows.
    constexpr std::array<std::pair<size_t, size_t>, 8> kShownAt = {
        {{0, 1}, {2, 1}, {5, 4}, {3, 4}, {0, 2}, {1, 3}, {5, 3}, {4, 2}}};
    for (int tag = 1; tag <= 8; ++tag) {
        PngSample{.type = kGrey, .chunks = {{"eXIf", exif_with_orientation(tag)}}, .size = {3, 2}}.write(
            in_, [](uint32_t x, uint32_t y, int /*channel*/) { return 1 + x + 3 * y; });
        const Picture picture = read_picture(in_);
        EXPECT_EQ(picture.pixels.size().width, tag < 5 ? 3U : 2U);
        EXPECT_EQ(picture.pixels.as<uint8_t>()[kShownAt.at(tag - 1).first][0], 1) << tag;
        EXPECT_EQ(picture.pixels.as<uint8_t>()[kShownAt.at(tag - 1).second][0], 2) << tag;
    }
    JpegSample{.orientation = 6}.write(in_,
                                       [](uint32_t x, uint32_t /*y*/, int /*channel*/) { return x < 16 ? 255 : 0; });
    const Picture turned = read_picture(in_);
    EXPECT_EQ(turned.placement.canvas, (Size{32, 48}));
    EXPECT_THAT(turned.pixels.as<uint8_t>()[31], is_near(255, 255, 255));
}

TEST_F(PictureFiles, ExrKeepsItsWindowsInProportionAndItsAttributes) {
    Imf::Header header(Imath::Box2i({0, 0}, {19, 9}), Imath::Box2i({-2, 3}, {7, 6}));
    header.compression() = Imf::DWAA_COMPRESSION;
    Imf::addChromaticities(header, Imf::Chromaticities({0.7F, 0.3F}));
    write_exr_sample(header, Imf::WRITE_RGBA, {8, 2, 0.5F, 0.25F});
    Picture picture = read_picture(in_);
    picture.placement = Enlargement{.scale = 2}.apply(picture.placement, Sample::kHalf);
    picture.pixels = Pixels(picture.placement.size, Sample::kFloat);
    std::ranges::fill(picture.pixels.as<float>(), Pixel<float>{1.00001F, -1, NAN, 0.25F});
    write_picture(in_, picture, PictureFormat::kExr);

    const Imf::Header written = Imf::InputFile(in_.c_str()).header();
    EXPECT_EQ(written.displayWindow(), Imath::Box2i({0, 0}, {39, 19}));
    EXPECT_EQ(written.dataWindow(), Imath::Box2i({-4, 6}, {15, 13}));
    EXPECT_EQ(written.compression(), Imf::ZIP_COMPRESSION);
    EXPECT_EQ(Imf::chromaticities(written).red.x, 0.7F);
    const Picture again = read_picture(in_);
    ASSERT_EQ(again.pixels.sample(), Sample::kFloat);
    EXPECT_THAT(again.pixels.as<float>().back(), ElementsAre(1.00001F, 0, 0, 0.25F));
    EXPECT_THAT(again.notes, ElementsAre("pixels clamped to 0 to 65504: 160"));
}

TEST_F(PictureFiles, ExrMayBeGreyOrHaveChromaAtHalfSize) {
    write_exr_sample({8, 8}, Imf::WRITE_Y, {2, 2, 2});
    const Picture grey = read_picture(copy("out.exr"));
    EXPECT_TRUE(grey.grey);
    EXPECT_THAT(grey.pixels.as<Half>()[9], ElementsAre(2, 2, 2, 1));
    write_exr_sample({8, 8}, Imf::WRITE_YC, {4, 2, 1});
    EXPECT_NEAR(read_picture(copy("out.exr")).pixels.as<Half>()[9][0], 4, 0.1);
    write_exr_sample({8, 8}, Imf::WRITE_A, {});
    EXPECT_THAT(error_reading(contents_of(in_)), HasSubstr("with R, G and B or with Y; it has A"));
}

TEST_F(PictureFiles, DamageIsNamed) {
    EXPECT_EQ(error_reading(""), "the file is empty");
    EXPECT_THAT(error_reading("GIF89a"), HasSubstr("not a PNG, JPEG or OpenEXR"));
    const auto expect_every_cut_refused = [&](const char* message) {
        const std::string whole = contents_of(in_);
        for (size_t length = whole.size() - 1; length > 4; length = length * 3 / 4) {
            EXPECT_THAT(error_reading(whole.substr(0, length)), HasSubstr(message)) << length;
        }
    };
    JpegSample{.progressive = true}.write(in_, noise(8));
    expect_every_cut_refused("JPEG: the file is cut short");
    write_exr_sample({8, 40}, Imf::WRITE_RGB, {1, 2, 3});
    expect_every_cut_refused("OpenEXR");
    PngSample{.chunks = {{"gAMA", "\0\x01\x86\xA0"s}}}.write(in_, noise(8));
    expect_every_cut_refused("PNG: the file is cut short");
    for (const std::string chunk : {"gAMA", "IDAT"}) {
        std::string flipped = contents_of(in_);
        flipped[flipped.find(chunk) + 7] ^= 1;
        EXPECT_THAT(error_reading(flipped), HasSubstr("damaged PNG: ")) << chunk;
    }
}

TEST_F(PictureFiles, OversizedOnesAreRefusedByTheirHeader) {
    PngSample{.size = {16385, 1}}.write(in_, flat({}));
    EXPECT_EQ(error_reading(contents_of(in_).substr(0, 45)), "it is 16385x1, more than 16384 on a side");
    JpegSample{.size = {1, 20000}}.write(in_, flat({}));
    EXPECT_EQ(error_reading(contents_of(in_).substr(0, 700)), "it is 1x20000, more than 16384 on a side");
    const auto refusal = [](Size size, Sample sample) {
        return error_of(
            [&] { static_cast<void>(Enlargement{.scale = 2}.apply({.canvas = size, .size = size}, sample)); });
    };
    EXPECT_EQ(refusal({8192, 8192}, Sample::kByte), "no error");
    EXPECT_EQ(refusal({6000, 4000}, Sample::kFloat), "no error");
    EXPECT_THAT(refusal({8193, 1}, Sample::kByte), HasSubstr("16386x2, more than 16384"));
    EXPECT_THAT(refusal({8192, 8192}, Sample::kWord), HasSubstr("more than 201 megapixels"));
}

TEST(Enlargement, TakesTheFewestStepsOfRatio1To3) {
    EXPECT_THAT(steps_between({10, 10}, {30, 10}), ElementsAre(Size{30, 10}));
    EXPECT_THAT(steps_between({10, 10}, {40, 40}), ElementsAre(Size{20, 20}, Size{40, 40}));
    for (uint32_t first = 1; first < 20; ++first) {
        for (uint32_t last = first; last < 600; ++last) {
            Size size = {first, first};
            for (const Size next : steps_between(size, {last, first + 1})) {
                ASSERT_TRUE(next.width >= size.width && next.width <= 3 * size.width && next.height >= size.height)
                    << first << " to " << last;
                size = next;
            }
            ASSERT_EQ(size, (Size{last, first + 1}));
        }
    }
}

}  // namespace
}  // namespace vernier::tests
