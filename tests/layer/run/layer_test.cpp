// Runs programs under the layer as a user would, on an X server of the test's own, with validation below the layer.
#include <bit>

#include "layer/profile/profile.hpp"
#include "support/x_server.hpp"
#include "tools/program.hpp"

namespace vernier::tests {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kGame = " -- '" VERNIER_BUILD_FOLDER "/bin/vernier_test_game' ";
constexpr const char* kWindow = " -- '" VERNIER_BUILD_FOLDER "/bin/vernier_test_window' ";
constexpr const char* kValidation = "VK_LAYER_KHRONOS_validation";
constexpr const char* kGenerate = " --frame-multiplier 2 --refresh-rate 1000 --min-frame-rate 1";

struct NamedLayer {
    std::string name, folder;
};
const NamedLayer kVernier{"VK_LAYER_VERNIER", VERNIER_BUILD_FOLDER "/share/vulkan/implicit_layer.d"};
const NamedLayer kValidating{kValidation, "/usr/share/vulkan/explicit_layer.d"};
const NamedLayer kOverlay{"VK_LAYER_MESA_overlay", kValidating.folder};
const NamedLayer kHdrDisplay{"VK_LAYER_VERNIER_hdr_display", VERNIER_BUILD_FOLDER "/tests/layer/run/layers"};
const NamedLayer kSecondQueue{"VK_LAYER_VERNIER_second_queue", kHdrDisplay.folder};

class LayerTest : public ProgramTest {
protected:
    std::string environment(const std::string& layers) {
        if (!server_) server_.emplace("320x240x24");
        return "DISPLAY=" + server_->display() +
               " XDG_RUNTIME_DIR=. VERNIER_DEVICE=llvmpipe VK_INSTANCE_LAYERS=" + layers +
               " VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT ";
    }

    Outcome play(const std::string& arguments, const std::string& variables = "",
                 const std::string& layers = kValidation) {
        const Outcome outcome = run("run " + arguments, environment(layers) + variables);
        EXPECT_EQ(outcome.status, 0) << arguments << outcome.errors;
        EXPECT_THAT(outcome.output + outcome.errors, Not(testing::ContainsRegex("Validation|cannot [^s]")))
            << arguments;
        return outcome;
    }

    // The first is nearest the game, where an implicit layer would always be. Some loaders go by the order of the
    // names, and others by that of the folders.
    Outcome play_stacked(const std::string& program, const std::vector<NamedLayer>& layers,
                         const std::string& options = "--scale 2") {
        std::string names, folders;
        for (const auto& [name, folder] : layers) {
            names += (names.empty() ? "" : ":") + name;
            folders += (folders.empty() ? "" : ":") + folder;
        }
        return play(
            options + " -- env -u VERNIER_LAYER -u XDG_DATA_DIRS" + program.substr(3),
            "VK_ADD_LAYER_PATH='" + folders + "' VK_LAYER_MESA_OVERLAY_CONFIG=position=bottom-right,width=8,height=8",
            names);
    }

    Json capture(const std::string& program) {
        std::filesystem::remove_all(folder_ / "vernier-capture");
        play("--capture-frame 3" + program);
        return captured();
    }

    Json captured(const std::string& name = "vernier-capture") {
        return Json::parse(contents_of(folder_ / name / "frame.json"));
    }

private:
    std::optional<XServer> server_;
};

std::vector<std::string> row_of(const Outcome& outcome) {
    std::istringstream text(outcome.output.substr(outcome.output.find("row ") + 4));
    return {std::istream_iterator<std::string>(text), {}};
}

// The test window shows its two colours, which meet in the middle.
void expect_picture(const Outcome& outcome, size_t width = 96) {
    const std::vector<std::string> row = row_of(outcome);
    ASSERT_EQ(row.size(), width);
    constexpr size_t kBlur = 3;
    for (size_t x = 0; x < width / 2 - kBlur; ++x) {
        ASSERT_EQ(row[x], "ff3300") << x;
        ASSERT_EQ(row[width - 1 - x], "0066ff") << x;
    }
}

Json floats_of(const Json& block) {
    Json floats;
    for (const uint32_t word : block.at("words")) floats.push_back(std::bit_cast<float>(word));
    return floats;
}

std::string image_name(const Json& frame, const Json& id) {
    for (const Json& image : frame.at("images")) {
        if (image.at("id") == id) return image.at("name");
    }
    return "no such image";
}

// What must not depend on how a game records.
Json outline_of(const Json& frame) {
    Json outline;
    for (const Json& pass : frame.at("passes")) {
        for (const Json& step : pass.at("steps")) {
            Json blocks;
            for (const Json& block : step.at("constants")) blocks.push_back(block.at("words"));
            outline.push_back({pass.at("kind"), pass.at("targets").size(), step.value("fragment", ""),
                               step.value("draws", 0), step.at("images").size(), blocks});
        }
    }
    return outline;
}

TEST_F(LayerTest, LoadsOnlyWhenAskedAndExportsOneFunction) {
    const std::string search = "XDG_DATA_DIRS='" VERNIER_BUILD_FOLDER "/share:/usr/share'";
    for (const std::string unasked : {"-u VERNIER_LAYER", "VERNIER_NO_LAYER=1"}) {
        const Outcome outcome = play("--scale 2 -- env " + unasked + std::string(kWindow).substr(3) + "1", search, "");
        EXPECT_THAT(outcome.output, HasSubstr("size 96 48"));
        EXPECT_EQ(outcome.errors, "");
    }
    EXPECT_EQ(run("run -- nm -Dj --defined-only '" VERNIER_BUILD_FOLDER "/lib/vernier/libVkLayer_vernier.so'").output,
              "vkNegotiateLoaderLayerInterfaceVersion\n");
}

TEST_F(LayerTest, RunPassesWordsAndStatusOnAndRefusesMistakes) {
    const Outcome outcome = run(R"(run -- sh -c 'printf "%s|" "$@"; exit 7' sh '[a,b]' '' -- --scale '$x y')");
    EXPECT_EQ(outcome.status, 7);
    EXPECT_EQ(outcome.output, "[a,b]||--|--scale|$x y|");
    expect_refusal("run --scale 2", "name the program");
    expect_refusal("run -- ./missing", "cannot run ./missing");
    expect_refusal("run --scale 4 -- true", "--scale");
    expect_refusal("run --upscaler fast -- true", "and so --profile");
    std::ofstream(folder_ / "game.toml") << "version = 1\nupscal = 2\n";
    expect_refusal("run --profile game.toml -- true", "game.toml:2:");
    EXPECT_THAT(run("run --profile neverball -- printenv VERNIER_PROFILE").output, HasSubstr("/neverball.toml"));
    expect_refusal("run --profile neverbal -- true", "neverball, supertuxkart");
}

TEST_F(LayerTest, IdleChangesNothingAndBadVariablesAreNamed) {
    const Outcome outcome = play(std::string(kWindow) + "2", "VERNIER_SCALE=1,5");
    expect_picture(outcome);
    EXPECT_EQ(outcome.errors, "vernier: VERNIER_SCALE is ignored: \"1,5\" is not a number from 1 to 3\n");
}

TEST_F(LayerTest, UpscalesASmallerSwapchain) {
    const Outcome outcome = play(std::string("--scale 2 --log log") + kWindow + "3");
    EXPECT_THAT(outcome.output, HasSubstr("swapchains 1\nsize 48 24"));
    expect_picture(outcome);
    EXPECT_EQ(contents_of(folder_ / "log"), "vernier: vernier.spatial takes 48x24 to 96x48\n");
}

TEST_F(LayerTest, SharpensWithAndWithoutAScale) {
    const auto shown = [&](const std::string& options) { return row_of(play(options + kWindow + "1", "", "")); };
    EXPECT_NE(shown("--scale 2 --sharpness 1"), shown("--scale 2"));
    EXPECT_THAT(play(std::string("--sharpness 1") + kWindow + "1").errors, HasSubstr("takes 96x48 to 96x48"));
}

TEST_F(LayerTest, NeverCropsAGameThatIgnoresTheSurface) {
    const Outcome fixed = play(std::string("--scale 1.5") + kWindow + "3 stubborn");
    expect_picture(fixed);
    EXPECT_THAT(fixed.errors, HasSubstr("takes its size from its window"));
    expect_picture(play(std::string("--scale 1.5") + kWindow + "12 stubborn deaf"));
    const Outcome grown = play(std::string("--scale 1.5") + kWindow + "6 stubborn grow");
    expect_picture(grown, 192);
    EXPECT_THAT(grown.errors, HasSubstr("takes 96x48 to 192x96"));
}

TEST_F(LayerTest, ShrinksAGameThatTakesItsSizeFromItsWindow) {
    for (const char* words : {"12 sized", "14 stubborn", "12 sized photo"}) {
        const Outcome outcome = play(std::string("--scale 1.4") + kWindow + words);
        EXPECT_THAT(outcome.errors, HasSubstr("96x48 is drawn at 69x35")) << words;
        expect_picture(outcome);
        EXPECT_NE(row_of(outcome)[47], "ff3300") << "the edge lies in the middle of a pixel that was drawn";
    }
    const Outcome refused = play(std::string("--scale 1.4") + kWindow + "12 sized scene");
    EXPECT_THAT(refused.errors, HasSubstr("at its own size while a shader reads gl_FragCoord"));
    EXPECT_EQ(row_of(refused), row_of(play(std::string(kWindow) + "12 scene")));
}

const std::vector kTwoQueues{kVernier, kValidating, kSecondQueue};

class SceneTest : public LayerTest {
protected:
    Outcome play_scene(const std::string& words, const std::string& more_constants = "",
                       const std::string& at = "depth_test = false", const std::string& options = "") {
        std::ofstream(folder_ / "scene.toml")
            << "version = 1\nupscale = { upscaler = 'fast', at = { after_scene = true, " << at << " } }\n"
            << "scene = { color = {}, depth = {} }\n"
            << "[constants]\nview = { offset = 0 }\nprojection = { offset = 64 }\n"
            << more_constants;
        return play_stacked(kWindow + words + " scene", kTwoQueues, "--profile scene.toml " + options);
    }
};

TEST_F(SceneTest, FindsTheCameraWhereverItIsAndHoweverItGetsThere) {
    const Outcome plain = play_scene("6");
    EXPECT_THAT(plain.errors, HasSubstr("upscaling 96x48"));
    for (const char* words : {"6 storage", "6 update", "6 subpasses"})
        EXPECT_EQ(row_of(play_scene(words)), row_of(plain)) << words;
    EXPECT_EQ(row_of(play_scene("6 flipped", "flip_y = true")), row_of(plain));
    EXPECT_NE(row_of(play_scene("6 flipped")), row_of(plain));

    EXPECT_EQ(row_of(play_scene("6 queues", "", "depth_test = false", "--capture-frame 4")), row_of(plain));
    const Json dispatch = captured().at("passes").at(0);
    EXPECT_EQ(dispatch.at("kind"), "dispatch");
    EXPECT_EQ(floats_of(dispatch.at("steps").at(0).at("constants").at(0)).at(13), 0.4F) << "the camera's height";
}

TEST_F(SceneTest, AnalysesMultisamplingAndSubpassesAndSaysWhyItCannotUpscaleThere) {
    const Outcome multisampled = play_scene("8 msaa", "", "depth_test = false", "--capture-frame 2");
    EXPECT_THAT(multisampled.errors, HasSubstr("scene.depth is multisampled"));
    EXPECT_EQ(row_of(multisampled), row_of(play(std::string(kWindow) + "8 scene msaa", "VERNIER_NO_LAYER=1")));
    EXPECT_THAT(captured().at("suggestions").at("doubts").at(0).get<std::string>(), HasSubstr("multisampled"));

    const Outcome divided = play_scene("10 subpasses", "", "depth_write = false", "--capture-frame 2");
    EXPECT_THAT(divided.errors, HasSubstr("several subpasses"));
    EXPECT_EQ(row_of(divided), row_of(play(std::string(kWindow) + "10 scene", "VERNIER_NO_LAYER=1")));
    EXPECT_EQ(captured("vernier-capture-2").at("passes").at(1).at("subpass"), 1);
}

TEST_F(SceneTest, FollowsAWindowThatIsResized) {
    const Outcome grown = play_scene("9 grow");
    EXPECT_THAT(grown.errors, Not(HasSubstr("no upscale")));
    EXPECT_EQ(row_of(grown).size(), 192);
    EXPECT_NE(row_of(grown), row_of(play(std::string(kWindow) + "9 grow scene", "VERNIER_NO_LAYER=1", "")));
    const std::string log = play_scene("9 churn", "", "depth_test = false", "--scale 1.5 --upscaler bilinear").errors;
    EXPECT_THAT(log, HasSubstr("upscaling 64x32"));
}

TEST_F(SceneTest, EveryPartSurvivesAHundredSwapchainsWithAProfile) {
    play_scene("105 churn queues", "", "depth_test = false", std::string("--scale 1.5 --capture-frame 50") + kGenerate);
}

TEST_F(LayerTest, LeavesAGameAloneThatPresentsFromAQueueWithoutGraphics) {
    const Outcome outcome = play_stacked(std::string(kWindow) + "3 aside", kTwoQueues);
    EXPECT_THAT(outcome.errors, HasSubstr("from a queue without graphics"));
    EXPECT_THAT(outcome.output, HasSubstr("size 96 48"));
    expect_picture(outcome);
}

class ChurnTest : public LayerTest {
protected:
    void churn(const std::string& options, int frames) {
        // After a multiple of 8 frames the format is the first again.
        const Outcome outcome = play(options + kWindow + std::to_string(frames + 1) + " churn");
        EXPECT_GE(std::stoi(outcome.output.substr(outcome.output.find("swapchains ") + 11)), frames);
        expect_picture(outcome, 96 + (frames - 1) % 7 * 4);
    }
};

TEST_F(ChurnTest, SurvivesAHundredSwapchains) { churn("--scale 1.5 --upscaler bilinear --capture-frame 10", 104); }
TEST_F(ChurnTest, SurvivesSwapchainsWhileGenerating) {
    churn(std::string("--scale 1.5 --upscaler bilinear") + kGenerate, 8);
}
TEST_F(ChurnTest, EveryPartSurvivesAHundredSwapchains) { churn(std::string("--scale 1.5") + kGenerate, 104); }

TEST_F(LayerTest, ShowsThePictureAboveAndBelowAnotherLayer) {
    const Outcome above = play_stacked(std::string(kWindow) + "3", {kVernier, kOverlay});
    const Outcome below = play_stacked(std::string(kWindow) + "3", {kOverlay, kVernier});
    for (const Outcome& outcome : {above, below}) {
        EXPECT_THAT(outcome.errors, HasSubstr("takes 48x24 to 96x48"));
        EXPECT_THAT(row_of(outcome).back(), testing::MatchesRegex("[01].[3-5].[7-9a-d].")) << "blue, behind the panel";
    }
    EXPECT_EQ(row_of(above).front(), "ff3300");
    EXPECT_NE(row_of(above), row_of(below)) << "the panel is upscaled only where it is drawn first";
}

TEST_F(LayerTest, KeepsTheColorsOfHdrSwapchains) {
    const std::vector layers{kVernier, kHdrDisplay};
    const Outcome pq = play_stacked(std::string(kWindow) + "1 pq", layers);
    EXPECT_THAT(pq.errors, HasSubstr("takes 48x24 to 96x48"));
    const Outcome plain = play_stacked(std::string(kWindow) + "1 pq", {kHdrDisplay});
    EXPECT_THAT(plain.output, testing::StartsWith("shown 96 1000104008 c0033"));
    EXPECT_THAT(pq.output, testing::StartsWith(plain.output.substr(0, plain.output.find('\n'))));

    // The first frame is stretched, and then the game is given the window's size.
    const Outcome fp16 = play_stacked(std::string(kWindow) + "2 fp16", layers);
    const std::string shown = "shown 96 1000104002 3c00000032663c00 3c0048004000b400\n";
    EXPECT_THAT(fp16.output, HasSubstr(shown + shown + "swapchains 2\nsize 96 48"));
    EXPECT_THAT(fp16.errors, HasSubstr("neither upscaled nor sharpened"));
}

// Whether the pacer generates depends on the machine's load, so this waits for it.
TEST_F(LayerTest, GeneratesFramesFromColorAlone) {
    for (int frames = 150; frames < 1000; frames *= 2) {
        const Outcome outcome = play(std::string(kGenerate) + kWindow + std::to_string(frames) + " slow grow");
        expect_picture(outcome, 192);
        // Both swapchains have generated frames, and the first lost no real one.
        const size_t first = outcome.errors.find("showed " + std::to_string(frames / 3) + " real and");
        if (first != std::string::npos && outcome.errors.rfind("showed ") > first) return;
    }
    FAIL() << "no frame was generated";
}

TEST_F(LayerTest, FindsTheGamesPartsAndDraftsAProfile) {
    const Json frame = capture(std::string(kGame) + "--frames 5");
    EXPECT_EQ(frame.at("frame"), 3);
    const Json& found = frame.at("suggestions");
    EXPECT_EQ(image_name(frame, found.at("depth")), "depth");
    EXPECT_EQ(image_name(frame, found.at("scene_color")), "lit");
    EXPECT_EQ(found.at("post_processing"), (Json{{"pass", 6}, {"step", 0}}));
    EXPECT_EQ(found.at("ui"), (Json{{"pass", 7}, {"step", 1}}));
    EXPECT_EQ(found.at("matrices").at(0).at("kind"), "view");
    EXPECT_EQ(found.at("matrices").at(0).at("changed"), true);
    EXPECT_THAT(found.at("doubts"), ElementsAre());

    const auto draft = layer::read_profile_file(folder_ / "vernier-capture/profile.toml");
    ASSERT_TRUE(draft.profile);
    const std::string grade = frame.at("passes").at(6).at("steps").at(0).at("compute");
    EXPECT_EQ(draft.profile->upscale.at.shader, std::stoull(grade, nullptr, 16));

    const std::string page = contents_of(folder_ / "vernier-capture/report.html");
    EXPECT_THAT(page, HasSubstr("smoke &#60;b&#62;&#38;"));
    EXPECT_THAT(page, Not(HasSubstr("smoke <b>")));
    size_t targets = 0, thumbnails = 0;
    for (const Json& pass : frame.at("passes")) targets += pass.at("targets").size();
    for (size_t at = 0; (at = page.find("<img", at + 1)) != std::string::npos;) ++thumbnails;
    EXPECT_EQ(thumbnails, targets);

    EXPECT_EQ(outline_of(capture(std::string(kGame) + "--frames 5 --dynamic-rendering --threads --staged")),
              outline_of(frame));
}

TEST_F(LayerTest, CapturesReplayedCommandsOnATriggerAndLeavesThePictureAlone) {
    std::filesystem::create_directories(folder_ / "plain");
    std::filesystem::create_directories(folder_ / "captured");
    std::filesystem::create_directories(folder_ / "vernier-capture");
    std::ofstream(folder_ / "vernier-capture/profile.toml") << "mine";
    play(std::string(kGame) + "--frames 5 --replay --output plain", "VERNIER_NO_LAYER=1", "");
    std::ofstream(folder_ / "vernier-capture-now") << "\n";
    play(std::string(kGame) + "--frames 5 --replay --output captured");

    EXPECT_FALSE(std::filesystem::exists(folder_ / "vernier-capture-now"));
    EXPECT_EQ(contents_of(folder_ / "vernier-capture/profile.toml"), "mine");
    const Json frame = captured("vernier-capture-2");
    EXPECT_EQ(frame.at("unseen_command_buffers"), 0);
    EXPECT_EQ(frame.at("passes").at(1).at("replayed"), true);
    EXPECT_EQ(frame.at("suggestions").at("matrices").at(0).at("changed"), true);
    for (const char* name : {"2.rgba", "3.rgba", "4.rgba"}) {
        ASSERT_NE(contents_of(folder_ / "plain" / name), "");
        EXPECT_TRUE(contents_of(folder_ / "captured" / name) == contents_of(folder_ / "plain" / name)) << name;
    }
}

// The report lands where `vernier run` was typed, though a launcher changes the folder.
TEST_F(LayerTest, ReadsTemplatesDynamicOffsetsAndPushes) {
    const Json blocks = capture(" -- env -C /" + std::string(kWindow).substr(3) + "3")
                            .at("passes")
                            .at(0)
                            .at("steps")
                            .at(0)
                            .at("constants");
    ASSERT_EQ(blocks.size(), 3);  // and not the one that the shader only declares
    EXPECT_EQ(floats_of(blocks[0]), (Json{1, 0.2F, 0, 1}));
    EXPECT_EQ(floats_of(blocks[1]), (Json{0, 0.4F, 1, 1}));
    EXPECT_EQ(floats_of(blocks[2]), Json::array({0.5}));
}

TEST_F(LayerTest, KeepsAFileThatIsNoTriggerAndPlaysOnIfItCannotWrite) {
    std::ofstream(folder_ / "notes") << "someone's work";
    const Outcome outcome = run(
        std::string("run --trigger notes --capture-frame 1 --capture-folder notes/a") + kWindow + "3", environment(""));
    expect_picture(outcome);
    EXPECT_EQ(contents_of(folder_ / "notes"), "someone's work");
    EXPECT_THAT(outcome.errors, HasSubstr("is not empty"));
    EXPECT_THAT(outcome.errors, HasSubstr("cannot write the capture"));
}

}  // namespace
}  // namespace vernier::tests
