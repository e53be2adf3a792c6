// The picture that examples/pixel_art makes.
#include "scale2x.h"
#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

class PixelArtTest : public GpuTest {};

TEST_F(PixelArtTest, JoinsADiagonalAndLeavesALonePixelSquare) {
    const std::string small =
        "......"
        ".#...."
        "..#..."
        "....#."
        "......";
    const std::string large =
        "............"
        "............"
        "..##........"
        "..###......."
        "...###......"
        "....##......"
        "........##.."
        "........##.."
        "............"
        "............";
    check(register_scale2x());
    const vnr_vk_device_desc device_desc = describe(device_);
    UniqueDevice vernier;
    check(vnr_vk_device_create(&device_desc, out(vernier)));
    View view(device_, vernier.get(), {vnr_upscaler_find("scale2x"), VNR_STAGE_FRAGMENT});
    view.desc.max_render_size = {6, 5};
    view.desc.display_size = {12, 10};
    view.vk_desc.output_format = VK_FORMAT_R8G8B8A8_UNORM;
    view.create();

    // The rectangle lies within an image that is otherwise all ink.
    constexpr uint32_t kInk = 0xFF2080F0;
    constexpr uint32_t kPaper = 0xFF402010;
    constexpr vnr_offset kOffset{3, 2};
    std::vector<uint32_t> texels(kRenderSize.width * kRenderSize.height, kInk);
    for (size_t index = 0; index < small.size(); ++index) {
        texels[(kOffset.y + index / 6) * kRenderSize.width + kOffset.x + index % 6] =
            small[index] == '#' ? kInk : kPaper;
    }
    view.color.upload(std::as_bytes(std::span(texels)), kReadOnly);
    const auto draw = [&] {
        view.step(0, [&](vnr_frame& /*frame*/, vnr_vk_frame& images) { images.color.offset = kOffset; });
        std::string drawn;
        for (const uint32_t texel : view.output->read_back_as<uint32_t>(VK_IMAGE_LAYOUT_GENERAL)) {
            drawn += texel == kInk ? '#' : (texel == kPaper ? '.' : '?');
        }
        return drawn;
    };
    EXPECT_EQ(draw(), large);

    view.vk_desc.pre_transform = VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR;
    view.create();
    EXPECT_EQ(draw(), std::string(large.rbegin(), large.rend()));
}

}  // namespace
}  // namespace vernier::tests
