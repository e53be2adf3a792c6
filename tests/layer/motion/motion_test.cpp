// Object motion, through the layer, on a game whose own true motion the profile does not name.
#include <cstring>

#include "layer/temporal/plays.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kCast = "--cast 40 ";
constexpr int kEntranceFrame = 6;  // as in the game's cast.hpp

layer::Profile with_objects(layer::Profile profile = headless_profile()) {
    profile.objects.draws = {{.depth_write = true}};
    return profile;
}

// The game's own motion of a frame: the current uv minus the previous, on what moves.
class Velocity {
public:
    Velocity(const Play& play, int frame, uint32_t width = kWidth)
        : bytes_(contents_of(play.folder / (std::to_string(frame) + ".velocity"))), width_(width) {}

    [[nodiscard]] bool moves(uint32_t x, uint32_t y) const { return at(x, y, 0) != VNR_NO_MOTION; }
    [[nodiscard]] float at(uint32_t x, uint32_t y, size_t axis) const {
        uint16_t bits = 0;
        std::memcpy(&bits, &bytes_.at(4 * (size_t{y} * width_ + x) + 2 * axis), sizeof bits);
        return tools::Half(tools::Half::FromBits, bits);
    }

private:
    std::string bytes_;
    uint32_t width_;
};

// Dumps the motion that the upscaler is given, in four frames.
class DumpedPlay {
public:
    DumpedPlay(const std::string& arguments, const layer::Profile& profile, int first = 8, uint32_t width = kWidth)
        : play({.arguments =
                    arguments + " --stop " + std::to_string(first - 1) + " --frames " + std::to_string(first + 8),
                .profile = profile,
                .environment = "VERNIER_DUMP_TRIGGER=trigger",
                .at_stop =
                    "echo 4 >count; mv count trigger; for _ in $(seq 600); do [ -e trigger ] && sleep 0.1; done"}) {
        const tools::Sequence dump = tools::read_sequence(play.folder / "vernier-dump");
        for (size_t index = 0; index < dump.frames.size(); ++index) {
            motions.push_back(tools::read_frame_images(dump, index).motion);
            truths_.emplace_back(play, first + static_cast<int>(index), width);
        }
    }

    // Of the pixels that move by themselves, those whose motion is within 0.1 pixel of the truth.
    [[nodiscard]] double right_share() const {
        size_t moving = 0, right = 0;
        for (size_t index = 0; index < motions.size(); ++index) {
            const auto [width, height] = motions[index].size();
            for (uint32_t pixel = 0; pixel < width * height; ++pixel) {
                const uint32_t x = pixel % width, y = pixel / width;
                const auto error = [&](size_t axis, uint32_t side) {
                    return motions[index].at(x, y, axis) + truths_[index].at(x, y, axis) * static_cast<float>(side);
                };
                moving += truths_[index].moves(x, y) ? 1 : 0;
                right += truths_[index].moves(x, y) && std::hypot(error(0, width), error(1, height)) <= 0.1 ? 1 : 0;
            }
        }
        EXPECT_GT(moving, motions.at(0).size().area() / 3) << "too little moves";
        return static_cast<double>(right) / static_cast<double>(moving);
    }

    // Of the other pixels, those whose motion is not as in that play.
    [[nodiscard]] double changed_share(const DumpedPlay& other) const {
        size_t still = 0, changed = 0;
        for (size_t index = 0; index < motions.size(); ++index) {
            const auto [width, height] = motions[index].size();
            for (uint32_t pixel = 0; pixel < width * height; ++pixel) {
                const uint32_t x = pixel % width, y = pixel / width;
                const auto gap = [&](size_t axis) {
                    return motions[index].at(x, y, axis) - other.motions.at(index).at(x, y, axis);
                };
                still += truths_[index].moves(x, y) ? 0 : 1;
                changed += !truths_[index].moves(x, y) && std::hypot(gap(0), gap(1)) > 0.1 ? 1 : 0;
            }
        }
        return static_cast<double>(changed) / static_cast<double>(still);
    }

    Play play;
    std::vector<tools::MotionImage> motions;

private:
    std::vector<Velocity> truths_;
};

// The PSNR of the pixels that move by themselves, in the last six of 24 frames.
class CastJudge {
public:
    static constexpr int kFirst = 18, kEnd = 24;
    static inline const std::string kArguments = kCast + "--frames 24 ";

    [[nodiscard]] double score(const Play& play) const {
        double sum = 0, count = 0;
        for (int index = kFirst; index < kEnd; ++index) {
            const Pixels picture = play.frame(index), truth = truth_.frame(index);
            const Velocity velocity(alone, index);
            for (uint32_t at = 0; at < truth.size(); ++at) {
                if (at % 4 == 3 || !velocity.moves(at / 4 % kWidth, at / 4 / kWidth)) continue;
                sum += std::pow(static_cast<uint8_t>(picture.at(at)) - static_cast<uint8_t>(truth[at]), 2);
                ++count;
            }
        }
        return 10 * std::log10(255.0 * 255 * count / sum);
    }

    void expect_as_good_as_direct(const std::string& direct_arguments, const layer::Profile& profile) const {
        const Play layered({kArguments, with_objects(profile)});
        const double with = score(layered), without = score(Play({kArguments, profile}));
        const double direct =
            score(Play({.arguments = kArguments + direct_arguments, .program = "vernier_test_game_direct"}));
        std::printf("layer %.2f dB, direct %.2f dB, without object motion %.2f dB\n", with, direct, without);
        EXPECT_GT(with, direct - 0.5) << layered.log;
        EXPECT_GT(with, without + 1);
    }

    const Play alone{{kArguments + "--first-frame " + std::to_string(kFirst)}};

private:
    Truth truth_{kCast, kFirst, kEnd};
};

layer::Profile at_half_scale() {
    layer::Profile profile = headless_profile();
    constexpr int32_t kSceneSizeOffset = 320;
    profile.scale = {.factor = 0.5,
                     .targets = {{.name = "lit"}, {.name = "half depth"}},
                     .sizes = {{.binding = 0, .offset = kSceneSizeOffset}}};
    return profile;
}

TEST(ObjectMotion, IsWithinATenthOfAPixelAndLeavesTheRestToTheCamera) {
    const DumpedPlay with(kCast, with_objects()), without(kCast, headless_profile());
    std::printf("right on %.2f%% of moving pixels, and %.2f%% without object motion; %.3f%% of the rest changed\n",
                100 * with.right_share(), 100 * without.right_share(), 100 * with.changed_share(without));
    EXPECT_GE(with.right_share(), 0.99);
    EXPECT_LT(without.right_share(), 0.1);
    EXPECT_LT(with.changed_share(without), 0.001);
    EXPECT_THAT(with.play.log, Not(HasSubstr("no object motion")));
    // The game's alpha passes through, so it shows that the patched shaders draw the same.
    EXPECT_TRUE(alpha_of(with.play.frame(15)) == alpha_of(without.play.frame(15)));
}

TEST(ObjectMotion, FollowsThreadsSecondariesAndDynamicRenderingUnderRenderScale) {
    const DumpedPlay dumped(kCast + "--threads --dynamic-rendering", with_objects(at_half_scale()));
    EXPECT_EQ(dumped.motions.at(0).size().width, kWidth / 2) << dumped.play.log;
    std::printf("right on %.2f%% of moving pixels\n", 100 * dumped.right_share());
    EXPECT_GE(dumped.right_share(), 0.99);
}

TEST(ObjectMotion, FollowsIndirectAndMultiDraws) {
    for (const char* arguments : {"--indirect", "--indirect --staged --threads", "--multi-draw 1"}) {
        const DumpedPlay dumped(kCast + arguments, with_objects());
        std::printf("%s: right on %.2f%% of moving pixels\n", arguments, 100 * dumped.right_share());
        EXPECT_GE(dumped.right_share(), 0.99) << arguments << dumped.play.log;
    }
}

TEST(ObjectMotion, AnInstancedMultiDrawIsNamed) {
    EXPECT_THAT(Play({kCast + "--multi-draw 2 --frames 4", with_objects()}).log, HasSubstr("instanced multi-draws"));
}

// From frame 6 on the tone mapper is another, which upscale.at does not name.
TEST(ObjectMotion, WhenARuleStopsMatchingThePatchedGameDrawsAsWithoutTheLayer) {
    const std::string arguments = kCast + "--focus 6 --frames 9";
    const Play play({arguments, with_objects(at_half_scale())}), alone({arguments + " --first-frame 7"});
    EXPECT_THAT(play.log, HasSubstr("object motion begins"));
    EXPECT_THAT(play.log, HasSubstr("matches nothing"));
    for (const int index : {7, 8}) EXPECT_TRUE(play.frame(index) == alone.frame(index)) << index;
}

TEST(ObjectMotion, IsAsGoodAsADirectIntegration) {
    const CastJudge judge;
    std::printf("the game alone %.2f dB\n", judge.score(judge.alone));
    judge.expect_as_good_as_direct("", headless_profile());
}

TEST(ObjectMotion, LongAsGoodAsADirectIntegrationUnderRenderScale) {
    CastJudge().expect_as_good_as_direct("--divisor 2", at_half_scale());
}

TEST(ObjectMotion, LongWithAThousandFinerFiguresInALargerPicture) {
    const DumpedPlay dumped("--cast 1000 --detail 2 --size 960x544", with_objects(), 8, 960);
    std::printf("right on %.2f%% of moving pixels\n", 100 * dumped.right_share());
    EXPECT_GE(dumped.right_share(), 0.99) << dumped.play.log;
}

// The pixels of a frame in which that channel is far the brightest.
size_t count_tinted(const Pixels& pixels, size_t channel) {
    size_t count = 0;
    for (size_t at = 0; at < pixels.size(); at += 4) {
        const auto value = [&](size_t step) { return static_cast<uint8_t>(pixels[at + (channel + step) % 3]); };
        count += value(0) > 1.5 * std::max(value(1), value(2)) ? 1 : 0;
    }
    return count;
}

TEST(ObjectMotion, TheViewShowsANewcomerAndACutAsUnmatched) {
    constexpr size_t kRed = 0, kGreen = 1, kBlue = 2;
    layer::Profile profile = with_objects();
    profile.objects.never = {at_shader(kLace)};
    profile.objects.show_matches = true;
    const Play play({kCast + "--cut 9 --frames 11", profile});
    const auto count = [&](int frame, size_t channel) { return count_tinted(play.frame(frame), channel); };
    EXPECT_EQ(count(kEntranceFrame - 1, kRed), 0);
    EXPECT_GT(count(kEntranceFrame, kRed), 100);
    const Velocity velocity(play, kEntranceFrame);
    size_t moving = 0;
    for (uint32_t pixel = 0; pixel < kWidth * kHeight; ++pixel)
        moving += velocity.moves(pixel % kWidth, pixel / kWidth) ? 1 : 0;
    EXPECT_GT(count(kEntranceFrame, kGreen), moving / 2);
    EXPECT_LT(count(kEntranceFrame, kGreen) + count(kEntranceFrame, kRed), moving - 300) << "the cape is left out";
    EXPECT_GT(count(kEntranceFrame, kBlue), kWidth * kHeight / 2) << "the ground";
    EXPECT_EQ(count(kEntranceFrame + 1, kRed), 0);
    EXPECT_EQ(count(9, kGreen), 0);
    EXPECT_EQ(count(10, kRed), 0);
}

TEST(ObjectMotion, WhatCannotBeFollowedIsNamedAndKeepsTheCamerasMotion) {
    const std::vector<tools::MotionImage> cameras = DumpedPlay(kCast, headless_profile()).motions;
    const auto expect_cameras = [&](const layer::Profile::Objects& rules, const char* message) {
        layer::Profile profile = headless_profile();
        profile.objects = rules;
        const DumpedPlay dumped(kCast, profile);
        EXPECT_THAT(dumped.play.log, HasSubstr(message));
        EXPECT_TRUE(dumped.motions == cameras) << message;
    };
    expect_cameras({.draws = {at_shader(kShadow), {.shader = 1}}}, "objects.draws selects no draw");
    expect_cameras({.draws = {at_shader(kSkin)}, .triangles = 50}, "raise objects.triangles");
}

TEST(ObjectMotion, RulesThatComeAfterTheStartAskForARestart) {
    const Play play({.arguments = kCast + "--stop 1",
                     .profile = headless_profile(),
                     .at_stop = "printf '[objects]\\ndraws = { depth_write = true }' >>profile.toml"});
    EXPECT_THAT(play.log, HasSubstr("no object motion for objects.draws: the game began without such rules"));
    EXPECT_THAT(play.log, Not(HasSubstr("no upscale")));
}

#ifdef VERNIER_SWIFTSHADER
TEST(ObjectMotion, LongADeviceWithoutTransformFeedbackIsNamedAndDrawsAsWithoutTheRules) {
    layer::Profile profile = headless_profile();
    profile.upscale.upscaler = "fast";
    const std::string driver = "VK_ICD_FILENAMES=" VERNIER_SWIFTSHADER " VK_DRIVER_FILES=" VERNIER_SWIFTSHADER;
    const Play with({kCast + "--frames 4", with_objects(profile), driver});
    EXPECT_THAT(with.log, HasSubstr("the device lacks VK_EXT_transform_feedback"));
    EXPECT_THAT(with.log, HasSubstr("upscaling"));
    EXPECT_TRUE(with.frame(3) == Play({kCast + "--frames 4", profile, driver}).frame(3));
}
#endif

}  // namespace
}  // namespace vernier::tests
