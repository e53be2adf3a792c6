// `bilinear` against its definition.
#include <algorithm>
#include <cmath>

#include "vulkan/view.hpp"

namespace vernier::tests {
namespace {

// One channel of an RGBA8 picture of kRenderSize, at a position in texels whose centres are whole numbers.
float interpolate(const Bytes& picture, float x, float y, size_t channel) {
    float sum = 0;
    for (const float row : {std::floor(y), std::floor(y) + 1}) {
        for (const float column : {std::floor(x), std::floor(x) + 1}) {
            const auto texel =
                static_cast<size_t>(std::clamp<float>(row, 0, kRenderSize.height - 1) * kRenderSize.width +
                                    std::clamp<float>(column, 0, kRenderSize.width - 1));
            const float weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row));
            sum += weight * static_cast<float>(picture[4 * texel + channel]) / 255;
        }
    }
    return sum;
}

class BilinearTest : public BackendTest {};

TEST_P(BilinearTest, InterpolatesTheUnjitteredPictureAtAnyRatio) {
    for (const vnr_size display : {kRenderSize, vnr_size{31, 27}, vnr_size{72, 48}}) {
        View view = make_view();
        view.desc.display_size = display;
        view.desc.options.alpha = display.width == 31 ? VNR_ALPHA_UPSCALED : VNR_ALPHA_OPAQUE;
        view.vk_desc.output_format = VK_FORMAT_R32G32B32A32_SFLOAT;
        view.run(1);
        const Bytes input = read_bytes(view.color, kReadOnly);
        const std::vector<float> output = view.output->read_back_as<float>(VK_IMAGE_LAYOUT_GENERAL);
        const vnr_vec2 jitter = view.frame(0).jitter;
        for (size_t index = 0; index < output.size(); ++index) {
            const size_t column = index / 4 % display.width;
            const size_t row = index / 4 / display.width;
            const float x = (static_cast<float>(column) + 0.5F) * kRenderSize.width / static_cast<float>(display.width);
            const float y = (static_cast<float>(row) + 0.5F) * kRenderSize.height / static_cast<float>(display.height);
            const bool opaque = index % 4 == 3 && view.desc.options.alpha == VNR_ALPHA_OPAQUE;
            const float expected = opaque ? 1 : interpolate(input, x + jitter.x - 0.5F, y + jitter.y - 0.5F, index % 4);
            // Texture units weigh with 8 bits on each axis, and may round an 8-bit image's result to 8 bits.
            ASSERT_NEAR(output[index], expected, 3.0F / 255) << display.width << " wide, at " << column << ", " << row;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Both, BilinearTest, both_stages_of("bilinear"), testing::PrintToStringParamName());

}  // namespace
}  // namespace vernier::tests
