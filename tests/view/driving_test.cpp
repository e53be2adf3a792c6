#include "metrics/metrics.hpp"
#include "sequence/sequence.hpp"
#include "viewer_test.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using testing::HasSubstr;

// In a window of this size, these lie on the scene's spokes and clear of the labels and the wipe.
constexpr const char* kSmallScene = "scene.gltf --display 320x240 --paused ";
constexpr Area kLeftSide = {{90, 70}, {50, 100}};
constexpr Area kRightSide = {{180, 70}, {50, 100}};
constexpr double kMuch = 0.1;

// Whether `area` of `shot` shows `picture` from `first` on, with each pixel `zoom` times as large.
template <typename Picture>
bool shows(const Shot& shot, const Area& area, const Picture& picture, Point first, int zoom, float white) {
    for (int y = 0; y < area.size.y; ++y) {
        for (int x = 0; x < area.size.x; ++x) {
            for (size_t channel = 0; channel < 3; ++channel) {
                const float wanted = picture.at(first.x + x / zoom, first.y + y / zoom, channel) * 255 / white;
                if (std::abs(shot.at(area.corner.x + x, area.corner.y + y, channel) - wanted) > 1.5F) return false;
            }
        }
    }
    return true;
}

TEST_F(ViewerTest, KeysPauseStepAndChangeEachSide) {
    open(std::string(kSmallScene) + "--upscaler fast");
    press("Tab");
    const Shot first = look();
    press("n n n");
    wait_until([&] { return state()["frames"] == 4; });
    const Shot fast = look();
    EXPECT_GT(changed_share(first, fast, kLeftSide), kMuch);

    press("1");
    EXPECT_EQ(left()["technique"], "bilinear");
    const Shot bilinear = look();
    EXPECT_GT(changed_share(fast, bilinear, kLeftSide), kMuch);
    EXPECT_EQ(changed_share(fast, bilinear, kRightSide), 0);

    // A paused frame is drawn again with its history, so it is the same on either side and on any visit.
    press("shift+3 x");
    EXPECT_EQ(state()["frames"], 4);
    const Shot swapped = look();
    EXPECT_EQ(changed_share(fast, swapped, kLeftSide), 0);
    EXPECT_GT(changed_share(fast, swapped, kRightSide), kMuch);
    press("1 c");
    EXPECT_EQ(state()["sides"].size(), 1);
    EXPECT_EQ(changed_share(swapped, look(), kRightSide), 0);

    press("v");
    EXPECT_EQ(left()["debug_view"], "none") << "bilinear has none";
    press("3 v v v");
    EXPECT_EQ(left()["debug_view"], "depth");
    EXPECT_GT(changed_share(fast, look(), kLeftSide), 0.9);
    press("v v v");
    EXPECT_EQ(changed_share(fast, look(), kLeftSide), 0);

    press("space");
    wait_until([&] { return state()["frames"] > 6; });
}

TEST_F(ViewerTest, GeneratesFramesThroughAResizeAndPausesOnARealOne) {
    open("scene.gltf --display 160x120 --upscaler bilinear --against none --paused");
    press("Tab n");
    const Shot real = look();
    const auto generated = [&] { return state()["generation"]["generated_presents"].get<int>(); };
    press("g");
    EXPECT_EQ(changed_share(real, look(), {{0, 0}, {160, 120}}), 0);
    EXPECT_EQ(generated(), 0);

    press("space");
    wait_until([&] { return generated() > 2; });
    EXPECT_GT(state()["generation"]["added_latency_ms"], 0);
    xdotool("windowsize --sync WINDOW 131 97");
    wait_until([&] { return state()["window_size"][0] == 131; });
    wait_until([&, before = generated()] { return generated() > before + 4; });
    press("g");
    wait_until([&] { return state()["generation"]["state"] == "off"; });
}

TEST_F(ViewerTest, TheMouseMovesTheWipeTheMagnifierAndTheCamera) {
    open(std::string(kSmallScene) + "--upscaler bilinear");
    press("Tab");
    const Shot halved = look();
    drag(place_of("Wipe"), {64, 120});
    EXPECT_NEAR(state()["wipe"].get<double>(), 0.2, 0.01);
    const Shot native = look();
    EXPECT_GT(changed_share(halved, native, kLeftSide), kMuch);
    EXPECT_EQ(changed_share(halved, native, kRightSide), 0);
    EXPECT_EQ(state()["touring"], true);

    // The right side's inset is 82 pixels square, at (166, 106), with its label along the top.
    const auto magnifies = [&](Point centre) {
        return shows(look(), {{170, 142}, {72, 40}}, native, {centre.x - 10, centre.y - 2}, 4, 255);
    };
    xdotool("mousemove 200 80 key m");
    EXPECT_TRUE(magnifies({200, 80}));
    drag({200, 80}, {130, 75});
    EXPECT_TRUE(magnifies({130, 75}));
    press("m");

    Shot before = native;
    const auto moves = [&] {
        const Shot older = std::exchange(before, look());
        return changed_share(older, before, kRightSide) > kMuch;
    };
    drag({250, 200}, {270, 200});
    EXPECT_TRUE(moves());
    EXPECT_EQ(state()["touring"], false);
    drag({250, 200}, {250, 210}, 3);
    EXPECT_TRUE(moves());
    xdotool("click 4");
    EXPECT_TRUE(moves());
    xdotool("keydown s");
    xdotool("keyup s");
    EXPECT_TRUE(moves());
    press("t");
    EXPECT_EQ(changed_share(native, look(), kRightSide), 0);
}

TEST_F(ViewerTest, ThePanelSetsEveryOption) {
    open("scene.gltf --display 300x860 --paused --upscaler native --against none");
    click("Upscaler");
    click("Upscaler/Bilinear");
    click("Ratio", 1);
    EXPECT_EQ(left()["render_size"], Json({100, 287}));
    click("SHADERS");
    click("INPUT");
    const Json words = {{"Stage", "Compute"},      {"Precision", "fp16"},    {"Fetch", "Plain"},
                        {"Passes", "Two"},         {"Output", "Off screen"}, {"Still camera", "Never"},
                        {"Colour", "Tone-mapped"}, {"Exposure", "Metered"},  {"Motion", "Camera"},
                        {"Reactive", "None"},      {"Alpha", "Keep"}};
    for (const auto& [label, word] : words.items()) click(label + "/" + word.get<std::string>());
    EXPECT_EQ(left()["options"], words);

    press("3");
    wait_until([&] { return !left()["passes_ms"].empty(); });
    EXPECT_TRUE(left()["passes_ms"].contains("guide and resolve") && left()["passes_ms"].contains("output")) << left();
    EXPECT_GT(state()["floor_ms"], 0);
    press("Tab n n");  // Only what has a history is sharpened.
    const Shot soft = look();
    press("Tab");
    click("Sharpness", 1);
    EXPECT_EQ(left()["sharpness"], 1);
    press("Tab");
    EXPECT_GT(changed_share(soft, look(), {{100, 380}, {100, 100}}), kMuch);
    EXPECT_EQ(left()["problem"], "");
}

TEST_F(ViewerTest, TheControllerAnswersItsTargetAndTheLoad) {
    open("scene.gltf --display 300x540 --upscaler bilinear --against none --scale 1");
    const auto width = [&] { return left()["render_size"][0].get<int>(); };
    click("Dynamic");
    click("Target", 1);
    wait_until([&] { return width() == 150; });
    click("Target", 0);
    EXPECT_EQ(state()["budget_ms"], 1000);
    wait_until([&] { return width() > 160; });

    EXPECT_FALSE(state()["frame_ms"].contains("load"));
    click("Extra load", 0.5);
    wait_until([&] { return state()["frame_ms"].value("load", 0.0) > 5; });
    press("r");
    EXPECT_EQ(width(), 300);
}

TEST_F(ViewerTest, AutoMeasuresAndFollowsItsBudget) {
    open("scene.gltf --display 300x300 --paused --upscaler vernier.auto --budget 100 --against none");
    EXPECT_EQ(left()["auto"], Json({{"upscaler", "vernier.quality"}, {"final", false}, {"fits", true}}));
    click("Budget", 0);
    press("space");
    wait_until([&] { return left()["auto"]["final"] == true && !left()["passes_ms"].empty(); });
    EXPECT_EQ(left()["auto"], Json({{"upscaler", "vernier.bilinear"}, {"final", true}, {"fits", false}}));
    EXPECT_EQ(left()["problem"], "");
}

TEST_F(ViewerTest, AutoTakesOverFromAnotherFormOfItsOwnPick) {
    open("scene.gltf --display 300x860 --paused --upscaler bilinear --budget 0.01 --against none");
    click("SHADERS");
    click("Stage/Compute");
    click("Upscaler");
    click("Upscaler/Auto");
    EXPECT_EQ(left()["auto"]["upscaler"], "vernier.bilinear");
    EXPECT_EQ(left()["problem"], "");
}

TEST_F(ViewerTest, SurvivesResizingAndMinimising) {
    open(std::string(kSmallScene) + "--upscaler fast");
    press("Tab n");
    const Shot before = look();
    press("Tab m h");
    for (const Json& size : {Json{1, 1}, Json{2, 200}, Json{601, 333}, Json{320, 240}}) {
        xdotool("windowsize WINDOW " + size[0].dump() + " " + size[1].dump());
        wait_until([&] { return state()["display_size"] == size; });
        EXPECT_EQ(left()["problem"], "") << size;
    }
    press("Tab m h");
    EXPECT_TRUE(look() == before);

    // A window manager minimises a window by unmapping it.
    press("space");
    xdotool("windowunmap WINDOW");
    wait_until([&] { return state()["minimised"] == true; });
    const int frames = state()["frames"];
    xdotool("windowsize WINDOW 333 255");
    EXPECT_EQ(state()["frames"], frames);
    xdotool("windowmap --sync WINDOW windowfocus --sync WINDOW");
    wait_until([&] { return state()["frames"] > frames && state()["display_size"] == Json{333, 255}; });

    // The screen shows what a screenshot does, and a screenshot takes a free name.
    std::ofstream(folder_ / "vernier-001.png") << "precious";
    press("space");
    const Shot shown = look();
    press("p");
    wait_until([&] { return std::filesystem::exists(folder_ / "vernier-002.png"); });
    settle();
    EXPECT_TRUE(read_png(folder_ / "vernier-002.png") == shown);
    EXPECT_EQ(contents_of(folder_ / "vernier-001.png"), "precious");
}

TEST_F(ViewerTest, ASequenceLooksAsItsUpscaledFilesAndReferencesDo) {
    ASSERT_EQ(run("render clip --scene scene.gltf --display 160x120 --frames 3 --reference-from 2 "
                  "--reference-samples 2 --seed 3")
                  .status,
              0);
    ASSERT_EQ(run("upscale clip result --upscaler fast").status, 0);
    const Sequence sequence = read_sequence(folder_ / "clip");
    const float exposure = sequence.frames[2].parameters.exposure;

    open("clip --display 320x240 --paused --upscaler fast --against native");
    EXPECT_THAT(state()["sides"][1]["problem"].get<std::string>(), HasSubstr("no reference"));
    press("Tab n n n n n");  // Round the loop, to the last frame.
    wait_until([&] { return state()["frames"] == 6; });
    const Shot shot = look();
    const DisplayImage upscaled = to_display(read_result(sequence, folder_ / "result", 2), exposure);
    const DisplayImage reference = to_display(read_reference(sequence, 2), exposure);
    EXPECT_TRUE(shows(shot, kLeftSide, upscaled, {45, 35}, 2, 1));
    EXPECT_TRUE(shows(shot, kRightSide, reference, {90, 35}, 2, 1));
    EXPECT_FALSE(shows(shot, kRightSide, upscaled, {90, 35}, 2, 1));
}

TEST_F(ViewerTest, TheUiGrowsWithTheScreensDensity) {
    open("scene.gltf --display 640x400 --paused --upscaler native --against none", 192);
    EXPECT_NEAR(state()["controls"]["Speed"][3].get<double>(), 2 * 24, 1);
    click("Step");
    EXPECT_EQ(state()["frames"], 2);
}

TEST_F(ViewerTest, DrawsSoManyFramesOfTheDemoSceneAndSavesTheLast) {
    const Outcome outcome =
        run("view --display 320x240 --frames 2 --screenshot new/demo.PNG --validate --json", with_display());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.errors, "");
    const Json last = Json::parse(outcome.output.substr(outcome.output.rfind("\n{")));
    EXPECT_EQ(last["frames"], 2);
    EXPECT_EQ(last["sides"][0]["technique"], "quality");
    EXPECT_GT(last["sides"][0]["passes_ms"]["resolve"], 0);
    const Shot shot = read_png(folder_ / "new/demo.PNG");
    ASSERT_EQ(shot.size(), (Size{320, 240}));
    EXPECT_GT(shot.at(315, 2, 2), shot.at(315, 2, 0)) << "the sky is blue";
    EXPECT_GT(shot.at(315, 235, 0), shot.at(315, 235, 2)) << "the paving is warm";
}

TEST_F(ViewerTest, RefusesWhatItCannotDoAndSaysWhy) {
    const std::string nowhere = without_display();
    expect_refusal("view scene.gltf --screenshot shot.png", "there is no display", nowhere);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "shot.png"));
    expect_refusal("view missing.gltf", "no file or folder missing.gltf", nowhere);
    expect_refusal("view scene.bin", "cannot draw scene.bin", nowhere);
    expect_refusal("view .", "sequence.json", nowhere);
    expect_refusal("view scene.gltf --against best", "no upscaler \"best\"", nowhere);
    expect_refusal("view --frames 0", "--frames", nowhere);
    expect_refusal("view scene.gltf --screenshot shot.jpg", "must end in .png", nowhere);
    std::ofstream(folder_ / "old.png") << "precious";
    expect_refusal("view scene.gltf --screenshot old.png", "never replaces", nowhere);
    EXPECT_EQ(contents_of(folder_ / "old.png"), "precious");
}

TEST_F(ViewerTest, TheOtherCommandsNeedNoWindowSystem) {
    const std::string libraries = run("", "LD_TRACE_LOADED_OBJECTS=1").output;
    EXPECT_THAT(libraries, HasSubstr("libvulkan"));
    EXPECT_THAT(libraries, Not(testing::ContainsRegex("SDL|X11|xcb|wayland")));
    EXPECT_THAT(run("--help").output, HasSubstr("view"));
}

}  // namespace
}  // namespace vernier::tests
