// Measures how small patches of a picture moved between two frames, from the colour alone, by the method of Lucas and
// Kanade (1981) on a pyramid. Positions are in pixels, with the first pixel's centre at (0.5, 0.5).
#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "sequence/image.hpp"

namespace vernier::tools::checker {

using Plane = Image<float, 1>;

// Brightness from 0 to 1, blurred to hide aliasing. Each level is half as large as the one before.
using Pyramid = std::vector<Plane>;

inline glm::vec2 extent(Size size) { return {size.width, size.height}; }

// The geometric mean of the luminance where it is above zero, or zero for a black picture.
float typical_luminance(const ColorImage& color);

Pyramid make_pyramid(const ColorImage& color);

// The centres of patches with detail in both directions, spread over the picture.
std::vector<glm::vec2> choose_patches(const Plane& picture);

// The patch's previous position minus its current one, in the current frame's pixels, if a search from `guess` ends
// on a close match. The two frames may differ in size.
std::optional<glm::vec2> follow_patch(const Pyramid& current, const Pyramid& previous, glm::vec2 centre,
                                      glm::vec2 guess);

}  // namespace vernier::tools::checker
