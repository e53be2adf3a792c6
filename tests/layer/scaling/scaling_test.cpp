// Render scale, through the layer, on a game that draws at the window's size.
#include "layer/temporal/plays.hpp"

namespace vernier::tests {
namespace {

using layer::Profile;
using layer::SizeRule;
using layer::TargetRule;
using testing::HasSubstr;
using testing::Not;

constexpr int32_t kSceneSizeOffset = 320, kPushedSizeOffset = 16;  // in the game's shaders/frame.glsl

Profile scaled_profile(double factor = 0.5) {
    Profile profile = headless_profile();
    profile.scale = {.factor = factor,
                     .targets = {{.name = "lit"}, {.name = "half depth"}},
                     .sizes = {{.binding = 0, .offset = kSceneSizeOffset}}};
    return profile;
}

Profile with_glass(Profile profile) {
    const std::optional<uint64_t> glass = at_shader(kGlass).shader;
    profile.scale.targets.insert(profile.scale.targets.end(), {{.name = "behind"}, {.name = "small behind"}});
    profile.scale.sizes.push_back({.shader = glass, .offset = kPushedSizeOffset});
    profile.scale.sizes.push_back({.shader = glass, .offset = kPushedSizeOffset + 8, .kind = VNR_SIZE_RECIPROCAL});
    return profile;
}

// The game draws its scene at half size by itself, and the layer only replaces the stretch.
Profile halved_profile() {
    Profile profile = headless_profile();
    profile.upscale = {.at = at_shader(kStretch), .replace = true};
    return profile;
}

Pixels part_of(const Pixels& pixels, size_t x, size_t y, size_t width, size_t height) {
    Pixels part;
    for (size_t row = y; row < y + height; ++row) part += pixels.substr(4 * (row * kWidth + x), 4 * width);
    return part;
}

Pixels unscaled_frame(const std::string& arguments, int index) {
    const std::string range = " --first-frame " + std::to_string(index) + " --frames " + std::to_string(index + 1);
    return Play({arguments + range}).frame(index);
}

TEST(RenderScale, AtHalfItIsAsGoodAsADirectIntegrationAndTheUiIsExact) {
    const Truth truth("", 26, 32);
    const Play layered({"--frames 32", scaled_profile()});
    const double direct =
        truth.score(Play({.arguments = "--divisor 2 --frames 32", .program = "vernier_test_game_direct"}));
    std::printf("layer %.2f dB, direct %.2f dB\n", truth.score(layered), direct);
    EXPECT_GT(truth.score(layered), direct - 0.5);
    EXPECT_THAT(layered.log, HasSubstr("upscaling 78x46 to 156x92"));
    EXPECT_THAT(layered.log, Not(HasSubstr("no upscale")));

    const Pixels plain = unscaled_frame("", 31);
    EXPECT_EQ(part_of(layered.frame(31), 0, 69, 39, 23), part_of(plain, 0, 69, 39, 23));
    EXPECT_EQ(part_of(layered.frame(31), 111, 19, 12, 8), part_of(plain, 111, 19, 12, 8));
}

TEST(RenderScale, CopiesBlitsAndPushedSizesAreAsInAGameOfThatSize) {
    const Pixels halved = Play({"--glass 99 --divisor 2", halved_profile()}).frame(7);
    const Play play({"--glass 99", with_glass(scaled_profile())});
    // The cleared tag has one size in the game's pixels, so it is left out.
    const auto without_tag = [&](Pixels pixels) {
        for (size_t row = 70; row < kHeight; ++row) pixels.replace(4 * (row * kWidth + 118), 152, 152, '\0');
        return pixels;
    };
    EXPECT_GT(psnr(without_tag(play.frame(7)), without_tag(halved)), 50) << play.log;
    const auto green_at = [&](size_t x, size_t y) {
        return static_cast<uint8_t>(part_of(play.frame(7), x, y, 1, 1)[1]);
    };
    EXPECT_LT(green_at(143, 87), 30);
    EXPECT_GT(green_at(136, 80), 60);
}

TEST(RenderScale, ADispatchCanBeNamedByItsShader) {
    Profile profile = scaled_profile();
    const Pixels expected = Play({"--frames 4", profile}).frame(3);
    profile.scale.targets = {{.name = "half depth"}};
    profile.scale.also = {at_shader(kFog)};
    EXPECT_TRUE(Play({"--frames 4", profile}).frame(3) == expected);
}

TEST(RenderScale, ThreadsSecondariesStagingAndDynamicRenderingChangeNothing) {
    const Truth truth("", 22, 24);
    const double single = truth.score(Play({"--frames 24", scaled_profile()}));
    for (const std::string arguments : {"--threads --staged", "--threads --dynamic-rendering"}) {
        const Play play({arguments + " --frames 24", scaled_profile()});
        EXPECT_THAT(play.log, HasSubstr("upscaling 78x46")) << arguments;
        EXPECT_NEAR(truth.score(play), single, 0.3) << arguments << play.log;
    }
}

// The new profile knows nothing of the upload, and must ask the GPU.
TEST(RenderScale, ASizeThatWasUploadedOnceIsFoundAfterTheProfileIsSaved) {
    const Play play({.arguments = "--staged --stop 3 --frames 16",
                     .profile = scaled_profile(1),
                     .at_stop = "sed -i 's/^factor = 1/factor = 0.7/' profile.toml"});
    EXPECT_THAT(play.log, HasSubstr("upscaling 110x64 to 156x92"));
    EXPECT_GT(Truth("", 15, 16).score(play), 34) << play.log;
}

TEST(RenderScale, TheAnalyzerDraftsTheRulesAndNamesWhatItCannotScale) {
    const Play capture({.arguments = "--glass 99 --veil --frames 4",
                        .environment = "VERNIER_LAYER=1 VERNIER_CAPTURE_FRAME=2",
                        .window = true});
    const std::string report = contents_of(capture.folder / "vernier-capture/report.html");
    EXPECT_THAT(report, testing::ContainsRegex("Cannot be scaled<td><a [^>]*>pass 8</a>, step 5. It samples image"));
    EXPECT_EQ(report.find("Cannot be scaled"), report.rfind("Cannot be scaled"));

    const layer::ProfileReading draft = layer::read_profile_file(capture.folder / "vernier-capture/profile.toml");
    ASSERT_TRUE(draft.profile.has_value());
    Profile profile = edited(*draft.profile);
    EXPECT_FALSE(profile.scale.is_on());
    profile.scale.factor = 0.5;
    const Play drafted({.arguments = "--glass 99", .profile = profile, .window = true});
    EXPECT_TRUE(drafted.frame(7) == Play({"--glass 99", with_glass(scaled_profile())}).frame(7)) << drafted.log;
}

// The game's texture is darker at each level, so a wrong level shows in the brightness.
TEST(RenderScale, TexturesKeepTheirLevelOfDetail) {
    const auto brightness = [](const Pixels& pixels) {
        double sum = 0;
        for (size_t green = 1; green < pixels.size(); green += 4) sum += static_cast<uint8_t>(pixels[green]);
        return sum / (kWidth * kHeight);
    };
    const double native = brightness(unscaled_frame("--textured", 7));
    Profile profile = scaled_profile();
    profile.scale.sampler_bias = -1 / vnr_upscaler_mip_bias(nullptr, 2);  // one level
    EXPECT_NEAR(brightness(Play({"--textured", profile}).frame(7)), native, 1);
    profile.scale.sampler_bias = 0;
    EXPECT_LT(brightness(Play({"--textured", profile}).frame(7)), native - 3);
}

TEST(RenderScale, APostPassSeesTheDepthAtFullSize) {
    Profile profile = scaled_profile();
    profile.upscale.at = at_shader(kFocus);
    const Pixels native = unscaled_frame("--focus 0", 9);
    for (const std::string arguments : {"", "--threads"}) {
        const Play play({arguments + " --focus 0 --frames 10", profile});
        EXPECT_THAT(play.log, HasSubstr("upscaling 78x46"));
        EXPECT_GT(psnr(play.frame(9), native), 29) << arguments << play.log;
    }
}

TEST(RenderScale, UiInTheScenesOwnPassIsNative) {
    Profile profile = scaled_profile();
    profile.upscale.at = at_shader(kPaint);
    profile.skips.clear();
    for (const std::string arguments : {"--labels --no-smoothing", "--labels --no-smoothing --dynamic-rendering"}) {
        const Play play({arguments, profile});
        const Pixels native = unscaled_frame(arguments, 7);
        EXPECT_THAT(play.log, HasSubstr("upscaling 78x46"));
        EXPECT_GT(psnr(play.frame(7), native), 28) << play.log;
        // The label has no green at all, and its neighbours have.
        const auto outline = [](const Pixels& pixels) {
            std::string shape;
            const Pixels part = part_of(pixels, 112, 65, 10, 8);
            for (size_t green = 1; green < part.size(); green += 4) shape += part[green] == 0 ? '#' : '.';
            return shape;
        };
        EXPECT_EQ(outline(play.frame(7)), outline(native));
        EXPECT_EQ(std::ranges::count(outline(native), '#'), 24);
    }
}

// Frame 6 is already drawn small when the layer learns that its tone mapper is another.
TEST(RenderScale, WhenTheAnchorGoesThatFrameIsStretchedAndTheNextIsTheGames) {
    const Play native({"--focus 6 --first-frame 6 --frames 9"});
    for (const std::string arguments : {"", "--threads"}) {
        const Play play({arguments + " --focus 6 --frames 9", scaled_profile()});
        EXPECT_THAT(play.log, HasSubstr("upscaling 78x46"));
        EXPECT_THAT(play.log, HasSubstr("matches nothing"));
        EXPECT_GT(psnr(play.frame(6), native.frame(6)), 27) << arguments;
        EXPECT_TRUE(play.frame(7) == native.frame(7)) << arguments;
        EXPECT_TRUE(play.frame(8) == native.frame(8)) << arguments;
    }
}

// That is known only at submission, when the frame may have been shaded with the wrong size.
TEST(RenderScale, WhenASizeGoesThatFrameRepeatsTheLastAndTheNextIsTheGames) {
    Profile profile = with_glass(scaled_profile());
    const Play play({"--glass 5", profile});
    EXPECT_THAT(play.log, HasSubstr("scale.sizes[1] = " + to_string(profile.scale.sizes[1]) + " finds no size"));
    EXPECT_TRUE(play.frame(4) != play.frame(3));
    EXPECT_TRUE(play.frame(5) == play.frame(4));
    EXPECT_TRUE(play.frame(6) == unscaled_frame("--glass 5", 6));

    profile.scale.sizes[1].optional = profile.scale.sizes[2].optional = true;
    EXPECT_THAT(Play({"--glass 5", profile}).log, Not(HasSubstr("no upscale")));
}

TEST(RenderScale, RulesThatMissSomethingAreNamedAndNoFrameIsTouched) {
    const Play plain({"--frames 6"});
    const auto expect_untouched = [&](void (*spoil)(Profile::Scaling&), const std::string& message) {
        Profile profile = scaled_profile();
        spoil(profile.scale);
        const Play play({"--frames 6", profile});
        EXPECT_THAT(play.log, HasSubstr(message));
        for (int index = 0; index < 6; ++index) EXPECT_TRUE(play.frame(index) == plain.frame(index)) << message;
    };
    expect_untouched([](Profile::Scaling& rules) { rules.targets.pop_back(); }, "\"depth\" } before upscale.at");
    expect_untouched([](Profile::Scaling& rules) { rules.sizes[0].offset = 0; }, "finds no size of the scene");
    expect_untouched([](Profile::Scaling& rules) { rules.sizes[0].offset = 60000; }, "finds no size of the scene");
}

// A software renderer takes far longer than a millisecond for these frames.
TEST(RenderScale, TheControllerLowersTheScaleWhenFramesAreSlow) {
    Profile profile = scaled_profile();
    profile.scale.frames_per_second = 1000;
    const Play hurried({"--shading 200 --frames 16", profile});
    EXPECT_THAT(hurried.log, HasSubstr("upscaling 156x92 to 156x92"));
    EXPECT_THAT(hurried.log, HasSubstr("scale.factor is reached"));
    EXPECT_THAT(hurried.log, Not(HasSubstr("no upscale")));
    const Play native({"--shading 200 --frames 16"});
    for (int index = 0; index < 16; ++index) EXPECT_GT(psnr(hurried.frame(index), native.frame(index)), 28) << index;
}

TEST(RenderScale, LongListOfFactorsAndGames) {
    const Pixels native = unscaled_frame("--glass 99 --no-smoothing", 23);
    const Truth truth("", 26, 32);
    double last = 0;
    for (const double factor : {0.33, 0.5, 0.59, 0.75, 0.9}) {
        const Play play({"--glass 99 --threads --staged --frames 24", with_glass(scaled_profile(factor))});
        EXPECT_GT(psnr(play.frame(23), native), 29) << factor << play.log;
        const double score = truth.score(Play({"--frames 32", scaled_profile(factor)}));
        std::printf("factor %.2f: %.2f dB\n", factor, score);
        EXPECT_GT(score, std::exchange(last, score)) << factor;
    }

    Profile replacing = scaled_profile(0.75);
    replacing.upscale = halved_profile().upscale;
    const Play resized({"--size 156x90 --divisor 3 --resize 6 --frames 16", replacing});
    EXPECT_THAT(resized.log, HasSubstr("upscaling 58x34 to 156x90"));

    const Play replayed({"--replay --frames 16", scaled_profile()});
    EXPECT_TRUE(replayed.frame(15) == Play({"--replay --frames 16"}).frame(15));

    const Play plain({"--frames 12"});
    for (const std::string arguments : {"", "--threads", "--late"}) {
        Profile profile = scaled_profile();
        if (arguments == "--late") profile.frame.boundary.reset();
        const Play paused({.arguments = arguments + " --pause 5 --frames 12", .profile = profile, .window = true});
        for (int index = 6; index < 12; ++index)
            EXPECT_GT(psnr(paused.frame(index), plain.frame(index)), 28) << arguments << index << paused.log;
    }
}

TEST(ScaleSize, ScalesEachKindAndLeavesAllElse) {
    const auto scaled = [](auto pair, vnr_size_kind kind) {
        const bool is_found = vnr_scale_size(pair.data(), sizeof pair, 0, kind, {1916, 1078}, {0.5F, 0.75F});
        return is_found ? std::optional(pair) : std::nullopt;
    };
    using Floats = std::array<float, 2>;
    using Integers = std::array<uint32_t, 2>;
    EXPECT_EQ(scaled(Integers{1916, 1078}, VNR_SIZE_PIXELS), (Integers{958, 809}));
    EXPECT_EQ(scaled(Floats{480, 272}, VNR_SIZE_PIXELS), (Floats{240, 204}));
    EXPECT_EQ(scaled(Floats{1.0F / 1920, 1.0F / 1080}, VNR_SIZE_RECIPROCAL), (Floats{1.0F / 960, 1.0F / 1080 / 0.75F}));
    EXPECT_EQ(scaled(Floats{1, 0.5F}, VNR_SIZE_UV), (Floats{0.5F, 0.375F}));
    EXPECT_EQ(scaled(Floats{8, 8}, VNR_SIZE_LENGTH), (Floats{6, 8}));
    for (const Floats other : {Floats{1078, 1916}, Floats{1925, 1078}, Floats{0, 0}, Floats{NAN, INFINITY}}) {
        for (const vnr_size_kind kind : {VNR_SIZE_PIXELS, VNR_SIZE_RECIPROCAL, VNR_SIZE_UV})
            EXPECT_FALSE(scaled(other, kind)) << other[0] << " as " << kind;
    }
    Integers size{1916, 1078};
    EXPECT_FALSE(vnr_scale_size(size.data(), sizeof size - 1, 0, VNR_SIZE_PIXELS, {1916, 1078}, {0.5F, 0.5F}));
    EXPECT_FALSE(vnr_scale_size(size.data(), sizeof size, SIZE_MAX, VNR_SIZE_PIXELS, {1916, 1078}, {0.5F, 0.5F}));
    EXPECT_FALSE(vnr_scale_size(size.data(), sizeof size, 0, VNR_SIZE_PIXELS, {1916, 1078}, {0, NAN}));
    EXPECT_EQ(size, (Integers{1916, 1078}));
}

TEST(RenderScale, AReplayedCommandBufferMayReadTheSceneUnlessItMayStillBeRunning) {
    const Play patient({"--inspect --frames 16", scaled_profile()});
    EXPECT_THAT(patient.log, HasSubstr("upscaling 78x46"));
    EXPECT_THAT(patient.log, Not(HasSubstr("no upscale")));
    const Play hasty({"--inspect --simultaneous --frames 16", scaled_profile()});
    EXPECT_THAT(hasty.log, HasSubstr("replayed with SIMULTANEOUS_USE"));
    EXPECT_TRUE(hasty.frame(15) == unscaled_frame("", 15));
}

}  // namespace
}  // namespace vernier::tests
