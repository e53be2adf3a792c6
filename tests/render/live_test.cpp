#include <gmock/gmock.h>

#include "render/demo/shapes.hpp"
#include "render/headless_game.hpp"
#include "support/gpu_test.hpp"

namespace vernier::tests {
namespace {

using namespace tools;
using namespace tools::render;

class LiveTest : public GpuTest {
protected:
    static constexpr Size kDisplay = {96, 64};
    const Scene scene_ = {.materials = {{.base_color = {4, 2, 1, 1}, .unlit = true}}, .objects = {{box(1, 1, 1)}}};
};

float largest_difference(const ColorImage& corner, const ColorImage& whole) {
    float largest = 0;
    for (uint32_t y = 0; y < corner.size().height; ++y) {
        for (uint32_t x = 0; x < corner.size().width; ++x) {
            largest = std::max(largest, std::abs(float{corner.at(x, y)} - float{whole.at(x, y)}));
        }
    }
    return largest;
}

TEST_F(LiveTest, ACornerOfLargerImagesGetsTheSamePictureAndGlow) {
    constexpr Size kCorner = {48, 32};
    constexpr float kStrongBloom = 0.5F;
    Renderer renderer(device_, scene_);
    const View view = view_of(scene_, {}, kDisplay, 0);
    const auto draw = [&](const LiveScene& live, Size size) {
        LiveFrame frame;
        gpu::run_once(device_, [&](VkCommandBuffer commands) {
            renderer.prepare(commands, view);
            frame = live.draw(commands, renderer, view, size);
        });
        return read_back<ColorImage>(*frame.color);
    };
    const LiveScene roomy(device_, kDisplay, kStrongBloom);
    const ColorImage tight = draw(LiveScene(device_, kCorner, kStrongBloom), kCorner);
    EXPECT_GT(largest_difference(tight, draw(roomy, kDisplay)), 1);
    // The glow is built from copies no wider than the images, so it is not quite the same.
    EXPECT_LT(largest_difference(tight, draw(roomy, kCorner)), 0.15);
}

TEST_F(LiveTest, AGameHandsBackEachFramesTimesLateAndKeepsItsPictureAsTheSizeChanges) {
    HeadlessGame game(device_, scene_, {.upscaler = vnr_upscaler_find("fast"), .display_size = kDisplay});
    EXPECT_FALSE(game.play({48, 32}, 0));
    EXPECT_FALSE(game.play(kDisplay, 5));
    EXPECT_EQ(game.play({60, 40}, 0).value().number, 1);

    const GameFrame loaded = game.play({36, 24}, 0).value();
    EXPECT_EQ(loaded.number, 2);
    EXPECT_EQ(loaded.render_size, kDisplay);
    using testing::FieldsAre, testing::Gt;
    EXPECT_THAT(loaded.parts,
                testing::ElementsAre(FieldsAre("scene", Gt(0)), FieldsAre("load", Gt(0)), FieldsAre("upscale", Gt(0))));
    EXPECT_NEAR(game.picture().at(kDisplay.width / 2, kDisplay.height / 2), 4, 0.3);
}

}  // namespace
}  // namespace vernier::tests
