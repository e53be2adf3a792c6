#include <numeric>
#include <string>

#include "gpu/commands.hpp"
#include "gpu/resources.hpp"
#include "support/gpu_test.hpp"

namespace vernier::tests {
namespace {

namespace gpu = tools::gpu;
using GpuHelper = GpuTest;

TEST_F(GpuHelper, ReadsBackWhatWasUploaded) {
    std::vector<float> texels(35);
    std::iota(texels.begin(), texels.end(), 0.0F);
    for (float& texel : texels) {
        texel /= 64.0F;
    }
    for (const VkFormat format : {VK_FORMAT_R32_SFLOAT, VK_FORMAT_D32_SFLOAT}) {
        const gpu::Image image(device_, {.format = format, .width = 7, .height = 5});
        image.upload(std::as_bytes(std::span(texels)), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        EXPECT_EQ(image.read_back_as<float>(VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL), texels);
    }
}

// Every other GPU test relies on this to fail.
TEST(Validation, ReportsAMissingBarrier) {
    std::string messages;
    const gpu::Device device({.on_validation_message = [&](std::string_view message) { messages += message; }});
    const gpu::Buffer buffer(device, 16, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    gpu::run_once(device, [&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, buffer.handle(), 0, 16, 1);
        vkCmdFillBuffer(commands, buffer.handle(), 0, 16, 2);
    });
    EXPECT_NE(messages.find("WRITE_AFTER_WRITE"), std::string::npos) << messages;
}

}  // namespace
}  // namespace vernier::tests
