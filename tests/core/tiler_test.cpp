// What a phone's GPU is asked to do: which targets it must load into its tiles, and how its output is rotated.
#include "core/api_test.hpp"

namespace vernier::tests {
namespace {

constexpr VkFormat kScreenFormat = VK_FORMAT_B8G8R8A8_UNORM;  // none of Vernier's own images has it

std::array<int64_t, 4> numbers(VkRect2D area) {
    return {area.offset.x, area.offset.y, area.extent.width, area.extent.height};
}

class TilerTest : public ApiTest {
protected:
    TilerTest() {
        vk_desc_.output_format = images_.output.format = kScreenFormat;
        vk_desc_.ui_subpass = true;
    }

    // Of a first frame and of later ones, moving and still, plain and with all that a frame can ask for.
    std::vector<VkFormat> loaded_targets() {
        check(create());
        spy_.draws.clear();
        for (uint32_t index = 0; index < 4; ++index) {
            frame_.view[12] = index < 2 ? 0.0F : 1.0F;
            frame_.exposure = index < 2 ? 1.0F : 0.0F;
            frame_.sharpness = index >= 2 && desc_.options.sharpen ? 0.5F : 0.0F;
            check(record());
        }
        EXPECT_GE(spy_.draws.size(), 4U);
        std::vector<VkFormat> loaded;
        for (const VulkanSpy::Draw& draw : spy_.draws) {
            // What is not loaded is lost, so the draw must replace all of it.
            EXPECT_EQ(numbers(draw.viewport), numbers(draw.render_area));
            EXPECT_EQ(numbers(draw.scissor), numbers(draw.render_area));
            EXPECT_FALSE(draw.targets.empty());
            for (const VkAttachmentDescription& target : draw.targets) {
                if (target.loadOp != VK_ATTACHMENT_LOAD_OP_DONT_CARE) {
                    loaded.push_back(target.format);
                }
            }
        }
        return loaded;
    }
};

TEST_F(TilerTest, NoTargetIsLoadedButAnOutputWhoseAlphaIsKept) {
    desc_.max_output_offset = images_.output.offset = {8, 16};
    images_.output.size = {512, 512};
    for (const vnr_upscaler* upscaler : upscalers()) {
        if (upscaler->compute_only) {
            continue;
        }
        desc_.upscaler = upscaler;
        for (const vnr_options& form :
             {vnr_options{}, vnr_options{.passes = VNR_PASSES_ONE}, vnr_options{.output = VNR_OUTPUT_OFF_SCREEN}}) {
            SCOPED_TRACE(testing::Message() << upscaler->id << ", " << form.passes << ", " << form.output);
            desc_.options = form;
            desc_.options.sharpen = upscaler->can_sharpen;
            EXPECT_EQ(loaded_targets().size(), 0U);
            desc_.options.alpha = upscaler->upscales_alpha ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE;
            EXPECT_EQ(loaded_targets().size(), 0U);
            if (upscaler->keeps_alpha) {
                desc_.options.alpha = VNR_ALPHA_UNTOUCHED;
                EXPECT_EQ(loaded_targets(), std::vector(4, kScreenFormat));
            }
        }
    }
}

TEST_F(TilerTest, ARotationAddsNoPassNoLoadAndNoMemory) {
    EXPECT_EQ(loaded_targets().size(), 0U);
    const size_t upright_draws = spy_.draws.size();
    vnr_memory upright{};
    check(vnr_context_memory(context_.get(), &upright));

    vk_desc_.pre_transform = VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR;
    images_.output.size = {200, 400};
    EXPECT_EQ(loaded_targets().size(), 0U);
    EXPECT_EQ(spy_.draws.size(), upright_draws);
    EXPECT_EQ(numbers(spy_.draws.back().render_area), numbers({{}, {200, 400}}));
    vnr_memory rotated{};
    check(vnr_context_memory(context_.get(), &rotated));
    EXPECT_EQ(rotated.total_bytes, upright.total_bytes);
}

TEST_F(TilerTest, TurningBackCompilesNothing) {
    check(create());
    for (const bool is_new : {true, false}) {
        spy_.pipeline_caches.clear();
        vk_desc_.pre_transform = VK_SURFACE_TRANSFORM_ROTATE_270_BIT_KHR;
        check(resize());
        vk_desc_.pre_transform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
        check(resize());
        EXPECT_EQ(!spy_.pipeline_caches.empty(), is_new);
    }
}

TEST_F(TilerTest, WhatCannotBeRotatedIsRefused) {
    for (const int transform :
         {VK_SURFACE_TRANSFORM_HORIZONTAL_MIRROR_BIT_KHR + 0, VK_SURFACE_TRANSFORM_INHERIT_BIT_KHR + 0,
          VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR | VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR}) {
        vk_desc_.pre_transform = static_cast<VkSurfaceTransformFlagBitsKHR>(transform);
        EXPECT_TRUE(refused(create(), VNR_ERROR_UNSUPPORTED, "pre_transform"));
    }

    vk_desc_.pre_transform = VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR;
    check(create());
    EXPECT_TRUE(refused(record(), VNR_ERROR_RECTANGLE, "200x400 rotated rectangle"));
}

TEST_F(TilerTest, AHelperWritesUprightWhateverTheSwapchainDoes) {
    vk_desc_ = {.pre_transform = VK_SURFACE_TRANSFORM_ROTATE_90_BIT_KHR};
    check(vnr_vk_camera_motion_create(device_.get(), &desc_, &vk_desc_, out(context_)));
    images_.output = made_up_image(3, VK_FORMAT_R16G16_SFLOAT, desc_.max_render_size);
    check(record());
    EXPECT_EQ(numbers(spy_.draws.back().render_area), numbers({{}, {200, 100}}));
}

}  // namespace
}  // namespace vernier::tests
