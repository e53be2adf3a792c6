#include <atomic>
#include <numeric>

#include "scratch.hpp"
#include "sequence/exr.hpp"
#include "sequence/files.hpp"
#include "sequence/sequence_writer.hpp"

namespace vernier::tests {
namespace {

namespace fs = std::filesystem;
using namespace tools;
using testing::AllOf;
using testing::HasSubstr;

constexpr Size kSize = {5, 3};

template <typename ImageType>
ImageType counting_image(Size size, float first) {
    ImageType image(size);
    std::iota(image.values().begin(), image.values().end(), first);
    return image;
}

ColorImage opaque_image(Size size, float first) {
    auto image = counting_image<ColorImage>(size, first);
    for (size_t pixel = 0; pixel < size.area(); ++pixel) image.values()[4 * pixel + 3] = 1.0F;
    return image;
}

FrameImages all_images(float first) {
    return {opaque_image(kSize, first), counting_image<DepthImage>(kSize, first + 1e-5F),
            counting_image<MotionImage>(kSize, -first), counting_image<MaskImage>(kSize, first)};
}

class SequenceFiles : public testing::Test {
protected:
    // Frame 0 has every image, and frame 1 only those that it must.
    SequenceFiles() {
        SequenceWriter writer(folder_.path(), {10, 6}, {});
        writer.add_frame({.render_size = kSize}, all_images(3), opaque_image({10, 6}, 7));
        writer.add_frame({.render_size = kSize}, {all_images(5).color, all_images(5).depth});
        writer.finish();
        sequence_ = read_sequence(folder_.path());
    }
    std::string error_reading_frame(size_t frame) {
        return error_of([&] { read_frame_images(sequence_, frame); });
    }

    ScratchFolder folder_;
    Sequence sequence_;
};

TEST_F(SequenceFiles, ComeBackAsWritten) {
    const FrameImages first = read_frame_images(sequence_, 0);
    EXPECT_TRUE(first.color == all_images(3).color);
    EXPECT_TRUE(first.depth == all_images(3).depth);
    EXPECT_TRUE(first.motion == all_images(3).motion);
    EXPECT_TRUE(first.reactive == all_images(3).reactive);
    EXPECT_TRUE(read_reference(sequence_, 0) == opaque_image({10, 6}, 7));

    const FrameImages second = read_frame_images(sequence_, 1);
    EXPECT_TRUE(second.color == all_images(5).color);
    EXPECT_TRUE(second.motion.empty() && second.reactive.empty() && read_reference(sequence_, 1).empty());
}

TEST_F(SequenceFiles, ErrorsNameFrameFileAndCause) {
    const fs::path depth = folder_ / "depth/0001.exr";
    const auto names = [&](const char* cause) {
        return AllOf(HasSubstr("frame 1: " + depth.string()), HasSubstr(cause));
    };
    fs::resize_file(depth, fs::file_size(depth) - 4);
    EXPECT_THAT(error_reading_frame(1), names("is not a whole OpenEXR image"));
    write_file(depth, "text");
    EXPECT_THAT(error_reading_frame(1), names("is not a whole OpenEXR image"));
    write_exr(depth, DepthImage({3, 5}));
    EXPECT_THAT(error_reading_frame(1), names("is 3x5, not 5x3"));
    write_exr(depth, all_images(1).color);
    EXPECT_THAT(error_reading_frame(1), names("holds different things in R and G"));
    fs::remove(depth);
    EXPECT_THAT(error_reading_frame(1), names("is missing"));
}

TEST_F(SequenceFiles, AreNeverAResultsTarget) {
    fs::create_directory_symlink(folder_ / "reference", folder_ / "link");
    for (const char* output : {"color", "depth/", "new/../motion", "link"}) {
        EXPECT_THAT(error_of([&] { require_separate_output(sequence_, folder_ / output); }), HasSubstr("would replace"))
            << output;
    }
    EXPECT_NO_THROW(require_separate_output(sequence_, folder_ / "result"));
    EXPECT_NO_THROW(require_separate_output(sequence_, folder_.path()));

    for (const char* input : {"result/0001.exr#Depth", "result/0001.exr.partial"}) {
        sequence_.frames[0].files.depth = input;
        EXPECT_THAT(error_of([&] { require_separate_output(sequence_, folder_ / "result"); }),
                    HasSubstr("would replace"));
    }
}

TEST_F(SequenceFiles, HaveNoManifestWhileBeingReplaced) {
    const SequenceWriter writer(folder_.path(), kSize, {});
    EXPECT_FALSE(fs::exists(folder_ / kManifestName));
}

TEST(WriteFile, KeepsTheOldFileAndLeavesNothingWhenItFails) {
    const ScratchFolder folder;
    write_file(folder / "file", "old");
    const auto fail_halfway = [](std::ofstream& stream) {
        stream << "half" << std::flush;
        throw std::runtime_error("interrupted");
    };
    EXPECT_THAT(error_of([&] { write_file(folder / "file", fail_halfway); }),
                AllOf(HasSubstr("cannot write"), HasSubstr("interrupted")));
    EXPECT_EQ(contents_of(folder / "file"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(WriteFile, NeverWritesThroughALink) {
    const ScratchFolder folder;
    write_file(folder / "input", "kept");
    for (const char* link : {"output", "output.partial"}) {
        for (const bool hard : {false, true}) {
            fs::remove(folder / link);
            hard ? fs::create_hard_link(folder / "input", folder / link) : fs::create_symlink("input", folder / link);
            write_file(folder / "output", "new");
            EXPECT_EQ(contents_of(folder / "input"), "kept") << link << hard;
            EXPECT_EQ(contents_of(folder / "output"), "new") << link << hard;
        }
    }
}

TEST(ProduceAhead, KeepsOrderAndStaysAFewItemsAhead) {
    std::atomic<size_t> produced = 0;
    size_t consumed = 0;
    const auto square = [&](size_t index) {
        ++produced;
        return index * index;
    };
    produce_ahead(100, square, [&](size_t index, size_t value) {
        EXPECT_EQ(index, consumed++);
        EXPECT_EQ(value, index * index);
        EXPECT_LE(produced, consumed + 16);
    });
    EXPECT_EQ(consumed, 100);
}

TEST(ProduceAhead, ReportsTheFirstFailure) {
    const auto fail_from_five = [](size_t index) {
        return index < 5 ? index : throw std::runtime_error(std::to_string(index));
    };
    EXPECT_EQ(error_of([&] { produce_ahead(100, fail_from_five, [](size_t, size_t) {}); }), "5");
}

}  // namespace
}  // namespace vernier::tests
