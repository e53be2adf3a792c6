// A small scene whose every input and true picture are computed on the CPU: a flat backdrop, a card halfway to it, and
// a camera that slides sideways. Positions and speeds are in display pixels and frames.
#pragma once

#include <functional>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "runner/device.hpp"
#include "sequence/sequence.hpp"

namespace vernier::tests {

using tools::ColorImage;
using tools::Device;
using tools::Format;
using tools::FrameTextures;
using tools::Size;

using Pattern = std::function<glm::vec3(glm::vec2 position, int frame)>;

Pattern flat(glm::vec3 color);
// Coloured waves 20 pixels long or more, which any upscaler can rebuild from one frame.
glm::vec3 smooth(glm::vec2 position, int frame);
// Slanted tiles and thin lines, which need the samples of many frames.
glm::vec3 detailed(glm::vec2 position, int frame);

struct Card {
    glm::vec2 centre{48, 32};  // On frame 0.
    glm::vec2 size{24, 20};
    glm::vec2 velocity{0};
    Pattern pattern = flat({0.9F, 0.1F, 0.05F});
    int removed_on = INT32_MAX;
};

// All that a host hands over for one frame.
struct Input {
    vnr_frame frame{};
    tools::FrameImages images;
    std::function<void(FrameTextures&)> edit;
};

struct TestScene {
    Size display{96, 64};
    std::function<float(int frame)> ratio = [](int /*frame*/) { return 2.0F; };
    Pattern backdrop = detailed;
    std::optional<Card> card;
    glm::vec2 pan{0};  // The camera's speed across the backdrop. It crosses the card twice as fast.
    // How many frames' worth of movement lie before a frame. Holding it stops the camera and the card.
    std::function<int(int frame)> clock = std::identity();

    // Follows the descriptor's upscaler, depth convention, kind of motion, sentinel and size of motion. The y axis is
    // up, motion is in pixels without jitter, the exposure is 1, and frame 0 is a reset.
    [[nodiscard]] Input input(int frame, const vnr_context_desc& desc) const;
    [[nodiscard]] ColorImage truth(int frame) const;
};

// The camera pans over fine detail while a patterned card moves another way.
TestScene busy_scene();

void for_each_pixel(Size size, const std::function<void(uint32_t x, uint32_t y)>& visit);
glm::vec3 color_at(const ColorImage& image, uint32_t x, uint32_t y);

}  // namespace vernier::tests
