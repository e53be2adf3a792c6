// A line thinner than a sample stays in the picture on the frames whose jitter misses it.
#include <glm/geometric.hpp>

#include "picture/picture_test.hpp"

namespace vernier::tests {
namespace {

constexpr glm::vec3 kGround{0.05F, 0.25F, 0.12F};
constexpr int kWatched = 16;  // frames

// One display pixel wide, and so nearly level that the samples miss it for long stretches.
Pattern line_on_ground(glm::vec3 color) {
    return [=](glm::vec2 position, int /*frame*/) {
        return std::abs(position.y - 30.3F - 0.015F * position.x) < 0.5F ? color : kGround;
    };
}

// How much line a band of columns holds, however blurred. The band is far from where the picture comes in.
float line_in(const ColorImage& picture, glm::vec3 color, uint32_t first_column) {
    float sum = 0;
    for_each_pixel({8, picture.size().height}, [&](uint32_t x, uint32_t y) {
        sum += glm::dot(color_at(picture, first_column + x, y) - kGround, color - kGround);
    });
    return sum;
}

// The share of frames and bands in which less than a third of the line is left.
double share_of_dropouts(Player& player, glm::vec3 color, glm::vec2 pan) {
    const TestScene scene{.backdrop = line_on_ground(color), .pan = pan};
    const Clip clip = player.play(scene, kSettled + kWatched);
    constexpr std::array kBands{8U, 16U, 24U, 32U};
    int dropouts = 0;
    for (int frame = kSettled; frame < kSettled + kWatched; ++frame) {
        const ColorImage truth = scene.truth(frame);
        for (const uint32_t band : kBands) {
            dropouts += line_in(clip[frame], color, band) < line_in(truth, color, band) / 3 ? 1 : 0;
        }
    }
    return static_cast<double>(dropouts) / (kWatched * kBands.size());
}

TEST_P(TrainedUpscaler, AMovingThinLineOnAPlainGroundSeldomDropsOut) {
    const double limit = std::string_view(desc_.upscaler->id) == "vernier.quality" ? 0.15 : 0.4;
    Player player(device_, desc_);
    // The first has the ground's green. Without history, each would be missing half the time.
    for (const glm::vec3 color : {glm::vec3(0.7F, 0.25F, 0.05F), glm::vec3(0.9F), glm::vec3(0.01F)}) {
        for (const glm::vec2 pan : {glm::vec2(0), glm::vec2(0.6F, 0.1F), glm::vec2(4.3F, 0.05F)}) {
            EXPECT_LT(share_of_dropouts(player, color, pan), limit) << "red " << color.r << ", pan " << pan.x;
        }
    }
}

}  // namespace
}  // namespace vernier::tests
