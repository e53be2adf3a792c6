// How close one picture is to another, as a display shows them. docs/command-line.md defines each score.
#pragma once

#include <optional>

#include "sequence/image.hpp"

namespace vernier::tools {

// sRGB-encoded R, G, B from 0 to 1, or the difference of two such pictures.
using DisplayImage = Image<float, 3>;

// Scores in decibels stop here, so that equal pictures have a finite one.
inline constexpr double kHighestDecibels = 100.0;

// Clamps at zero, applies the exposure, tone maps each channel with x / (1 + x) and encodes as sRGB.
DisplayImage to_display(const ColorImage& color, float exposure);

// The two pictures of each function below must have the same size.
DisplayImage difference(DisplayImage picture, const DisplayImage& truth);

double psnr(const DisplayImage& error);

// The PSNR of the worst hundredth of the 16x16 tiles.
double worst_tiles_psnr(const DisplayImage& error);

// The light above display white, which the other scores hardly see and bloom spreads: the sum of
// max(colour * exposure - 1, 0) over R, G and B.
double highlight_energy(const ColorImage& color, float exposure);

// Structural similarity of the luma. Pictures smaller than its 11x11 window have none.
std::optional<double> ssim(const DisplayImage& picture, const DisplayImage& truth);

}  // namespace vernier::tools
