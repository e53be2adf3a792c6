// Upscales the example's game from the pass list alone, with none of Vernier's backends, and saves the last frame.
#include "gpu/commands.hpp"
#include "listed_upscaler.hpp"
#include "program.hpp"
#include "scene.hpp"

namespace example {
namespace {

constexpr vnr_size kRenderSize{320, 180};
constexpr vnr_size kDisplaySize{640, 360};
constexpr uint32_t kFrameCount = 16;
// The scene's light is linear, and this format encodes it.
constexpr VkFormat kScreenFormat = VK_FORMAT_R8G8B8A8_SRGB;

void run(const char* picture_path) {
    const gpu::Device device;
    const Game game(device, {kRenderSize.width, kRenderSize.height});
    const gpu::Image screen(
        device, {kScreenFormat, kDisplaySize.width, kDisplaySize.height, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});

    const vnr_context_desc desc = describe_scene(vnr_upscaler_find("vernier.fast"), kRenderSize, kDisplaySize);
    const vnr_list_desc list_desc{.version = VNR_PASS_LIST_VERSION, .language = VNR_LANGUAGE_SPIRV};
    ListedUpscaler upscaler(device, desc, list_desc, kScreenFormat);
    upscaler.set_image(VNR_IMAGE_COLOR, game.color);
    upscaler.set_image(VNR_IMAGE_DEPTH, game.depth);
    upscaler.set_image(VNR_IMAGE_MOTION, game.motion);
    upscaler.set_image(VNR_IMAGE_OUTPUT, screen);

    for (uint32_t index = 0; index < kFrameCount; ++index) {
        gpu::run_once(device, [&](VkCommandBuffer commands) {
            const vnr_frame frame = draw_scene(commands, game, desc, index);
            screen.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
            upscaler.record(commands, frame);
        });
    }
    save_ppm(screen, VK_IMAGE_LAYOUT_GENERAL, picture_path);
}

}  // namespace
}  // namespace example

int main(int argc, char** argv) { return example::run_program(argc, argv, example::run); }
