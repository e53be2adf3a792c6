// `vernier shaders`.
#include <cstring>
#include <set>
#include <spirv-tools/libspirv.hpp>

#include "program.hpp"
#include "sequence/files.hpp"
#include "support/weights_file.hpp"

namespace vernier::tests {
namespace {

namespace fs = std::filesystem;
using namespace tools;
using nlohmann::json;
using testing::HasSubstr;

class ShadersProgram : public ProgramTest {};

std::string disassemble(const fs::path& file) {
    const std::string bytes = contents_of(file);
    std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    const spvtools::SpirvTools spirv(SPV_ENV_VULKAN_1_1);
    std::string text;
    EXPECT_TRUE(spirv.Validate(words) && spirv.Disassemble(words, &text)) << file;
    return text;
}

TEST_F(ShadersProgram, ExportsValidShadersWithTheirConstantsFixed) {
    for (const auto& [stage, model] : {std::pair{"fragment", "Fragment"}, {"compute", "GLCompute"}}) {
        const json report = report_of(std::string("shaders out --target spirv --display 640x320 --stage ") + stage);
        EXPECT_EQ(json::parse(contents_of(folder_ / "out/passes.json")), report);
        EXPECT_EQ(report["display_size"], json({640, 320}));
        ASSERT_FALSE(report["passes"].empty());
        for (const json& pass : report["passes"]) {
            const std::string text = disassemble(folder_ / "out" / pass["shader"].get<std::string>());
            EXPECT_THAT(text, HasSubstr(std::string("OpEntryPoint ") + model));
            EXPECT_THAT(text, testing::Not(HasSubstr("SpecId")));
        }
    }
}

TEST_F(ShadersProgram, ExportsEachLanguageAndLeavesNoStaleShader) {
    write_file(folder_ / "out/mine.frag.glsl", "a user's own");
    for (const auto& [options, part] : {std::pair{"--target essl --auto-exposure", "#version 300 es"},
                                        {"--target essl --glsl-version 430 --stage compute", "#version 430 core"},
                                        {"--target hlsl --precision fp16", "min16float"},
                                        {"--target msl --precision fp16 --passes 1", " half "}}) {
        std::set<fs::path> expected = {"mine.frag.glsl", "passes.json"};
        const json report = report_of(std::string("shaders out --upscaler fast ") + options);
        for (const json& pass : report["passes"]) {
            EXPECT_THAT(contents_of(folder_ / "out" / pass["shader"].get<std::string>()), HasSubstr(part));
            expected.insert({pass["shader"].get<std::string>(), pass.value("vertex_shader", "passes.json")});
        }
        std::set<fs::path> found;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "out")) {
            found.insert(entry.path().filename());
        }
        EXPECT_EQ(found, expected) << options;
        const size_t output = report["passes"].back()["targets"].back()["image"];
        EXPECT_EQ(report["images"][output]["name"], "output");
    }
}

TEST_F(ShadersProgram, ExportsNothingOverAnotherFileOrForOptionsThatClash) {
    write_file(folder_ / "theirs/passes.json", R"({"passes": []})");
    expect_refusal("shaders theirs", "was not written by `vernier shaders`");
    EXPECT_EQ(contents_of(folder_ / "theirs/passes.json"), R"({"passes": []})");

    write_file(folder_ / "kept", "outside the folder");
    write_file(folder_ / "out/passes.json", R"({"pass_list_version": 1, "passes": [{"shader": "../kept"}]})");
    report_of("shaders out");
    EXPECT_TRUE(fs::exists(folder_ / "kept"));

    expect_refusal("shaders new --target hlsl --glsl-version 310", "needs --target essl");
    expect_refusal("shaders new --target msl --precision fp16 --mediump", "real halves");
    expect_refusal("shaders new --target essl --glsl-version 300 --stage compute", "needs 310");
    EXPECT_FALSE(fs::exists(folder_ / "new"));
}

TEST_F(ShadersProgram, ExportsOtherShadersForOtherOptions) {
    const auto exported = [&](const std::string& options) {
        const json passes = report_of("shaders out --upscaler fast " + options)["passes"];
        EXPECT_EQ(passes.back()["invocations"], 3840 * 2160) << options;
        std::string text;
        for (const json& pass : passes) text += disassemble(folder_ / "out" / pass["shader"].get<std::string>());
        return text;
    };
    std::set<std::string> distinct;
    for (const char* options : {"", "--tone-mapped", "--camera-motion", "--camera-motion --still", "--precision fp16",
                                "--precision fp16 --mediump", "--fetch plain", "--passes 1", "--output-pass offscreen",
                                "--sharpness 0.5", "--alpha upscaled", "--auto-exposure"}) {
        EXPECT_TRUE(distinct.insert(exported(options)).second) << options;
    }
    EXPECT_THAT(exported("--fetch plain"), testing::Not(HasSubstr("OpImageGather")));
    EXPECT_TRUE(exported("--camera-motion --still --no-still") == exported("--camera-motion"));
}

TEST_F(ShadersProgram, ExportsANetworkWithItsBuffersAndWeights) {
    write_file(folder_ / "own.vnrw", altered_weights());
    const json report = report_of("shaders out --upscaler neural --target hlsl");
    EXPECT_EQ(report["form"]["inference"], "fp16");
    const std::string shipped = contents_of(folder_ / "out/weights.bin");
    const json& buffers = report["passes"].back().at("buffers");
    EXPECT_TRUE(std::ranges::any_of(buffers, [&](const json& buffer) {
        const json& image = report["images"][buffer["image"].get<size_t>()];
        return image.value("contents", "") == "weights.bin" && image["buffer_bytes"] == shipped.size();
    }));
    report_of("shaders out --weights own.vnrw --target hlsl");
    EXPECT_FALSE(contents_of(folder_ / "out/weights.bin") == shipped);
    report_of("shaders out --upscaler bilinear");
    EXPECT_FALSE(fs::exists(folder_ / "out/weights.bin"));
}

}  // namespace
}  // namespace vernier::tests
