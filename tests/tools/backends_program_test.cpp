// The program on OpenGL ES and desktop OpenGL.
#include "picture_samples.hpp"
#include "program.hpp"

namespace vernier::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Backends : public ProgramTest {};

unsigned checks(uint32_t x, uint32_t y, int channel) { return 40 + (x / 2 + y / 3 + channel) % 2 * 150; }

TEST_F(Backends, RefuseWhatAnotherOneOffers) {
    expect_refusal("list --backend metal", "--backend");
    expect_refusal("list --es30", "--es30 needs --backend gles");
    expect_refusal("bench --backend gl --no-float-targets", "--no-float-targets needs --backend gles");
    expect_refusal("bench --backend gles --queue compute", "needs --backend vulkan");
    expect_refusal("bench --default-framebuffer", "needs --backend gles or gl");
    expect_refusal("bench --backend gles --default-framebuffer --stage compute", "cannot write the default");
    expect_refusal("bench --backend gles --es30 --upscaler fast --stage compute", "vernier.fast: ");
    expect_refusal("bench --backend gles", "matches none of", "VERNIER_DEVICE=abacus");
}

TEST_F(Backends, EachRunsWithoutTheOthersDriver) {
    const std::string no_egl = "__EGL_VENDOR_LIBRARY_FILENAMES=none.json";
    EXPECT_THAT(run("list", no_egl).output, HasSubstr(", Vulkan 1."));
    expect_refusal("bench --backend gles", "EGL has no driver", no_egl);
    EXPECT_THAT(run("list --backend gl", "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json").output,
                HasSubstr(", OpenGL "));
}

TEST_F(Backends, ListSaysWhatACheapPhoneRunsAndWhyNotMore) {
    const json report = report_of("list --backend gles --es30 --no-float-targets");
    EXPECT_THAT(report["api"].get<std::string>(), testing::StartsWith("OpenGL ES 3."));
    for (const json& upscaler : report["upscalers"]) {
        const json stages = upscaler["id"] == "vernier.neural" ? json::array() : json({"fragment"});
        EXPECT_EQ(upscaler["stages"], stages) << upscaler["id"];
        EXPECT_THAT(upscaler["unsupported"].back().get<std::string>(), testing::StartsWith("compute: "));
    }
}

// Several pictures, so that the context passes from thread to thread.
TEST_F(Backends, UpscaleAFolderOfPicturesAsVulkanDoes) {
    std::filesystem::create_directory(folder_ / "in");
    const std::array names = {"a.png", "b.png", "c.png", "deep.png"};
    for (const std::string name : names) {
        PngSample{kRgb, name == "deep.png" ? 16 : 8}.write(folder_ / "in" / name, checks);
    }
    report_of("upscale in vulkan");
    for (const std::string options : {"--backend gles --stage fragment", "--backend gl --stage compute"}) {
        report_of("upscale in out --validate " + options);
        for (const std::string name : names) {
            const auto expected = decode(folder_ / "vulkan" / name);
            const auto near = [](int a, int b) { return std::abs(a - b) <= 2 * 257; };
            EXPECT_TRUE(std::ranges::equal(decode(folder_ / "out" / name).values(), expected.values(), near))
                << options << ": " << name;
        }
    }
}

TEST_F(Backends, BenchTimesEachPassAndTheCopyToTheScreen) {
    const auto results_with = [&](const std::string& options) {
        return report_of("bench --upscaler fast --display 100x50 --seconds 0 --validate " + options)["results"];
    };
    const json both_stages = results_with("--backend gl");
    const json on_screen = results_with("--backend gles --es30 --default-framebuffer");
    ASSERT_EQ(both_stages.size(), 2U);
    ASSERT_EQ(on_screen.size(), 1U);
    EXPECT_EQ(on_screen[0]["passes"].size(), both_stages[0]["passes"].size() + 1);
    for (const json& result : {both_stages[0], both_stages[1], on_screen[0]}) {
        for (const char* key : {"gpu_ms", "interval_ms", "create_ms", "warm_create_ms", "first_frame_ms"}) {
            EXPECT_GT(result[key], 0) << key;
        }
    }
}

TEST_F(Backends, BenchGivesEachPassTheDriversCountsOrSaysWhyNot) {
    const std::string bench = "bench --stats --display 32x18 --seconds 0 --upscaler ";
    const std::string layer =
        "VK_ADD_LAYER_PATH='" TEST_LAYERS "' VK_INSTANCE_LAYERS=VK_LAYER_VERNIER_made_up_statistics";
    const Outcome outcome = run(bench + "fsr1 --sharpness 0.5 --validate --json", layer);
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const nlohmann::json report = nlohmann::json::parse(outcome.output);
    EXPECT_FALSE(report.contains("no_statistics"));
    ASSERT_EQ(report["results"].size(), 2);
    for (const nlohmann::json& row : report["results"]) {
        const auto counts = [&](size_t pass) { return row.at("passes").at(pass).at("executables").at(0); };
        const nlohmann::json last = counts(row["passes"].size() - 1);
        EXPECT_EQ(last["name"], row["stage"] == "compute" ? "Compute" : "Fragment");
        EXPECT_EQ(last["statistics"][1]["value"], -3);
        EXPECT_EQ(last["statistics"][3]["value"], 0.75);
        EXPECT_NE(counts(0)["statistics"][0]["value"], last["statistics"][0]["value"]);
    }
    EXPECT_THAT(run(bench + "bilinear --stage compute", layer).output,
                testing::ContainsRegex("Compute:  Instructions [0-9]+  Spare registers -3  Spills true\n"));

    EXPECT_THAT(run(bench + "bilinear --stage compute", "VERNIER_DEVICE=llvmpipe").output,
                testing::HasSubstr("This driver gives no register or instruction counts"));
    EXPECT_THAT(report_of(bench + "bilinear --stage fragment --backend gles")["no_statistics"].get<std::string>(),
                testing::StartsWith("OpenGL has no way"));
}

}  // namespace
}  // namespace vernier::tests
