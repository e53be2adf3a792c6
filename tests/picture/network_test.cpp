// A network's weights and forms. Its hard cases are those of every temporal upscaler.
#include <random>

#include "picture/picture_test.hpp"
#include "support/weights_file.hpp"

namespace vernier::tests {
namespace {

class Network : public EveryUpscaler {
protected:
    static constexpr int kFrames = 12;

    // No multiple of any tile.
    Network() { desc_.display_size = {scene_.display.width = 83, scene_.display.height = 45}; }

    Clip play_with(const std::string& weights) {
        vnr_context_desc desc = desc_;
        give_weights(desc, weights);
        return Player(device_, desc).play(scene_, kFrames);
    }

    TestScene scene_ = busy_scene();
};
INSTANTIATE_TEST_SUITE_P(, Network, testing::ValuesIn(forms_where(&vnr_upscaler::takes_weights)),
                         testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Network);

TEST_P(Network, FollowsTheHostsWeights) {
    const Clip shipped = play_with(WeightsFile().bytes());
    EXPECT_FALSE(play_with(altered_weights()) == shipped);
    if (with_tested_weights(desc_).weights == nullptr) {
        EXPECT_TRUE(Player(device_, desc_).play(scene_, kFrames) == shipped);
    }
}

// Training that has gone astray leaves such numbers, and sums of them overflow.
TEST_P(Network, GivesFinitePicturesWithAnyWeightsThatItTakes) {
    std::minstd_rand random(1);  // NOLINT(cert-msc51-cpp)
    for (const float largest : {0.0F, 3.0F, 65504.0F}) {
        WeightsFile file;
        std::ranges::generate(file.numbers, [&] { return largest * (static_cast<float>(random() % 201) / 100 - 1); });
        EXPECT_TRUE(std::ranges::all_of(play_with(file.bytes()), is_finite_and_not_negative)) << largest;
    }
}

TEST_P(Network, GivesOnePictureInEveryFormThatTheDeviceHas) {
    const ColorImage truth = scene_.truth(kFrames - 1);
    desc_.inference = VNR_INFERENCE_FP32;
    const ColorImage expected = Player(device_, desc_).play(scene_, kFrames).back();
    for (const vnr_inference form : {VNR_INFERENCE_FP16, VNR_INFERENCE_INT8, VNR_INFERENCE_MATRICES}) {
        desc_.inference = form;
        const vnr_result result = result_of([&] {
            Player player(device_, desc_);
            const ColorImage picture = player.play(scene_, kFrames).back();
            EXPECT_EQ(player.form().inference, form);
            EXPECT_GT(psnr(picture, expected), kSameDecibels) << form;
            EXPECT_NEAR(psnr(picture, truth), psnr(expected, truth), 0.05) << form;
        });
        if (result != VNR_OK) {
            ASSERT_EQ(result, VNR_ERROR_UNSUPPORTED);
            GTEST_SKIP() << vnr_error_message();
        }
    }
}

}  // namespace
}  // namespace vernier::tests
