// Odd sizes, changing sizes, and rectangles inside larger images.
#include <random>

#include "picture/picture_test.hpp"
#include "runner/describe.hpp"

namespace vernier::tests {
namespace {

template <typename Value, size_t kChannels>
tools::Image<Value, kChannels> padded(const tools::Image<Value, kChannels>& image, vnr_offset offset,
                                      const std::function<float()>& padding) {
    tools::Image<Value, kChannels> larger({image.size().width + offset.x + 5, image.size().height + offset.y + 3});
    std::ranges::generate(larger.values(), padding);
    for_each_pixel(image.size(), [&](uint32_t x, uint32_t y) {
        std::copy_n(&image.at(x, y), kChannels, &larger.at(x + offset.x, y + offset.y));
    });
    return larger;
}

// Puts each input inside a larger image: at the corner, or each at an odd offset of its own.
Alteration pad_inputs(bool with_offsets, const std::function<float()>& padding) {
    return [=](Input& input, int /*frame*/) {
        const auto offsets =
            with_offsets ? std::array<vnr_offset, 3>{{{3, 7}, {9, 1}, {1, 5}}} : std::array<vnr_offset, 3>{};
        input.images.color = padded(input.images.color, offsets[0], padding);
        input.images.depth = padded(input.images.depth, offsets[1], padding);
        input.images.motion = padded(input.images.motion, offsets[2], padding);
        input.edit = [=](FrameTextures& frame) {
            frame.color.offset = offsets[0];
            frame.depth.offset = offsets[1];
            frame.motion.offset = offsets[2];
        };
    };
}

TEST_P(EveryUpscaler, FillsPicturesOfAnySize) {
    for (const Size size : {Size{1, 1}, Size{2, 2}, Size{1, 200}, Size{63, 63}, Size{65, 33}, Size{1279, 719}}) {
        desc_.display_size = tools::to_api(size);
        const TestScene scene{.display = size, .backdrop = flat({0.2F, 0.5F, 0.8F}), .pan = {0.4F, -0.3F}};
        TestScene native = scene;
        native.ratio = [](int /*frame*/) { return 1.0F; };
        EXPECT_LT(largest_difference(Player(device_, desc_).play(scene, 2).back(), native.input(0, desc_).images.color),
                  1.0F / 255)
            << to_string(size);
    }
}

TEST_P(EveryUpscaler, RefusesImpossibleSizesAndCarriesOn) {
    const TestScene scene = busy_scene();
    Player player(device_, desc_);
    const Clip undisturbed = player.play(scene, 4);
    const Clip disturbed = player.play(scene, 4, [&](const Input& input, int /*frame*/) {
        const auto attempt = [&](vnr_size render_size, vnr_size display_size) {
            Input bad = input;
            bad.frame.render_size = render_size;
            bad.frame.display_size = display_size;
            return result_of([&] { player.step(bad); });
        };
        EXPECT_EQ(attempt({0, 32}, {96, 64}), VNR_ERROR_SIZE);
        EXPECT_EQ(attempt({48, 32}, {VNR_MAX_SIZE + 1, 64}), VNR_ERROR_SIZE);
        EXPECT_EQ(attempt({48, 32}, {40, 30}), VNR_ERROR_RATIO);
        EXPECT_EQ(attempt({24, 16}, {96, 64}), VNR_ERROR_RATIO);
    });
    EXPECT_TRUE(disturbed == undisturbed);

    desc_.display_size.width = device_.properties().largest_side + 1;
    EXPECT_EQ(result_of([&] { return Player(device_, desc_); }), VNR_ERROR_SIZE);
}

TEST_P(EveryUpscaler, IgnoresWhatLiesOutsideTheInputRectangles) {
    constexpr int kFrames = 8;
    const TestScene scene = busy_scene();
    Player player(device_, desc_);
    const ColorImage tight = player.play(scene, kFrames).back();
    std::minstd_rand random;
    for (const bool with_offsets : {false, true}) {
        const Clip in_nan = player.play(scene, kFrames, pad_inputs(with_offsets, [] { return NAN; }));
        const Clip in_noise = player.play(
            scene, kFrames, pad_inputs(with_offsets, [&] { return static_cast<float>(random() % 9999) - 999; }));
        EXPECT_TRUE(in_nan == in_noise) << with_offsets;
        // Coordinates round differently in a larger image, which can move one of a pixel's weights by a 64th.
        constexpr double kHalfATenBitStep = 66;  // dB
        EXPECT_GT(psnr(in_noise.back(), tight), kHalfATenBitStep) << with_offsets;
        EXPECT_LT(largest_difference(in_noise.back(), tight), 1.0F / 128) << with_offsets;
    }
}

TEST_P(EveryUpscaler, WritesTheOutputRectangleAndNothingElse) {
    constexpr int kFrames = 8;
    constexpr vnr_offset kOffset{13, 5};
    constexpr float kUntouched = 77;
    const TestScene scene = busy_scene();
    const ColorImage expected =
        padded(Player(device_, desc_).play(scene, kFrames).back(), kOffset, [] { return kUntouched; });

    const ColorImage blank(expected.size(), kUntouched);
    const HostImage output(device_, Format::kRgba16f, blank.size(), output_use(desc_));
    output.upload(blank.bytes());
    // On OpenGL the history must reach as far as the output's image.
    desc_.max_output_offset = on_vulkan() ? kOffset
                                          : vnr_offset{blank.size().width - desc_.display_size.width,
                                                       blank.size().height - desc_.display_size.height};
    Player(device_, desc_).play(scene, kFrames, [&](Input& input, int /*frame*/) {
        input.edit = [&](FrameTextures& frame) { frame.output = output.describe(kOffset); };
    });
    const ColorImage whole = output.picture();
    EXPECT_LT(largest_difference(whole, expected), 1.0F / 255);
    EXPECT_EQ(std::ranges::count(whole.values(), tools::Half(kUntouched)),
              std::ranges::count(expected.values(), tools::Half(kUntouched)));
}

TEST_P(TemporalUpscaler, KeepsItsHistoryWhenTheRenderSizeChangesEveryFrame) {
    constexpr int kFrames = 32;
    Player player(device_, desc_);
    for (const glm::vec2 pan : {glm::vec2(0), busy_scene().pan}) {
        TestScene scene{.pan = pan};
        const ColorImage truth = scene.truth(kFrames - 1);
        const double at_smallest_size = psnr(player.play(scene, kFrames).back(), truth);
        scene.ratio = [](int frame) { return 2 - 0.1F * static_cast<float>(frame * 3 % 7); };
        const auto drop_history = [](Input& input, int /*frame*/) { input.frame.reset = true; };
        const double changing = psnr(player.play(scene, kFrames).back(), truth);
        EXPECT_GT(changing, at_smallest_size - 1) << "pan " << pan.x;
        EXPECT_GT(changing, psnr(player.play(scene, kFrames, drop_history).back(), truth) + ours_or_rivals(2, 1))
            << "pan " << pan.x;
    }
}

TEST_P(TrainedUpscaler, BeatsBilinearAtEveryRatio) {
    constexpr int kFrames = 32;
    Player player(device_, desc_);
    desc_.upscaler = vnr_upscaler_find("bilinear");
    Player bilinear(device_, desc_);
    for (TestScene scene : {TestScene(), busy_scene()}) {
        const ColorImage truth = scene.truth(kFrames - 1);
        for (const float ratio : {1.0F, 1.1F, 1.3F, 1.5F, 1.7F, 2.0F, 2.5F, 3.0F}) {
            scene.ratio = [=](int /*frame*/) { return ratio; };
            EXPECT_GT(psnr(player.play(scene, kFrames).back(), truth),
                      psnr(bilinear.play(scene, kFrames).back(), truth) + 0.5)
                << "ratio " << ratio << ", pan " << scene.pan.x;
        }
    }
}

// A grid or a moiré is error that depends on where a pixel lies among the samples, which repeats every `period` pixels.
// Returns the RMS error of the worst such place less that of the best, along rows or columns.
double unevenness(const TestScene& scene, const Clip& clip, uint32_t period) {
    constexpr uint32_t kMargin = 4;
    std::vector<glm::dvec2> sums(size_t{2} * period, glm::dvec2(0));  // squared error and count; columns, then rows
    for (size_t frame = kSettled; frame < clip.size(); ++frame) {
        const ColorImage truth = scene.truth(static_cast<int>(frame));
        for_each_pixel(
            {scene.display.width - 2 * kMargin, scene.display.height - 2 * kMargin}, [&](uint32_t x, uint32_t y) {
                const float error = clip[frame].at(x + kMargin, y + kMargin, 1) - truth.at(x + kMargin, y + kMargin, 1);
                sums[x % period] += glm::dvec2(error * error, 1);
                sums[period + y % period] += glm::dvec2(error * error, 1);
            });
    }
    const auto rms = [](glm::dvec2 sum) { return std::sqrt(sum.x / sum.y); };
    const auto [best, worst] = std::ranges::minmax(sums, {}, rms);
    return rms(worst) - rms(best);
}

TEST_P(TrainedUpscaler, LeavesNoGridAtOddRatios) {
    const auto stripes = [](glm::vec2 position, int /*frame*/) {
        return glm::vec3(0.4F + 0.3F * std::sin(0.71F * position.x + 0.53F * position.y));
    };
    constexpr double kTwoEightBitSteps = 0.016;  // at the stripes' brightness
    desc_.display_size = {104, 68};
    Player player(device_, desc_);
    // Each is a whole number of periods large: 13 pixels to 10 samples, 17 to 10 and 5 to 2.
    for (const auto& [display, period, samples] :
         {std::tuple{Size{104, 65}, 13U, 10.0F}, {Size{102, 68}, 17U, 10.0F}, {Size{100, 65}, 5U, 2.0F}}) {
        const float ratio = static_cast<float>(period) / samples + 1e-4F;  // so that the render size is not rounded up
        const auto jitter_period = static_cast<int>(vnr_upscaler_jitter(desc_.upscaler, 0, ratio).period);
        for (const glm::vec2 pan : {glm::vec2(0), busy_scene().pan}) {
            const TestScene scene{
                .display = display, .ratio = [ratio](int /*frame*/) { return ratio; }, .backdrop = stripes, .pan = pan};
            EXPECT_LT(unevenness(scene, player.play(scene, kSettled + jitter_period), period), kTwoEightBitSteps)
                << "ratio " << ratio << ", pan " << pan.x;
        }
    }
}

}  // namespace
}  // namespace vernier::tests
