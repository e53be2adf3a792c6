#include "render/shot.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "render/demo/demo_scene.hpp"
#include "render/demo/parts.hpp"

namespace vernier::tests {
namespace {

using namespace tools::render;

TEST(Shot, EachSeedHasItsOwnCameraAndLight) {
    const auto eye = [](uint32_t seed) { return make_shot(seed).camera({}, 1, 0).position; };
    EXPECT_EQ(eye(1), eye(1));
    EXPECT_NE(eye(1), eye(2));
    EXPECT_NE(make_shot(1).lighting().to_sun, make_shot(2).lighting().to_sun);
}

TEST(Shot, StaysAboveThePavingAndInFrontOfTheHouses) {
    const Scene scene = make_demo_scene();
    for (uint32_t seed = 0; seed < 200; ++seed) {
        for (int second = 0; second < 170; ++second) {
            const glm::vec3 eye = make_shot(seed).camera(scene, 16.0F / 9, static_cast<float>(second)).position;
            ASSERT_GT(eye.y, 1) << seed;
            ASSERT_LT(std::hypot(eye.x, eye.z), kSquareRadius - 0.5F) << seed;
        }
    }
}

}  // namespace
}  // namespace vernier::tests
