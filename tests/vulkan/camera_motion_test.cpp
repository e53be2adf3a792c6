// The camera-motion pass against a calculation through world space.
#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/packing.hpp>
#include <limits>

#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

constexpr std::array<vnr_vec2, 2> kJitters{{{0.25F, -0.375F}, {-0.125F, 0.5F}}};

glm::dvec2 to_glm(vnr_size size) { return {size.width, size.height}; }
glm::dvec2 jitter_uv(size_t frame) { return glm::dvec2(kJitters[frame].x, kJitters[frame].y) / to_glm(kRenderSize); }

class CameraMotionTest : public GpuTest, public testing::WithParamInterface<vnr_stage> {
protected:
    CameraMotionTest() {
        const vnr_vk_device_desc desc = describe(device_);
        check(vnr_vk_device_create(&desc, out(vernier_)));
        for (size_t texel = 0; texel < depths_.size(); ++texel) {
            depths_[texel] = 0.9F + 0.01F * static_cast<float>(texel % 11);  // up to the far plane
        }
    }

    [[nodiscard]] vnr_size output_size() const {
        return conventions_.motion_at_display_size ? kDisplaySize : kRenderSize;
    }

    // What the second of two frames writes.
    std::vector<uint32_t> run() {
        const gpu::Image depth(device_, {VK_FORMAT_D32_SFLOAT, kRenderSize.width, kRenderSize.height});
        depth.upload(std::as_bytes(std::span(depths_)), kReadOnly);
        const VkImageUsageFlags usage =
            GetParam() == VNR_STAGE_FRAGMENT ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_STORAGE_BIT;
        const gpu::Image motion(device_, {VK_FORMAT_R16G16_SFLOAT, output_size().width, output_size().height, usage});
        const vnr_context_desc desc{.display_size = kDisplaySize,
                                    .max_render_size = kRenderSize,
                                    .conventions = conventions_,
                                    .options = {.stage = GetParam()}};
        UniqueContext context;
        check(vnr_vk_camera_motion_create(vernier_.get(), &desc, nullptr, out(context)));
        gpu::run_once(device_, [&](VkCommandBuffer commands) {
            for (size_t index = 0; index < 2; ++index) {
                vnr_frame frame{.jitter = kJitters[index]};
                std::copy_n(glm::value_ptr(views_[index]), 16, frame.view);
                std::copy_n(glm::value_ptr(projection_), 16, frame.projection);
                const vnr_vk_frame images{
                    .command_buffer = commands,
                    .depth = describe(depth, kReadOnly, kReadOnly),
                    .output = describe(motion, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL)};
                check(vnr_vk_record(context.get(), &frame, &images));
            }
        });
        return motion.read_back_as<uint32_t>(VK_IMAGE_LAYOUT_GENERAL);
    }

    // Previous minus current uv, without jitter, of the surface that an output pixel shows.
    [[nodiscard]] glm::dvec2 true_motion(uint32_t x, uint32_t y) const {
        const glm::dvec2 flip(1, conventions_.y_axis == VNR_Y_UP ? -1 : 1);
        const glm::dvec2 centre = (glm::dvec2(x, y) + 0.5) / to_glm(output_size());
        const glm::uvec2 texel(centre * to_glm(kRenderSize));
        const glm::dvec2 uv = centre - jitter_uv(1);
        const glm::dvec4 clip((uv * 2.0 - 1.0) * flip, depths_[texel.y * kRenderSize.width + texel.x], 1);
        const glm::dvec4 world = glm::inverse(glm::dmat4(views_[1])) * (glm::inverse(glm::dmat4(projection_)) * clip);
        const glm::dvec4 previous = glm::dmat4(projection_) * (glm::dmat4(views_[0]) * world);
        return glm::dvec2(previous) / previous.w * flip * 0.5 + 0.5 - uv;
    }

    // `to_uv` decodes a texel.
    void expect_true_motion(glm::dvec2 to_uv, glm::dvec2 bias = {0, 0}) {
        const std::vector<uint32_t> texels = run();
        double longest = 0;
        for (uint32_t index = 0; index < texels.size(); ++index) {
            const glm::dvec2 expected = true_motion(index % output_size().width, index / output_size().width);
            const glm::dvec2 got = glm::dvec2(glm::unpackHalf2x16(texels[index])) * to_uv + bias;
            ASSERT_LT(glm::length((got - expected) * to_glm(kRenderSize)), 0.005) << "texel " << index;
            longest = std::max(longest, glm::length(expected * to_glm(kRenderSize)));
        }
        EXPECT_GT(longest, 1.0);
    }

    UniqueDevice vernier_;
    vnr_conventions conventions_{};
    std::vector<float> depths_ = std::vector<float>(kRenderSize.width * kRenderSize.height);
    glm::mat4 projection_ = glm::perspectiveRH_ZO(1.0F, 1.5F, 0.1F, 100.0F);
    std::array<glm::mat4, 2> views_{glm::lookAt(glm::vec3(0, 1, 5), glm::vec3(0, 0, 0), glm::vec3(0, 1, 0)),
                                    glm::lookAt(glm::vec3(0.1, 1.05, 4.9), glm::vec3(0.2, 0, 0), glm::vec3(0, 1, 0))};
};

TEST_P(CameraMotionTest, WritesRenderPixelsByDefault) { expect_true_motion(1.0 / to_glm(kRenderSize)); }

TEST_P(CameraMotionTest, WritesNegatedNdcWithYUp) {
    conventions_ = {.y_axis = VNR_Y_UP, .motion_units = VNR_MOTION_IN_NDC, .motion_scale = {-1, -1}};
    expect_true_motion({-0.5, 0.5});
}

TEST_P(CameraMotionTest, WritesJitteredUvAtDisplaySize) {
    conventions_ = {.motion_units = VNR_MOTION_IN_UV, .motion_jittered = true, .motion_at_display_size = true};
    expect_true_motion({1, 1}, jitter_uv(1) - jitter_uv(0));
}

TEST_P(CameraMotionTest, StaysExactFarFromTheOrigin) {
    for (glm::mat4& view : views_) {
        view = glm::translate(view, glm::vec3(60000, 0, -80000));
    }
    expect_true_motion(1.0 / to_glm(kRenderSize));
}

TEST_P(CameraMotionTest, AStillCameraGivesZero) {
    views_[0] = views_[1];
    for (const uint32_t texel : run()) {
        ASSERT_EQ(glm::unpackHalf2x16(texel), glm::vec2(0));
    }
}

TEST_P(CameraMotionTest, WhatWasBehindTheCameraComesFromOffScreenAndBadDepthStaysFinite) {
    views_[0] = glm::scale(glm::mat4(1), glm::vec3(-1, 1, -1)) * views_[1];
    depths_[0] = std::numeric_limits<float>::quiet_NaN();
    conventions_.motion_units = VNR_MOTION_IN_UV;
    const std::vector<uint32_t> texels = run();
    for (uint32_t index = 0; index < texels.size(); ++index) {
        const glm::dvec2 pixel(index % kRenderSize.width, index / kRenderSize.width);
        const glm::dvec2 from = (pixel + 0.5) / to_glm(kRenderSize) + glm::dvec2(glm::unpackHalf2x16(texels[index]));
        ASSERT_TRUE(std::isfinite(from.x + from.y));
        ASSERT_GT(std::max(std::abs(from.x - 0.5), std::abs(from.y - 0.5)), 0.5) << "texel " << index;
    }
}

INSTANTIATE_TEST_SUITE_P(Both, CameraMotionTest, testing::Values(VNR_STAGE_FRAGMENT, VNR_STAGE_COMPUTE),
                         [](const auto& stage) { return stage.param == VNR_STAGE_FRAGMENT ? "fragment" : "compute"; });

}  // namespace
}  // namespace vernier::tests
