// The program on sequences, and its other commands.
#include "program.hpp"

#include "metrics/metrics.hpp"
#include "runner/bench_scene.hpp"
#include "sequence/exr.hpp"
#include "sequence/files.hpp"
#include "sequence/sequence_writer.hpp"
#include "support/weights_file.hpp"
#include "vernier/vernier.hpp"

namespace vernier::tests {
namespace {

namespace fs = std::filesystem;
using namespace tools;
using nlohmann::json;
using testing::HasSubstr;

constexpr Size kDisplay = {64, 36};
constexpr size_t kFrames = 4;

// The program runs in a folder that holds the sequence "in".
class Program : public ProgramTest {
protected:
    Program() {
        SequenceWriter writer(folder_ / "in", kDisplay, BenchScene::kDepth);
        for (size_t frame = 0; frame < kFrames; ++frame) {
            const BenchScene scene = {frame == 2 ? Size{48, 27} : Size{32, 18}};
            const vnr_vec2 jitter = vnr_upscaler_jitter(nullptr, frame, 2).offset;
            FrameParameters parameters = scene.parameters(frame, jitter);
            parameters.exposure = 0.5F;
            writer.add_frame(parameters, scene.draw(frame, jitter), BenchScene{kDisplay}.draw(frame, {}).color);
        }
        writer.finish();
        sequence_ = read_sequence(folder_ / "in");
    }

    ColorImage last_frame(const char* result) { return read_result(sequence_, folder_ / result, kFrames - 1); }

    ColorImage upscaled(const std::string& options) {
        report_of("upscale in out --validate " + options);
        return last_frame("out");
    }

    Sequence sequence_;
};

TEST_F(Program, ExplainsItself) {
    EXPECT_THAT(run("--version").output, testing::StartsWith("vernier 0."));
    const Outcome help = run("upscale --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.output, HasSubstr("--tone-mapped"));
    expect_refusal("", "upscale");
}

TEST_F(Program, InterpolatesReferencesOrResults) {
    EXPECT_EQ(report_of("interpolate in between --color reference --method vectors --validate")["frames"], kFrames - 1);
    EXPECT_FALSE(fs::exists(folder_ / "between/0000.exr"));

    fs::create_directory(folder_ / "out");
    for (size_t frame = 0; frame < kFrames; ++frame) {
        write_exr(folder_ / "out" / frame_file_name(frame),
                  ColorImage(kDisplay, 0.5F + 0.02F * static_cast<float>(frame)));
    }
    report_of("interpolate in between --color out --method vectors --moment 0.25");
    EXPECT_NEAR(last_frame("between").at(30, 20), 0.545F, 0.001F);

    expect_refusal("interpolate in between", "--color");
    expect_refusal("interpolate in between --color nowhere", "nowhere");
    expect_refusal("interpolate in out --color out/", "would replace");
    expect_refusal("bench --interpolate --upscaler fast", "--interpolate");
}

TEST_F(Program, NamesABadArgument) {
    expect_refusal("upscael in out", "upscael");
    expect_refusal("upscale in", "OUTPUT is required");
    expect_refusal("upscale in ''", "the path is empty");
    expect_refusal("upscale in out --upscaler fats", "vernier.bilinear");
    expect_refusal("upscale in out --stage vertex", "--stage");
    expect_refusal("upscale in out --scale 2", "are for pictures");
    expect_refusal("upscale nowhere out --upscaler bilinear", "nowhere is missing");
    expect_refusal("bench --display 1920", "not a size such as 1920x1080");
    expect_refusal("bench --display 16385x16", "from 1 to 16384");
    expect_refusal("bench --scale nan", "not a number from 1 to 3");
    expect_refusal("bench --scale 1,5", "not a number from 1 to 3");
    expect_refusal("bench --queue compute --stage fragment", "needs --queue graphics");
    expect_refusal("upscale in out --sharpness 1.5", "--sharpness: \"1.5\" is not a number from 0 to 1");
    expect_refusal("shaders out --sharpness -0.1", "not a number from 0 to 1");
    expect_refusal("upscale in out --sharpness 1 --upscaler bilinear", "vernier.bilinear does not take --sharpness");
    expect_refusal("upscale in out --auto-exposure --tone-mapped", "cannot go with --tone-mapped");
    expect_refusal("bench --mediump", "needs --precision fp16");
    expect_refusal("bench --passes 3", "--passes");
    expect_refusal("shaders out --target wgsl", "--target");
    expect_refusal("compare in out --html in/sequence.json", "does not end in .html");
    EXPECT_FALSE(fs::exists(folder_ / "out"));
}

TEST_F(Program, ListsEveryUpscaler) {
    const json report = report_of("list");
    ASSERT_EQ(report["upscalers"].size(), vnr_upscaler_count());
    EXPECT_EQ(report["upscalers"][0]["id"], vnr_upscaler_at(0)->id);
    EXPECT_EQ(report["upscalers"][0]["stages"], json({"fragment", "compute"}));
    EXPECT_THAT(report["upscalers"][0]["forms"], testing::Not(testing::Contains("--camera-motion --still")));
    const auto is_fast = [](const json& upscaler) { return upscaler["id"] == "vernier.fast"; };
    EXPECT_EQ(std::find_if(report["upscalers"].begin(), report["upscalers"].end(), is_fast)->at("forms"),
              json({"--precision fp16", "--fetch plain", "--passes 1", "--output-pass offscreen",
                    "--camera-motion --still"}));
    EXPECT_THAT(run("list").output, testing::AllOf(HasSubstr("vernier.bilinear"), HasSubstr("sharpening")));
}

TEST_F(Program, WithoutADeviceListsButDoesNotUpscale) {
    const std::string no_driver = "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json";
    EXPECT_THAT(run("list", no_driver).output, HasSubstr("Device: none"));
    expect_refusal("upscale in out --upscaler bilinear", "Vulkan", no_driver);
}

TEST_F(Program, UpscalesAFlatPictureToItselfInEveryVariant) {
    for (const Frame& frame : sequence_.frames)
        write_exr(sequence_.folder / frame.files.color, ColorImage(frame.parameters.render_size, 3.0F));
    const DisplayImage expected = to_display(ColorImage(kDisplay, 3.0F), 0.5F);
    for (const vnr_upscaler* upscaler : upscalers()) {
        if (upscaler->takes_weights) continue;  // It is slow to compile, and tests/picture has it.
        for (const char* options : {"", "--stage compute", "--tone-mapped --camera-motion"}) {
            const ColorImage result = upscaled(std::string(options) + " --upscaler " + upscaler->id);
            EXPECT_GT(psnr(difference(to_display(result, 0.5F), expected)), 50) << upscaler->id << " " << options;
        }
    }
}

TEST_F(Program, RefusesBadWeightsByName) {
    const std::string good = WeightsFile().bytes();
    write_file(folder_ / "good.vnrw", good);
    write_file(folder_ / "cut.vnrw", good.substr(0, 100));
    write_file(folder_ / "huge.vnrw", "");
    fs::resize_file(folder_ / "huge.vnrw", 1U << 30U);
    expect_refusal("upscale in out --weights cut.vnrw", "cannot use cut.vnrw: weights is truncated");
    expect_refusal("shaders out --weights in/sequence.json", "not a weights file");
    expect_refusal("upscale in out --weights nowhere.vnrw", "nowhere.vnrw: No such file");
    expect_refusal("upscale in out --weights in", "in: Is a directory");
    expect_refusal("bench --weights huge.vnrw", "over 16 MiB");
    expect_refusal("upscale in out --weights good.vnrw --upscaler fast", "vernier.fast does not take --weights");
    expect_refusal("upscale in out --upscaler neural --stage fragment", "does not take --stage fragment");
    expect_refusal("upscale in out --upscaler neural --backend gles", "vernier.neural does not run on OpenGL");
    expect_refusal("shaders out --upscaler neural --inference matrices", "VK_KHR_cooperative_matrix");
    EXPECT_FALSE(fs::exists(folder_ / "out"));
}

TEST_F(Program, RunsANetworkWithTheUsersWeightsAndNamesItsForm) {
    write_file(folder_ / "own.vnrw", altered_weights());
    const json report = report_of("upscale in own --weights own.vnrw --inference fp32");
    EXPECT_EQ(report["upscaler"], "vernier.neural");
    EXPECT_EQ(report["inference"], "fp32");
    EXPECT_EQ(report_of("upscale in out --upscaler auto --precision fp32")["inference"], "fp32");
    EXPECT_FALSE(last_frame("out") == last_frame("own"));
    const json rows = report_of("bench --weights own.vnrw --inference fp32 --display 32x32 --seconds 0")["results"];
    ASSERT_EQ(rows.size(), 1U);
    EXPECT_EQ(rows[0]["form"]["inference"], "fp32");
}

TEST_F(Program, GivesTheSameBytesOnEveryRun) {
    report_of("upscale in first");
    report_of("upscale in/sequence.json second");
    EXPECT_EQ(contents_of(folder_ / "first/0003.exr"), contents_of(folder_ / "second/0003.exr"));
}

TEST_F(Program, UsesMotionVectorsUnlessToldNotTo) {
    const ColorImage with_motion = upscaled("");
    const ColorImage camera_only = upscaled("--camera-motion");
    write_exr(folder_ / "in/motion/0003.exr", MotionImage({32, 18}, 2.0F));
    EXPECT_FALSE(upscaled("") == with_motion);
    fs::remove_all(folder_ / "in/motion");
    fs::remove_all(folder_ / "in/reactive");
    EXPECT_TRUE(upscaled("--camera-motion") == camera_only);
}

TEST_F(Program, TakesFramesThatLackMotionVectorsOrAMask) {
    const DisplayImage complete = to_display(upscaled(""), 0.5F);
    sequence_.frames[0].files.motion.clear();
    sequence_.frames[3].files.motion.clear();
    sequence_.frames[1].files.reactive.clear();
    write_manifest(sequence_);
    // Only the camera moves in this scene, and its mask is empty. What differs is the weights that are picked.
    EXPECT_GT(psnr(difference(to_display(upscaled(""), 0.5F), complete)), 37);
}

TEST_F(Program, MetersTheExposureOnRequestOrWhenTheSequenceHasNone) {
    const ColorImage exposed = upscaled("");
    const ColorImage metered = upscaled("--auto-exposure");
    EXPECT_FALSE(metered == exposed);
    for (Frame& frame : sequence_.frames) frame.parameters.has_exposure = false;
    write_manifest(sequence_);
    EXPECT_EQ(report_of("upscale in out")["frames_in_form"]["metered_exposure"], kFrames);
    EXPECT_TRUE(last_frame("out") == metered);
}

TEST_F(Program, CarriesAlphaOnlyWhenAsked) {
    for (const Frame& frame : sequence_.frames)
        write_exr(sequence_.folder / frame.files.color, ColorImage(frame.parameters.render_size, 0.25F),
                  ExrAlpha::kWritten);
    EXPECT_NEAR(upscaled("--alpha upscaled --tone-mapped").at(9, 9, 3), 0.25, 1.0 / 255);
    const ColorImage opaque = upscaled("");
    EXPECT_EQ(opaque.at(9, 9, 3), 1);
    EXPECT_GT(psnr(difference(to_display(upscaled("--alpha untouched"), 1), to_display(opaque, 1))), 50);
}

TEST_F(Program, UpscalesInTheFormThatItReports) {
    const ColorImage standard = upscaled("--upscaler fast");
    const std::string options =
        "--upscaler fast --precision fp16 --fetch plain --passes 1 --output-pass offscreen --sharpness 0.5";
    const json report = report_of("upscale in out --validate " + options);
    EXPECT_EQ(report["precision"], "fp16");
    EXPECT_EQ(report["fetch"], "plain");
    EXPECT_EQ(report["frames_in_form"], json({{"still_camera", 0},
                                              {"single_pass", kFrames},
                                              {"off_screen", kFrames},
                                              {"sharpened", kFrames},
                                              {"metered_exposure", 0}}));
    EXPECT_FALSE(last_frame("out") == standard);
    EXPECT_THAT(run("upscale in out " + options).output, HasSubstr("single pass: 4 of them"));
}

TEST_F(Program, WritesADebugViewOrNamesWhoHasIt) {
    // The depth scale has no colour with both red and blue.
    const ColorImage depth = upscaled("--upscaler sgsr2 --tone-mapped --debug-view depth");
    EXPECT_EQ(depth.at(32, 18, 0) * depth.at(32, 18, 2), 0);
    EXPECT_GT(depth.at(32, 18, 1), 0.1F);
    expect_refusal("upscale in out --upscaler spatial --debug-view rejection",
                   "vernier.spatial has no --debug-view rejection; these have: vernier.fast vernier.quality");
}

TEST_F(Program, NeverOverwritesItsInput) {
    const std::string before = contents_of(folder_ / "in/motion/0000.exr");
    expect_refusal("upscale in in/motion --camera-motion --upscaler bilinear", "would replace");
    EXPECT_EQ(contents_of(folder_ / "in/motion/0000.exr"), before);

    fs::rename(folder_ / "in/sequence.json", folder_ / "in/check.html");
    fs::create_symlink("check.html", folder_ / "in/sequence.json");
    expect_refusal("check in", "would replace the manifest");
    fs::create_symlink("in/motion/0000.exr", folder_ / "page.html");
    expect_refusal("compare in in/reference --html page.html", "would replace the motion image");
}

TEST_F(Program, LeavesOnlyWholeFramesAfterAFailure) {
    fs::resize_file(folder_ / "in/color/0002.exr", 500);
    for (const char* command : {"upscale in out --upscaler bilinear", "check in", "verify in/color in/color"}) {
        expect_refusal(command, "frame 2: in/color/0002.exr is not a whole OpenEXR image");
    }
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_ / "out"), {}), 2);
    EXPECT_NO_THROW(read_result(sequence_, folder_ / "out", 1));
}

// A limit on a file's size ends the program in mid-write, or with the signal ignored, acts as a full disk does.
TEST_F(Program, KeepsEarlierFramesWholeWhenKilledOrOutOfSpace) {
    const std::string upscale = "upscale in out --upscaler bilinear";
    const std::string small_files = "ulimit -c 0 && ulimit -f 8 && MESA_SHADER_CACHE_DISABLE=true";
    const auto files = [&] { return std::distance(fs::directory_iterator(folder_ / "out"), {}); };
    report_of(upscale);
    const std::string before = contents_of(folder_ / "out/0000.exr");

    EXPECT_NE(run(upscale, small_files).status, 2);
    EXPECT_GT(files(), kFrames);
    EXPECT_EQ(contents_of(folder_ / "out/0000.exr"), before);

    report_of(upscale);
    expect_refusal(upscale, "cannot write out/0000.exr: File too large", "trap '' XFSZ && " + small_files);
    EXPECT_EQ(files(), kFrames);
    EXPECT_EQ(contents_of(folder_ / "out/0000.exr"), before);
}

TEST_F(Program, NamesTheFrameThatTheLibraryRefuses) {
    sequence_.frames[1].parameters.jitter = {3, 0};
    write_manifest(sequence_);
    expect_refusal("upscale in out --validate", "frame 1: ");
    expect_refusal("upscale in out", "jitter");
}

TEST_F(Program, ReportsAnOutputThatItCannotWrite) {
    write_file(folder_ / "out", "a file");
    expect_refusal("upscale in out --upscaler bilinear", "cannot write out/0000.exr");
}

TEST_F(Program, ComparesResultsAndWritesAPage) {
    report_of("upscale in out --upscaler bilinear");
    const json results = report_of("compare in in/reference out")["results"];
    EXPECT_EQ(results[0]["psnr"], 100);
    EXPECT_EQ(results[0]["highlights"], 1);
    EXPECT_LT(results[1]["psnr"], 40);
    EXPECT_LT(results[1]["highlights"], 1);
    EXPECT_EQ(results[1]["frames"].size(), kFrames);
    EXPECT_THAT(contents_of(folder_ / "out/compare.html"), testing::StartsWith("<!doctype html>"));
    EXPECT_THAT(run("compare in in/reference --no-html").output, HasSubstr("100.00  1.0000"));
    EXPECT_FALSE(fs::exists(folder_ / "in/reference/compare.html"));
    expect_refusal("compare in in/color", "is 32x18, not 64x36");
}

TEST_F(Program, UpscalesASequenceAlikeOnEveryBackend) {
    const auto score = [&](const std::string& options) {
        report_of("upscale in out --validate --upscaler fast " + options);
        return report_of("compare in out --no-html")["results"][0]["psnr"].get<double>();
    };
    const double on_vulkan = score("");
    EXPECT_NEAR(score("--backend gl --stage compute"), on_vulkan, 0.1);
    EXPECT_NEAR(score("--backend gles --es30 --no-float-targets"), on_vulkan, 0.1);
}

TEST_F(Program, TimesEveryUpscalerInBothStages) {
    const json report =
        report_of("bench --display 100x50 --scale 3 --seconds 0 --validate --precision fp32 --fetch gather");
    const json& results = report["results"];
    EXPECT_EQ(report["auto"]["measured"], true);
    ASSERT_EQ(results.size(), 2 * vnr_upscaler_count() - 1);  // neural has one.
    for (const json& result : results) {
        EXPECT_EQ(result["render_size"], json({33, 17}));
        EXPECT_GT(result["gpu_ms"], 0);
        EXPECT_GT(result["record_us"], 0);
        EXPECT_GT(result["memory_bytes"], 0);
        EXPECT_LE(result["passes"].at(0)["gpu_ms"], result["gpu_ms"]);
        EXPECT_LT(result.at("over_floor_ms"), result["gpu_ms"]);
    }
    EXPECT_THAT(run("bench --upscaler bilinear --display 64x36 --seconds 0 --still --tone-mapped").output,
                HasSubstr("32x18 to 64x36, tone-mapped colour, still camera"));
}

TEST_F(Program, TimesSeveralSizesAndScalesInOneRun) {
    const json results = report_of(
        "bench --upscaler bilinear --stage compute --seconds 0 --validate --display 60x30 --display 90x48 --scale 1 "
        "--scale 3")["results"];
    json sizes;
    for (const json& result : results) {
        sizes.push_back({result["display_size"][0], result["render_size"][0]});
        EXPECT_EQ(result["over_floor_ms"], 0);  // Each is the floor of its own sizes.
    }
    EXPECT_EQ(sizes, json({{60, 60}, {60, 20}, {90, 90}, {90, 30}}));
    expect_refusal("bench --scale 1 --scale 2", "an --upscaler other than auto");
}

TEST_F(Program, ComparesTheMeasuredPickWithEveryFormOfItsUpscaler) {
    const std::string bench = "bench --upscaler auto --display 64x36 --seconds 0 --rounds 2 --validate ";
    const json report = report_of(bench + "--budget 100000 --stage fragment --precision fp32");
    const json& results = report["results"];
    ASSERT_EQ(results.size(), 3U);  // both fetches, and the floor
    EXPECT_EQ(report["auto"]["pick"]["upscaler"], "vernier.quality");
    const size_t picked = report["auto"]["pick"]["fetch"] == results[0]["fetch"] ? 0 : 1;
    const double time = results[picked]["gpu_ms"];
    const double other_time = results[1 - picked]["gpu_ms"];
    EXPECT_NEAR(report["auto"]["pick_excess_percent"], 100 * (time / std::min(time, other_time) - 1), 1e-6);
    EXPECT_GT(results[picked].at("trial_ms"), 0);
    EXPECT_THAT(run(bench + "--budget 0.001 --backend gles --sharpness 1").output,
                testing::AllOf(HasSubstr("* vernier.bilinear"), HasSubstr("nothing fits")));
}

TEST_F(Program, UpscalesWithWhatAutoPicks) {
    EXPECT_THAT(run("list").output, HasSubstr("vernier.auto"));
    EXPECT_EQ(report_of("upscale in out --upscaler auto --stage fragment")["upscaler"], "vernier.quality");
    EXPECT_EQ(report_of("upscale in out --upscaler auto --backend gles --stage compute")["stage"], "compute");
    EXPECT_EQ(report_of("upscale in out --upscaler vernier.auto --budget 0.001 --sharpness 1")["upscaler"],
              "vernier.bilinear");
    EXPECT_EQ(report_of("upscale in/color/0000.exr one.exr --upscaler auto")["upscaler"], "vernier.spatial");
    expect_refusal("upscale in out --budget 2", "--budget is for --upscaler auto");
    expect_refusal("bench --upscaler fast --budget 2", "--budget needs --upscaler auto");
    expect_refusal("shaders out --upscaler auto", "only upscale, bench and view");
}

TEST_F(Program, TimesTheStillFormOnlyWithAStillCamera) {
    const auto form_with = [&](const std::string& options) {
        return report_of("bench --upscaler fast --stage fragment --camera-motion --display 64x36 --seconds 0 " +
                         options)["results"][0]["form"];
    };
    EXPECT_EQ(form_with("--still")["still_camera"], true);
    EXPECT_EQ(form_with("--still --no-still")["still_camera"], false);
    const json moving = form_with("--auto-exposure --sharpness 1 --scale 1");
    EXPECT_EQ(moving["still_camera"], false);
    for (const char* flag : {"single_pass", "sharpened", "metered_exposure"}) EXPECT_EQ(moving[flag], true) << flag;
}

}  // namespace
}  // namespace vernier::tests
