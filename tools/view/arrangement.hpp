// Where the picture, the wipe and the magnifier lie in the window, in pixels.
#pragma once

#include <glm/vec2.hpp>

#include "sequence/image.hpp"
#include "view/settings.hpp"

namespace vernier::tools::view {

struct Box {
    glm::vec2 corner{0};
    glm::vec2 size{0};

    [[nodiscard]] glm::vec2 end() const { return corner + size; }
    [[nodiscard]] glm::vec2 centre() const { return corner + size / 2.0F; }
};

// A part of the window that shows the picture's texels from `first_texel` on.
struct Lens {
    Box box;
    glm::vec2 first_texel{0};
    float pixels_per_texel = 1;
};

struct Arrangement {
    Lens picture;
    float wipe = 0;            // The first column of the right side.
    std::vector<Lens> insets;  // The magnifier's, by side.
    Box magnified;             // What they show.
};

// A picture that is smaller than the window grows by a whole factor, so that its pixels stay square.
Arrangement arrange(const Settings& settings, Size picture, Size window, float pixels_per_unit);

}  // namespace vernier::tools::view
