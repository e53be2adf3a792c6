// The example, and so the integration guide's snippets, under validation and against a native rendering.
#include "upscaling.hpp"
#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

constexpr vnr_size kScreenSize{320, 180};
constexpr uint32_t kLastFrame = 23;

class ExampleTest : public GpuTest {
protected:
    Bytes play(const vnr_context_desc& desc, uint32_t first_frame = 0) {
        const gpu::Image screen(device_, {example::Game::kScreenFormat, kScreenSize.width, kScreenSize.height,
                                          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
        example::Game game(device_, {desc.max_render_size.width, desc.max_render_size.height});
        example::Upscaling upscaling(device_, desc, game);
        for (uint32_t index = first_frame; index <= kLastFrame; ++index) {
            gpu::run_once(device_, [&](VkCommandBuffer commands) {
                upscaling.draw_frame(commands, index, screen, VK_IMAGE_LAYOUT_GENERAL);
            });
        }
        return read_bytes(screen, VK_IMAGE_LAYOUT_GENERAL);
    }

    const vnr_context_desc desc_ = example::describe_context(kScreenSize);
};

TEST_F(ExampleTest, IsSharperThanBilinearAndThanWithAnyOtherSignOfMotion) {
    vnr_context_desc bilinear = desc_;
    bilinear.upscaler = vnr_upscaler_find("bilinear");
    vnr_context_desc native = bilinear;
    native.max_render_size = kScreenSize;
    const Bytes reference = play(native, kLastFrame);

    const double error = mean_difference(play(desc_), reference);
    EXPECT_LT(error, 0.8 * mean_difference(play(bilinear, kLastFrame), reference));
    for (const vnr_vec2 sign : {vnr_vec2{-1, 1}, vnr_vec2{1, -1}, vnr_vec2{-1, -1}}) {
        vnr_context_desc wrong = desc_;
        wrong.conventions.motion_scale = sign;
        EXPECT_LT(error, 0.9 * mean_difference(play(wrong), reference)) << sign.x << ", " << sign.y;
    }
}

TEST_F(ExampleTest, TheUiIsDrawnAtDisplayResolution) {
    const Bytes screen = play(desc_, kLastFrame - 1);
    size_t pure_green = 0;
    for (size_t index = 0; index < screen.size(); index += 4) {
        pure_green += screen[index] == std::byte{0} && screen[index + 1] == std::byte{255} ? 1 : 0;
    }
    EXPECT_EQ(pure_green, kScreenSize.width / 4 * (kScreenSize.height / 20));
}

}  // namespace
}  // namespace vernier::tests
