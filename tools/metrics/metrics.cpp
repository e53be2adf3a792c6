#include "metrics/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "sequence/tone_map.hpp"

namespace vernier::tools {
namespace {

constexpr uint32_t kTileSide = 16;
constexpr size_t kTilesPerWorstTile = 100;

// IEC 61966-2-1.
float encode_srgb(float linear) {
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

double decibels(double mean_squared_error) {
    return mean_squared_error > 0 ? std::min(-10 * std::log10(mean_squared_error), kHighestDecibels) : kHighestDecibels;
}

double sum_of_squares(std::span<const float> values) {
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{},
                                 [](double value) { return value * value; });
}

double tile_mean_square(const DisplayImage& error, uint32_t left, uint32_t top) {
    const size_t row_values = size_t{3} * std::min(kTileSide, error.size().width - left);
    const uint32_t rows = std::min(kTileSide, error.size().height - top);
    double sum = 0;
    for (uint32_t y = top; y < top + rows; ++y) sum += sum_of_squares({&error.at(left, y), row_values});
    return sum / static_cast<double>(row_values * rows);
}

}  // namespace

DisplayImage to_display(const ColorImage& color, float exposure) {
    DisplayImage display(color.size());
    apply_curve(color, display,
                [exposure](float value) { return std::isnan(value) ? 0.0F : encode_srgb(tone_map(value, exposure)); });
    return display;
}

DisplayImage difference(DisplayImage picture, const DisplayImage& truth) {
    std::ranges::transform(picture.values(), truth.values(), picture.values().begin(), std::minus{});
    return picture;
}

double psnr(const DisplayImage& error) {
    return decibels(sum_of_squares(error.values()) / static_cast<double>(error.values().size()));
}

double highlight_energy(const ColorImage& color, float exposure) {
    const std::span<const Half> values = color.values();
    double sum = 0;
    for (size_t pixel = 0; pixel < values.size(); pixel += 4) {
        for (const Half value : values.subspan(pixel, 3)) {
            if (const float excess = value * exposure - 1; excess > 0) sum += excess;
        }
    }
    return sum;
}

double worst_tiles_psnr(const DisplayImage& error) {
    std::vector<double> tiles;
    for (uint32_t top = 0; top < error.size().height; top += kTileSide) {
        for (uint32_t left = 0; left < error.size().width; left += kTileSide) {
            tiles.push_back(tile_mean_square(error, left, top));
        }
    }
    std::ranges::sort(tiles, std::greater{});
    tiles.resize((tiles.size() + kTilesPerWorstTile - 1) / kTilesPerWorstTile);
    return decibels(std::reduce(tiles.begin(), tiles.end()) / static_cast<double>(tiles.size()));
}

}  // namespace vernier::tools
