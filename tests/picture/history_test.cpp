// History sharpens what stays, and lets go of what has changed.
#include <glm/geometric.hpp>

#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

// The forms in which trails are hardest and easiest to avoid.
std::vector<vnr_context_desc> with_and_without_object_motion(const vnr_context_desc& desc) {
    vnr_context_desc leanest = desc;
    leanest.options.motion = VNR_MOTION_CAMERA;
    leanest.conventions.color = VNR_COLOR_TONE_MAPPED;
    return {desc, leanest};
}

// On the third frame without the card, under 5% of its contrast is left.
void expect_no_trace(Player& player, TestScene scene, int removed_on) {
    const int frames = removed_on + 3;
    scene.card->removed_on = removed_on;
    const ColorImage picture = player.play(scene, frames).back();
    // Any trace has moved on with the backdrop, from where the card was last seen.
    Card& trace = *scene.card;
    trace.centre += (trace.velocity - scene.pan) * static_cast<float>(removed_on - 1);
    trace.velocity = scene.pan;
    trace.removed_on = INT32_MAX;
    const ColorImage with_card = scene.truth(frames - 1);
    scene.card.reset();
    // What was hidden has had only three frames to sharpen, as after a cut. That blur is no trace of a flat card.
    const auto cut = [&](Input& input, int frame) { input.frame.reset |= frame == removed_on; };
    const ColorImage without_card = scene.truth(frames - 1);
    const double blur = remnant(player.play(scene, frames, cut).back(), with_card, without_card);
    EXPECT_LT(remnant(picture, with_card, without_card) - blur, 0.05) << "pan " << scene.pan.x;
}

void expect_no_trace(Device& device, const vnr_context_desc& desc, const Pattern& backdrop, const Pattern& card) {
    for (const vnr_context_desc& form : with_and_without_object_motion(desc)) {
        SCOPED_TRACE(testing::Message() << "vnr_motion " << form.options.motion);
        Player player(device, form);
        expect_no_trace(player, {.backdrop = backdrop, .card = Card{.pattern = card}}, kSettled);
        const Card moving{.centre = {30, 36}, .velocity = {1.3F, -0.5F}, .pattern = card};
        expect_no_trace(player, {.backdrop = backdrop, .card = moving, .pan = {0.4F, -0.2F}}, kSettled);
    }
}

TEST_P(TrainedUpscaler, ARemovedObjectIsGoneInThreeFrames) {
    expect_no_trace(device_, desc_, detailed, flat({0.9F, 0.1F, 0.05F}));
}

TEST_P(TrainedUpscaler, ARemovedObjectThatDiffersInHueAloneIsGoneInThreeFrames) {
    // Green is the same in both, and so is Rec. 709 luminance in the first and (r + 2 g + b) / 4 in the second.
    const Pattern backdrop = flat({0.4F, 0.3F, 0.3F});
    expect_no_trace(device_, desc_, backdrop, flat({0.2F, 0.3F, 0.889F}));
    expect_no_trace(device_, desc_, backdrop, flat({0.6F, 0.3F, 0.1F}));
}

TEST_P(TrainedUpscaler, ARemovedObjectIsGoneInThreeFramesAtRatioOneToo) {
    Player player(device_, desc_);
    const auto native = [](int /*frame*/) { return 1.0F; };
    expect_no_trace(player, {.ratio = native, .card = Card{}}, kSettled);
    const Card moving{.centre = {30, 36}, .velocity = {1.3F, -0.5F}};
    expect_no_trace(player, {.ratio = native, .card = moving, .pan = {0.4F, -0.2F}}, kSettled);
}

TEST_P(TemporalUpscaler, AWireHeldForSixtyFramesIsGoneInThree) {
    const Card wire{.centre = {48.3F, 32}, .size = {0.8F, 50}, .pattern = flat(glm::vec3(1))};
    for (const vnr_context_desc& form : with_and_without_object_motion(desc_)) {
        SCOPED_TRACE(testing::Message() << "vnr_motion " << form.options.motion);
        Player player(device_, form);
        expect_no_trace(player, {.backdrop = flat(glm::vec3(0.02F)), .card = wire}, 60);
    }
}

// `frames` after light changes by a tenth, at most `share` of the change is still missing.
void expect_light_followed(Device& device, const vnr_context_desc& desc, const Pattern& backdrop, int frames,
                           double share) {
    for (const vnr_context_desc& form : with_and_without_object_motion(desc)) {
        Player player(device, form);
        const auto lit = [&](float gain, int from) {
            const auto relight = [&](Input& input, int frame) {
                scale_color(input.images.color, frame >= from ? gain : 1);
            };
            return player.play({.backdrop = backdrop}, kSettled + frames, relight).back();
        };
        for (const float gain : {0.9F, 1.1F}) {
            EXPECT_LT(remnant(lit(gain, kSettled), lit(1, 0), lit(gain, 0)), share)
                << gain << " after " << frames << " frames, vnr_motion " << form.options.motion;
        }
    }
}

TEST_P(TrainedUpscaler, FollowsATenthMoreOrLessLightWithinSixFrames) {
    expect_light_followed(device_, desc_, smooth, 6, 0.25);
}

// Where every sample lies on a hard edge the change hides under aliasing, and takes longer. See docs/temporal.md.
TEST_P(TrainedUpscaler, FollowsATenthMoreOrLessLightAmongHardEdgesWithinTwelveFrames) {
    expect_light_followed(device_, desc_, detailed, 6, 0.4);
    expect_light_followed(device_, desc_, detailed, 12, 0.2);
}

TEST_P(TrainedUpscaler, FollowsATextureThatScrollsWithoutMotionWithinSixFrames) {
    for (const vnr_context_desc& form : with_and_without_object_motion(desc_)) {
        Player player(device_, form);
        for (const float speed : {0.2F, 1.0F}) {
            const TestScene scene{.backdrop = [=](glm::vec2 position, int frame) {
                return smooth(position + glm::vec2(speed * static_cast<float>(std::max(frame - kSettled, 0)), 0),
                              frame);
            }};
            const Clip clip = player.play(scene, kSettled + 19);
            for (const int frame : {kSettled + 6, kSettled + 18}) {
                // Ahead of a perfect picture that is six frames old.
                EXPECT_GT(psnr(clip[frame], scene.truth(frame)), psnr(scene.truth(frame - 6), scene.truth(frame)) + 2)
                    << "speed " << speed << ", frame " << frame << ", vnr_motion " << form.options.motion;
            }
        }
    }
}

TEST_P(TemporalUpscaler, AStillFlareDoesNotShimmerWithOrWithoutAReactiveMask) {
    const auto flare = [](glm::vec2 position) { return 6 * std::exp(-glm::distance(position, {48, 32}) / 3); };
    const TestScene scene{
        .backdrop = [&](glm::vec2 position, int frame) { return smooth(position, frame) + flare(position); }};
    desc_.options.reactive_mask = true;
    Player player(device_, desc_);
    for (const float strength : {0.0F, 1.0F}) {
        const Clip clip = player.play(scene, kSettled + 8, [&](Input& input, int /*frame*/) {
            tools::MaskImage& mask = input.images.reactive = tools::MaskImage(input.images.color.size());
            for_each_pixel(mask.size(), [&](uint32_t x, uint32_t y) {
                mask.at(x, y) = strength * std::min(flare(2.0F * glm::vec2(x, y) + 1.0F), 1.0F);
            });
        });
        for (size_t frame = kSettled; frame < clip.size(); ++frame) {
            EXPECT_LT(largest_difference(clip[frame], clip[frame - 1]), 4.0F / 255) << "mask " << strength;
        }
    }
}

// Each lap ends as well as it does in a context that started a little earlier.
void expect_no_drift(Device& device, const vnr_context_desc& desc, const TestScene& scene) {
    constexpr int kFrames = 2000;
    constexpr int kLap = 250;
    constexpr int kYouth = 3 * kSettled;
    const ColorImage black(scene.display);
    Player old(device, desc);
    Player young(device, desc);
    for (int frame = 0; frame < kFrames; ++frame) {
        Input input = scene.input(frame, desc);
        const ColorImage picture = old.step(input);
        ASSERT_TRUE(is_finite_and_not_negative(picture)) << frame;
        const int left = kLap - 1 - frame % kLap;
        if (left > kYouth) {
            continue;
        }
        input.frame.reset = left == kYouth;
        const ColorImage fresh = young.step(input);
        if (left == 0) {
            const ColorImage truth = scene.truth(frame);
            EXPECT_GT(psnr(picture, truth), psnr(fresh, truth) - 0.2) << frame;
            EXPECT_NEAR(remnant(picture, fresh, black), 1, 0.004) << "brightness, " << frame;
            EXPECT_LT(largest_difference(picture, truth), largest_difference(fresh, truth) + 0.05F) << frame;
        }
    }
}

TEST_P(TrainedUpscaler, TwoThousandFramesOfAStillSceneDoNotDrift) { expect_no_drift(device_, desc_, {.card = Card{}}); }

TEST_P(TrainedUpscaler, TwoThousandFramesOfASlowSceneDoNotDrift) {
    expect_no_drift(device_, desc_, {.card = Card{.velocity = {0.021F, 0.004F}}, .pan = {0.013F, -0.002F}});
}

TEST_P(EveryUpscaler, GivesTheSameBytesInANewContextAndAfterAReset) {
    const Clip first = Player(device_, desc_).play(busy_scene(), 8);
    Player player(device_, desc_);
    EXPECT_TRUE(player.play(busy_scene(), 8) == first);
    player.play({.backdrop = flat({NAN, 60000, -1}), .pan = {9, 9}}, 3);
    EXPECT_TRUE(player.play(busy_scene(), 8) == first);
}

TEST_P(EveryUpscaler, GivesTheSamePictureWhenFramesSwitchToTheOtherStage) {
    if (!has_compute() || desc_.upscaler->compute_only) {
        GTEST_SKIP() << "there is one stage";
    }
    constexpr int kFrames = 16;
    vnr_options other = desc_.options;
    other.stage = other.stage == VNR_STAGE_COMPUTE ? VNR_STAGE_FRAGMENT : VNR_STAGE_COMPUTE;
    desc_.other_options = &other;
    desc_.other_option_count = 1;
    Player player(device_, desc_);
    const ColorImage expected = player.play(busy_scene(), kFrames).back();
    const auto forget = [](Input& input, int /*frame*/) { input.frame.reset = true; };
    const double without_history = psnr(player.play(busy_scene(), kFrames, forget).back(), expected);
    for (const int switched_on : {0, kFrames - 2}) {
        const Clip clip = player.play(busy_scene(), kFrames, [&](Input& input, int frame) {
            input.frame.options = frame >= switched_on ? &other : nullptr;
        });
        // A driver may round a draw's history otherwise than a dispatch's, and single pixels then decide differently.
        // sgsr2's stages are two variants of its algorithm, which owe only more than a picture without history.
        const double limit = ours_or_rivals(kSameDecibels, std::min(without_history + 6, kSameDecibels));
        EXPECT_GT(psnr(clip.back(), expected), limit) << switched_on;
    }
}

}  // namespace
}  // namespace vernier::tests
