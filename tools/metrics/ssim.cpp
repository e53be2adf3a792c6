// Structural similarity, after Wang, Bovik, Sheikh and Simoncelli, "Image quality assessment: from error visibility
// to structural similarity" (2004), with that paper's window and constants. Only windows inside the picture count.
#include <array>
#include <cmath>
#include <numeric>

#include "metrics/metrics.hpp"

namespace vernier::tools {
namespace {

constexpr uint32_t kWindow = 11;
constexpr float kSigma = 1.5F;
constexpr float kMeanStabiliser = 0.01F * 0.01F;
constexpr float kVarianceStabiliser = 0.03F * 0.03F;

// What is averaged over a window, for lumas a and b. Four floats make one SIMD register.
struct Moments {
    float a = 0;
    float b = 0;
    float squares = 0;  // a² + b²
    float product = 0;  // ab
};

using Weights = std::array<float, kWindow>;

Weights gaussian_weights() {
    Weights weights{};
    for (uint32_t tap = 0; tap < kWindow; ++tap) {
        const float distance = (static_cast<float>(tap) - 0.5F * (kWindow - 1)) / kSigma;
        weights[tap] = std::exp(-0.5F * distance * distance);
    }
    const float sum = std::reduce(weights.begin(), weights.end());
    for (float& weight : weights) weight /= sum;
    return weights;
}

float rec709_luma(const DisplayImage& image, uint32_t x, uint32_t y) {
    return 0.2126F * image.at(x, y, 0) + 0.7152F * image.at(x, y, 1) + 0.0722F * image.at(x, y, 2);
}

void add_weighted(std::span<Moments> sums, std::span<const Moments> row, float weight) {
    for (size_t x = 0; x < sums.size(); ++x) {
        const Moments& term = row[x];
        sums[x] = {sums[x].a + weight * term.a, sums[x].b + weight * term.b, sums[x].squares + weight * term.squares,
                   sums[x].product + weight * term.product};
    }
}

std::vector<Moments> blurred_row(const DisplayImage& picture, const DisplayImage& truth, uint32_t y,
                                 const Weights& weights) {
    std::vector<Moments> pixels(picture.size().width);
    for (uint32_t x = 0; x < pixels.size(); ++x) {
        const float a = rec709_luma(picture, x, y);
        const float b = rec709_luma(truth, x, y);
        pixels[x] = {a, b, a * a + b * b, a * b};
    }
    std::vector<Moments> sums(pixels.size() - kWindow + 1);
    for (uint32_t tap = 0; tap < kWindow; ++tap) add_weighted(sums, std::span(pixels).subspan(tap), weights[tap]);
    return sums;
}

float similarity(const Moments& mean) {
    const float squared_means = mean.a * mean.a + mean.b * mean.b;
    const float variances = mean.squares - squared_means;
    const float covariance = mean.product - mean.a * mean.b;
    return (2 * mean.a * mean.b + kMeanStabiliser) * (2 * covariance + kVarianceStabiliser) /
           ((squared_means + kMeanStabiliser) * (variances + kVarianceStabiliser));
}

}  // namespace

std::optional<double> ssim(const DisplayImage& picture, const DisplayImage& truth) {
    const Size size = picture.size();
    if (size.width < kWindow || size.height < kWindow) return std::nullopt;
    const Size windows = {size.width - kWindow + 1, size.height - kWindow + 1};
    const Weights weights = gaussian_weights();

    std::array<std::vector<Moments>, kWindow> recent_rows;  // Row y is at y % kWindow.
    double sum = 0;
    for (uint32_t y = 0; y < size.height; ++y) {
        recent_rows[y % kWindow] = blurred_row(picture, truth, y, weights);
        if (y + 1 < kWindow) continue;
        std::vector<Moments> means(windows.width);
        for (uint32_t tap = 0; tap < kWindow; ++tap)
            add_weighted(means, recent_rows[(y + 1 + tap) % kWindow], weights[tap]);
        for (const Moments& mean : means) sum += similarity(mean);
    }
    return sum / static_cast<double>(windows.area());
}

}  // namespace vernier::tools
