// OpenEXR files from other programs, and ones whose headers lie.
#include <sys/resource.h>

#include <cstring>

#include "exr_samples.hpp"
#include "picture/picture_file.hpp"
#include "scratch.hpp"
#include "sequence/exr.hpp"
#include "sequence/files.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using testing::HasSubstr;
using Numbers = std::vector<float>;

constexpr Size kExrSize = {7, 5};

class ExrFiles : public testing::Test {
protected:
    // Those of the channels that were read, by the top left pixel.
    template <typename ImageType>
    Numbers numbers(const std::string& choice = "") {
        const auto image = read_exr<ImageType>(file_.string() + choice, kExrSize);
        const auto pixel = image.values().first(image.values().size() / kExrSize.area());
        return {pixel.begin(), pixel.end()};
    }

    template <typename ImageType>
    std::string error(const std::string& choice = "") {
        return error_of([&] { numbers<ImageType>(choice); });
    }

    // Replaces the whole number that lies `offset` bytes after the first `mark`.
    void forge(std::string_view mark, size_t offset, int32_t value) {
        std::string bytes = contents_of(file_);
        std::memcpy(&bytes.at(bytes.find(mark) + mark.size() + offset), &value, sizeof value);
        write_file(file_, bytes);
    }

    ScratchFolder folder_;
    std::filesystem::path file_ = folder_ / "größe #1.EXR";
};

TEST_F(ExrFiles, MayHaveAnyCompressionInLinesOrTiles) {
    constexpr Size kOdd = {45, 37};
    const Imath::Box2i window({-2, 3}, {42, 39});
    for (int compression = 0; compression <= Imf::DWAB_COMPRESSION; ++compression) {
        for (const unsigned tile_side : {0, 16, 64}) {
            write_parts(file_, {{{{"Z", 3}, {"id", 0}}, "", window, window, Imf::Compression(compression), tile_side}});
            const auto depth = read_exr<DepthImage>(file_, kOdd);
            EXPECT_EQ(depth.at(0, 0), sample_value(3, -2, 3)) << compression << " " << tile_side;
            EXPECT_EQ(depth.at(44, 36), sample_value(3, 42, 39)) << compression << " " << tile_side;
        }
    }
}

TEST_F(ExrFiles, OneOfBlendersHoldsAWholeFrame) {
    ExrPart part;
    float number = 0;
    for (const std::string name :
         {"Combined.R", "Combined.G", "Combined.B", "Combined.A", "Depth.Z", "Vector.X", "Vector.Y", "Vector.Z",
          "reactive.X", "DiffCol.R", "DiffCol.G", "DiffCol.B", "Mist.Z"}) {
        part.channels["ViewLayer." + name] = ++number;
    }
    write_parts(file_, {part});
    EXPECT_EQ(numbers<ColorImage>(), (Numbers{1, 2, 3, 4}));
    EXPECT_EQ(numbers<DepthImage>(), Numbers{5});
    EXPECT_EQ(numbers<MotionImage>(), (Numbers{6, 7}));
    EXPECT_EQ(numbers<MaskImage>(), Numbers{9});
    EXPECT_EQ(numbers<ColorImage>("#ViewLayer.DiffCol"), (Numbers{10, 11, 12, 1}));

    const Picture picture = read_picture(file_);
    EXPECT_THAT(picture.pixels.as<float>()[0], testing::ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(picture.notes, testing::ElementsAre(HasSubstr("left out: ViewLayer.Depth (Z); ")));
}

TEST_F(ExrFiles, PartsAreLayersAndDoubtNamesTheChoices) {
    write_parts(file_, {{{{"depth.Z", 4}}, "depth.main"},
                        {{{"R", 1}, {"G", 2}, {"B", 3}}, "rgba.main"},
                        {{{"forward.u", 5}, {"forward.v", 6}}, "forward.main"},
                        {{{"u", 7}, {"v", 8}}, "backward"}});
    EXPECT_EQ(numbers<ColorImage>(), (Numbers{1, 2, 3, 1}));
    EXPECT_EQ(numbers<DepthImage>(), Numbers{4});
    EXPECT_THAT(
        error<MotionImage>(),
        HasSubstr("plainly the motion; it has depth (Z); rgba.main (B, G, R); forward (u, v); backward (u, v)"));
    EXPECT_EQ(numbers<MotionImage>("#backward"), (Numbers{7, 8}));
    EXPECT_EQ(numbers<MotionImage>("#backward.v,backward.u"), (Numbers{8, 7}));
    for (const char* choice : {"#depth", "#sideways", "#u", "#u,u", "#u,v,", "#R,forward.u"}) {
        EXPECT_THAT(error<MotionImage>(choice), HasSubstr("that can be the motion; it has depth (Z)")) << choice;
    }

    write_parts(file_, {{{{"near.Depth.Z", 1}, {"far.Depth.Z", 2}}}});
    EXPECT_THAT(error<DepthImage>(), HasSubstr("it has far.Depth (Z); near.Depth (Z)"));
}

TEST_F(ExrFiles, ALoneChannelMayHaveAnyNameOrBePaddedToRgba) {
    for (const ExrPart& part :
         {ExrPart{{{"Y", 2}}}, ExrPart{{{"scene.linear", 2}}}, ExrPart{{{"V", 2}, {"A", 1}}},
          ExrPart{{{"R", 2}, {"G", 0}, {"B", 0}, {"A", 1}}}, ExrPart{{{"r", 2}, {"g", 2}, {"b", 2}}}}) {
        write_parts(file_, {part});
        EXPECT_EQ(numbers<DepthImage>(), Numbers{2}) << part.channels.begin()->first;
        EXPECT_EQ(numbers<MaskImage>(), Numbers{2}) << part.channels.begin()->first;
    }
    write_parts(file_, {{{{"R", 1}, {"G", 2}, {"B", 0}}}});
    EXPECT_EQ(numbers<MotionImage>(), (Numbers{1, 2}));
    EXPECT_THAT(error<DepthImage>(), HasSubstr("holds different things in R and G"));
    EXPECT_EQ(numbers<DepthImage>("#R"), Numbers{1});
}

TEST_F(ExrFiles, ThePictureIsTheDisplayWindow) {
    for (const Imath::Box2i& data :
         {Imath::Box2i({-2, -1}, {8, 6}), Imath::Box2i({2, 1}, {9, 3}), Imath::Box2i({9, 0}, {9, 1})}) {
        write_parts(file_, {{.channels = {{"R", 1}, {"G", 2}, {"B", 3}}, .data = data}});
        ColorImage expected(kExrSize);
        for (int y = 0; y < 5; ++y) {
            for (int x = 0; x < 7; ++x) {
                for (const int channel : {0, 1, 2}) {
                    if (data.intersects(Imath::V2i(x, y)))
                        expected.at(x, y, channel) = sample_value(1.0F + channel, x, y);
                }
                expected.at(x, y, 3) = 1.0F;
            }
        }
        EXPECT_TRUE(read_exr<ColorImage>(file_, kExrSize) == expected) << data.min.x;
    }
}

long peak_mib() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

TEST_F(ExrFiles, AHeaderThatLiesIsRefusedBeforeItCostsMemory) {
    const long peak_before = peak_mib();
    using namespace std::string_view_literals;
    constexpr std::string_view kWindow = "dataWindow\0box2i\0"sv;
    constexpr size_t kRight = 12;
    constexpr size_t kBottom = 16;
    const Imath::Box2i window({0, 0}, {63, 63});
    const auto error_after = [&](const ExrPart& part, std::string_view mark, size_t offset, int32_t value) {
        write_parts(file_, {part});
        forge(mark, offset, value);
        return error_of([&] { read_exr<DepthImage>(file_, std::nullopt); });
    };
    ExrPart part = {{{"Z", 1}}, "name", window, window};
    EXPECT_THAT(error_after(part, kWindow, kRight, 16384), HasSubstr("is 16385x64, more than 16384 on a side"));
    EXPECT_THAT(error_after(part, "name\0string\0"sv, 0, INT32_MAX), HasSubstr("is not a whole"));
    for (int compression = 0; compression <= Imf::DWAB_COMPRESSION; ++compression) {
        part.compression = Imf::Compression(compression);
        EXPECT_THAT(error_after(part, kWindow, kBottom, 16383), HasSubstr("is not a whole")) << compression;
    }
    for (const auto compression : {Imf::NO_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PXR24_COMPRESSION}) {
        part.compression = compression;
        for (const int right : {64, 16383}) {
            EXPECT_THAT(error_after(part, kWindow, kRight, right), HasSubstr("is not a whole")) << compression;
        }
    }
    EXPECT_LT(peak_mib() - peak_before, 100);
}

}  // namespace
}  // namespace vernier::tests
