#include "scratch.hpp"
#include "sequence/files.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using testing::HasSubstr;

constexpr const char* kClean = R"({
  "format": "vernier-sequence",
  "version": 1,
  "display_size": [8, 6],
  "depth": {"reversed": true, "near": 0.5, "far": null},
  "frames": [{
    "render_size": [4, 3], "jitter": [0.25, -0.125], "reset": true, "exposure": 2, "delta_ms": 10,
    "view": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1],
    "projection": [3, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, -1, 0, 0, 0.5, 0],
    "color": "color/0000.exr", "depth": "depth/0000.exr", "motion": "motion/0000.exr"
  }]
})";

class Manifest : public testing::Test {
protected:
    Sequence read(const std::string& text) {
        write_file(folder_ / kManifestName, text);
        return read_sequence(folder_.path());
    }
    std::string error_reading(const std::string& text) {
        return error_of([&] { read(text); });
    }

    ScratchFolder folder_;
};

TEST_F(Manifest, GivesEveryField) {
    const Sequence sequence = read(kClean);
    EXPECT_EQ(sequence.display_size, (Size{8, 6}));
    EXPECT_EQ(sequence.depth, (DepthConvention{true, 0.5F, std::nullopt}));
    const Frame expected = {{.render_size = {4, 3},
                             .jitter = {0.25F, -0.125F},
                             .reset = true,
                             .exposure = 2,
                             .delta_ms = 10,
                             .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1},
                             .projection = {3, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, -1, 0, 0, 0.5F, 0}},
                            {.color = "color/0000.exr", .depth = "depth/0000.exr", .motion = "motion/0000.exr"}};
    EXPECT_EQ(sequence.frames, std::vector{expected});
}

TEST_F(Manifest, IsFoundByItsOwnPathToo) {
    read(kClean);
    EXPECT_EQ(read_sequence(folder_ / kManifestName).folder, folder_.path());
}

TEST_F(Manifest, SurvivesWritingExactly) {
    Sequence sequence = read(kClean);
    sequence.depth = {.reversed = false, .near_plane = 0.1F, .far_plane = 1000.0F / 3};
    sequence.frames[0].parameters.jitter = {1.0F / 3, -1e-7F};
    sequence.frames[0].files.between = u8"zwischen/größe 0.exr";
    write_manifest(sequence);
    const Sequence again = read_sequence(folder_.path());
    EXPECT_EQ(again.depth, sequence.depth);
    EXPECT_EQ(again.frames, sequence.frames);
}

TEST_F(Manifest, KeepsAMissingExposureMissing) {
    write_manifest(read(replaced(kClean, R"("exposure": 2,)", "")));
    const FrameParameters parameters = read_sequence(folder_.path()).frames[0].parameters;
    EXPECT_FALSE(parameters.has_exposure);
    EXPECT_EQ(parameters.exposure, 1);
}

TEST_F(Manifest, ReadsTheSameAsPeopleSaveIt) {
    const Sequence clean = read(kClean);
    for (const std::string& text : {
             "\xEF\xBB\xBF" + std::string(kClean),
             replaced(kClean, "\n", "\r\n"),
             replaced(kClean, "[4, 3]", "[4.0, 3e0]"),
             replaced(kClean, R"("version": 1)", R"("version": 1.0)"),
             replaced(kClean, "/0000", R"(\\0000)"),
             replaced(kClean, R"("reset")", R"("reactive": null, "note": {"by": []}, "reset")"),
             replaced(kClean, R"("reset")", "// a cut\n\"reset\""),
             replaced(kClean, R"(, "far": null)", ""),
             replaced(replaced(kClean, R"("version": 1,)", ""), "}]", R"(}], "version": 1)"),
             replaced(kClean, R"("near")", R"("frames": [[1], {}], "near")"),
         }) {
        const Sequence sequence = read(text);
        EXPECT_EQ(sequence.frames, clean.frames) << text;
        EXPECT_EQ(sequence.depth, clean.depth) << text;
    }
}

TEST_F(Manifest, NamesTheFieldAtFault) {
    struct Case {
        const char* from;
        const char* to;
        const char* message;
    };
    for (const auto& [from, to, message] : {
             Case{"vernier-sequence", "gltf", R"(format must be "vernier-sequence")"},
             Case{R"("version": 1)", R"("version": 3)", "version must be 1 or 2"},
             Case{"[8, 6]", "[8, 16385]", "display_size must be two whole numbers from 1 to 16384"},
             Case{"[4, 3]", "[4.5, 3]", "frames[0].render_size must be two whole"},
             Case{"[4, 3]", "[-4, 3]", "frames[0].render_size must be two whole"},
             Case{"[0.25, -0.125]", "[0.25]", "frames[0].jitter must be a list of 2 numbers"},
             Case{"-0.125", R"("-0.125")", "frames[0].jitter[1] must be a number"},
             Case{R"("exposure": 2)", R"("exposure": 0)", "frames[0].exposure must be above 0"},
             Case{R"("exposure": 2)", R"("exposure": 1e39)", "overflow"},
             Case{R"("reset": true)", R"("reset": "yes")", "frames[0].reset must be true or false"},
             Case{R"("color":)", R"("colour":)", "frames[0].color is missing"},
             Case{"color/0000.exr", "", "frames[0].color must be the path of a file"},
             Case{"color/0000.exr", R"(color\frame.exr)", R"(with / or \\ after each folder)"},
             Case{R"("reset": true)", R"("reset": true, "reset": false)", R"(frames[0] has the key "reset" twice)"},
             Case{R"("frames": [)", R"("frames": {"0": 1}, "other": [)", "frames must be a list of 1 to"},
             Case{R"("far": null)", R"("far": 0.25)", "depth.far must be beyond depth.near"},
             Case{R"("frames": [)", R"("frames": [], "other": [)", "frames must be a list of 1 to"},
             Case{R"("frames": [)", R"("frames": [3, )", "frames[0] must be an object"},
             Case{R"("version": 1,)", R"("version": 1,,)", "line 3"},
         }) {
        EXPECT_THAT(error_reading(replaced(kClean, from, to)),
                    testing::AllOf(HasSubstr(kManifestName), HasSubstr(message)));
    }
}

TEST_F(Manifest, RefusesWhatIsNoManifest) {
    EXPECT_THAT(error_of([&] { read_sequence(folder_.path()); }), HasSubstr("sequence.json is missing"));
    EXPECT_THAT(error_reading(""), HasSubstr("not valid JSON"));
    EXPECT_THAT(error_reading("[]"), HasSubstr("the file must be an object"));
    EXPECT_THAT(error_reading(std::string(100'000, '[')), HasSubstr("nesting is deeper"));
    std::string many = "[0";
    for (int count = 0; count < 100'000; ++count) many += ",0";
    EXPECT_THAT(error_reading(R"({"frames": )" + many + "]"), HasSubstr("frames must be a list of 1 to 100000"));
    EXPECT_THAT(error_reading(R"({"frames": [)" + many), HasSubstr("frames[0] holds more than 20000 values"));
    EXPECT_THAT(error_reading(R"({"notes": )" + many), HasSubstr("the file holds more than 20000 values"));
    EXPECT_LT(error_reading('"' + many).size(), 500);
    EXPECT_THAT(error_reading(std::string(2U << 20U, ' ')), HasSubstr("longer than 1 MiB"));
    std::filesystem::resize_file(folder_ / kManifestName, 65U << 20U);
    EXPECT_THAT(error_of([&] { read_sequence(folder_.path()); }), HasSubstr("larger than 64 MiB"));
}

}  // namespace
}  // namespace vernier::tests
