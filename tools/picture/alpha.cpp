#include "picture/alpha.hpp"

#include <cmath>

namespace vernier::tools {
namespace {

constexpr uint8_t kReach = 4;  // pixels; further than any upscaler looks
constexpr uint8_t kUnreached = kReach + 1;
constexpr float kClearChange = 0.25F;  // a relative change in alpha, from which the plain filter alone counts

// The mean colour of the neighbours that were reached before `ring`, if there are any.
template <typename Value>
std::optional<Pixel<Value>> color_beside(const Pixels& pixels, const std::vector<uint8_t>& rings, uint32_t x,
                                         uint32_t y, uint8_t ring) {
    const Size size = pixels.size();
    Pixel<float> sum{};
    for (uint32_t row = std::max(y, 1U) - 1; row < std::min(y + 2, size.height); ++row) {
        for (uint32_t column = std::max(x, 1U) - 1; column < std::min(x + 2, size.width); ++column) {
            const size_t index = size_t{row} * size.width + column;
            if (rings[index] >= ring) continue;
            const Pixel<Value>& neighbour = pixels.as<Value>()[index];
            const float weight = std::max<float>(neighbour[kAlpha], 1);
            for (size_t channel = 0; channel < 3; ++channel) sum[channel] += weight * neighbour[channel];
            sum[kAlpha] += weight;
        }
    }
    if (sum[kAlpha] == 0) return std::nullopt;
    const auto mean = [&](size_t channel) { return rounded<Value>(sum[channel] / sum[kAlpha]); };
    return Pixel<Value>{mean(0), mean(1), mean(2), 0};
}

template <typename Value>
void extend(const Pixels& pixels) {
    const std::span<Pixel<Value>> all = pixels.as<Value>();
    std::vector<uint8_t> rings(all.size());  // each pixel's distance from a visible one
    for (size_t index = 0; index < all.size(); ++index) {
        if (all[index][kAlpha] != 0) continue;
        all[index] = {};
        rings[index] = kUnreached;
    }
    for (uint8_t ring = 1; ring <= kReach; ++ring) {
        for (uint32_t y = 0, index = 0; y < pixels.size().height; ++y) {
            for (uint32_t x = 0; x < pixels.size().width; ++x, ++index) {
                if (rings[index] != kUnreached) continue;
                if (const std::optional<Pixel<Value>> color = color_beside<Value>(pixels, rings, x, y, ring)) {
                    all[index] = *color;
                    rings[index] = ring;
                }
            }
        }
    }
}

// On one axis, the two source pixels round a result's pixel.
struct Span {
    std::array<size_t, 2> index;
    std::array<float, 2> weight;
};

std::vector<Span> spans(uint32_t source_length, uint32_t length) {
    std::vector<Span> all(length);
    for (uint32_t place = 0; place < length; ++place) {
        const double position = std::clamp((place + 0.5) * source_length / length - 0.5, 0.0, source_length - 1.0);
        const auto fraction = static_cast<float>(position - std::floor(position));
        all[place] = {{static_cast<size_t>(position), static_cast<size_t>(std::ceil(position))},
                      {1 - fraction, fraction}};
    }
    return all;
}

// `corners` are the source's pixels round this one, by rows.
template <typename Value>
void join(const std::array<const Pixel<Value>*, 4>& corners, const Span& across, const Span& down, float alpha,
          Pixel<Value>& pixel) {
    const auto alpha_at = [&](size_t corner) { return static_cast<float>((*corners[corner])[kAlpha]); };
    const auto [least, most] = std::minmax({alpha_at(0), alpha_at(1), alpha_at(2), alpha_at(3)});
    pixel[kAlpha] = rounded<Value>(std::clamp(alpha, least, most));
    if (least == most) return;

    constexpr bool kStraight = std::is_integral_v<Value>;
    Pixel<float> plain{};
    float total = 0;
    for (size_t corner = 0; corner < corners.size(); ++corner) {
        const Pixel<Value>& source = *corners[corner];
        const float weight = across.weight[corner % 2] * down.weight[corner / 2] * (kStraight ? alpha_at(corner) : 1);
        for (size_t channel = 0; channel < 4; ++channel) plain[channel] += weight * source[channel];
        total += weight;
    }
    // Premultiplied colour must go with the alpha of the same filter.
    const float share = std::min((1 - least / most) / kClearChange, 1.0F);
    for (size_t channel = 0; channel < (kStraight ? 3 : 4); ++channel) {
        pixel[channel] = rounded<Value>(std::lerp(static_cast<float>(pixel[channel]), plain[channel] / total, share));
    }
}

}  // namespace

bool is_see_through(const Picture& picture) {
    bool found = false;
    with_type_of(picture.pixels.sample(), [&]<typename Value>(Value) {
        found = picture.has_alpha && std::ranges::any_of(picture.pixels.as<Value>(), [](const Pixel<Value>& pixel) {
                    return pixel[kAlpha] != kOpaque<Value>;
                });
    });
    return found;
}

void extend_visible_colors(const Pixels& pixels) {
    if (pixels.sample() == Sample::kByte) extend<uint8_t>(pixels);
    if (pixels.sample() == Sample::kWord) extend<uint16_t>(pixels);
}

Pixels alpha_as_grey(const Pixels& pixels) {
    Pixels grey(pixels.size(), pixels.sample());
    with_type_of(pixels.sample(), [&]<typename Value>(Value) {
        std::ranges::transform(pixels.as<Value>(), grey.as<Value>().begin(), [](const Pixel<Value>& pixel) {
            return Pixel<Value>{pixel[kAlpha], pixel[kAlpha], pixel[kAlpha], pixel[kAlpha]};
        });
    });
    return grey;
}

void join_alpha(const Pixels& source, const Pixels& alpha, const Pixels& color) {
    const std::vector<Span> columns = spans(source.size().width, color.size().width);
    const std::vector<Span> rows = spans(source.size().height, color.size().height);
    with_type_of(source.sample(), [&]<typename Value>(Value) {
        const Pixel<Value>* grey = alpha.as<Value>().data();
        Pixel<Value>* pixel = color.as<Value>().data();
        for (const Span& down : rows) {
            const Pixel<Value>* above = &source.as<Value>()[down.index[0] * source.size().width];
            const Pixel<Value>* below = &source.as<Value>()[down.index[1] * source.size().width];
            for (const Span& across : columns) {
                const auto [left, right] = across.index;
                join<Value>({above + left, above + right, below + left, below + right}, across, down, (*grey++)[1],
                            *pixel++);
            }
        }
    });
}

}  // namespace vernier::tools
