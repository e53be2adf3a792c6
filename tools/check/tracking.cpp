#include "check/tracking.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

namespace vernier::tools::checker {
namespace {

constexpr int kRadius = 5;
constexpr int kSide = 2 * kRadius + 1;
constexpr size_t kPatchArea = size_t{kSide} * kSide;
constexpr uint32_t kSmallestLevel = 24;  // Pixels on the shorter side.
constexpr uint32_t kCellsAcross = 16;
constexpr uint32_t kCellsDown = 10;
constexpr float kLeastDetail = 4e-6F;  // Squared brightness per squared sample.
constexpr float kLeastCorrelation = 0.95F;
// Pixels between a patch's samples on the finest level. A wider patch averages more of the aliasing away.
constexpr float kFinestSpacing = 2;
constexpr int kMostSteps = 6;

using Patch = std::array<float, kPatchArea>;

float luminance(const Half* pixel) {
    const float value = 0.25F * pixel[0] + 0.5F * pixel[1] + 0.25F * pixel[2];
    return value > 0 && std::isfinite(value) ? value : 0;
}

// By 1 2 1 on each axis.
void blur(Plane& plane) {
    const auto [width, height] = plane.size();
    std::vector<float> above(plane.values().begin(), plane.values().begin() + width);
    std::vector<float> sums(width + 2);
    for (uint32_t y = 0; y < height; ++y) {
        float* row = &plane.at(0, y);
        const float* below = &plane.at(0, std::min(y + 1, height - 1));
        for (size_t x = 0; x < width; ++x) sums[x + 1] = above[x] + 2 * row[x] + below[x];
        sums.front() = sums[1];
        sums.back() = sums[width];
        std::copy_n(row, width, above.begin());
        for (size_t x = 0; x < width; ++x) row[x] = (sums[x] + 2 * sums[x + 1] + sums[x + 2]) / 16;
    }
}

Plane halved(const Plane& plane) {
    Plane half({plane.size().width / 2, plane.size().height / 2});
    for (uint32_t y = 0; y < half.size().height; ++y) {
        const float* upper = &plane.at(0, 2 * y);
        const float* lower = &plane.at(0, 2 * y + 1);
        float* row = &half.at(0, y);
        for (size_t x = 0; x < half.size().width; ++x)
            row[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
    }
    blur(half);
    return half;
}

// The two pixels round a position on one axis, and the weight of the second.
struct Tap {
    uint32_t first = 0;
    uint32_t second = 0;
    float weight = 0;
};

std::array<Tap, kSide> taps_round(float centre, float spacing, uint32_t length) {
    std::array<Tap, kSide> taps;
    for (int index = 0; index < kSide; ++index) {
        const float at = std::clamp(centre + static_cast<float>(index - kRadius) * spacing - 0.5F, 0.0F,
                                    static_cast<float>(length - 1));
        const auto first = static_cast<uint32_t>(at);
        taps[index] = {first, std::min(first + 1, length - 1), at - static_cast<float>(first)};
    }
    return taps;
}

// Less its mean, so that a change of light does not count as movement.
Patch read_patch(const Plane& plane, glm::vec2 centre, glm::vec2 spacing) {
    const auto columns = taps_round(centre.x, spacing.x, plane.size().width);
    Patch patch;
    float* value = patch.data();
    float sum = 0;
    for (const Tap& row : taps_round(centre.y, spacing.y, plane.size().height)) {
        const float* upper = &plane.at(0, row.first);
        const float* lower = &plane.at(0, row.second);
        for (const auto& [left, right, weight] : columns) {
            const float top = upper[left] + weight * (upper[right] - upper[left]);
            const float bottom = lower[left] + weight * (lower[right] - lower[left]);
            *value = top + row.weight * (bottom - top);
            sum += *value++;
        }
    }
    for (float& each : patch) each -= sum / kPatchArea;
    return patch;
}

float product(const Patch& left, const Patch& right) {
    float sum = 0;
    for (size_t index = 0; index < kPatchArea; ++index) sum += left[index] * right[index];
    return sum;
}

// A patch with its slopes, which are zero on its rim, and their structure tensor.
struct Template {
    Patch values;
    Patch slope_x{};
    Patch slope_y{};
    float xx = 0;
    float xy = 0;
    float yy = 0;

    Template(const Plane& plane, glm::vec2 centre, float spacing)
        : values(read_patch(plane, centre, glm::vec2(spacing))) {
        for (size_t y = 1; y + 1 < kSide; ++y) {
            for (size_t at = y * kSide + 1; at + 1 < (y + 1) * kSide; ++at) {
                slope_x[at] = (values[at + 1] - values[at - 1]) / 2;
                slope_y[at] = (values[at + kSide] - values[at - kSide]) / 2;
                xx += slope_x[at] * slope_x[at];
                xy += slope_x[at] * slope_y[at];
                yy += slope_y[at] * slope_y[at];
            }
        }
    }

    // The mean squared slope in the direction that has least (Shi and Tomasi, 1994).
    [[nodiscard]] float detail() const { return (xx + yy - std::hypot(xx - yy, 2 * xy)) / (2 * kPatchArea); }

    // How far `other` was read from the place that matches, in samples.
    [[nodiscard]] glm::vec2 offset_of(const Patch& other) const {
        glm::vec2 pull(0);
        for (size_t at = 0; at < kPatchArea; ++at) {
            pull.x += slope_x[at] * (other[at] - values[at]);
            pull.y += slope_y[at] * (other[at] - values[at]);
        }
        return glm::vec2(yy * pull.x - xy * pull.y, xx * pull.y - xy * pull.x) / (xx * yy - xy * xy);
    }
};

bool holds_patch(Size size, glm::vec2 centre) {
    const glm::vec2 room = extent(size) - centre;
    constexpr float kReach = kRadius * kFinestSpacing;
    return centre.x > kReach && centre.y > kReach && room.x > kReach && room.y > kReach;
}

}  // namespace

float typical_luminance(const ColorImage& color) {
    constexpr size_t kSamples = 2000;
    double sum = 0;
    double count = 0;
    const size_t step = (color.size().area() / kSamples) | 1U;
    for (size_t pixel = 0; pixel < color.size().area(); pixel += step) {
        if (const float value = luminance(&color.values()[4 * pixel]); value > 0) {
            sum += std::log(value);
            ++count;
        }
    }
    return count > 0 ? static_cast<float>(std::exp(sum / count)) : 0;
}

Pyramid make_pyramid(const ColorImage& color) {
    // Metered here, since the declared exposure may be the mistake.
    const float middle = std::max(typical_luminance(color), 1e-9F);
    Pyramid pyramid;
    Plane& finest = pyramid.emplace_back(color.size());
    const Half* pixel = color.values().data();
    for (float& value : finest.values()) {
        const float light = luminance(pixel);
        value = light / (light + middle);
        pixel += 4;
    }
    blur(finest);
    blur(finest);
    while (std::min(pyramid.back().size().width, pyramid.back().size().height) >= 2 * kSmallestLevel)
        pyramid.push_back(halved(pyramid.back()));
    return pyramid;
}

std::vector<glm::vec2> choose_patches(const Plane& picture) {
    const glm::vec2 cell = extent(picture.size()) / glm::vec2(kCellsAcross, kCellsDown);
    std::vector<glm::vec2> centres;
    for (uint32_t index = 0; index < kCellsAcross * kCellsDown; ++index) {
        const glm::uvec2 corner(index % kCellsAcross, index / kCellsAcross);
        std::optional<glm::vec2> best;
        float most_detail = kLeastDetail;
        for (const glm::vec2 part : {glm::vec2(0.25F, 0.25F), {0.75F, 0.25F}, {0.25F, 0.75F}, {0.75F, 0.75F}}) {
            const glm::vec2 centre = glm::vec2(glm::uvec2((glm::vec2(corner) + part) * cell)) + 0.5F;
            if (!holds_patch(picture.size(), centre)) continue;
            if (const float detail = Template(picture, centre, kFinestSpacing).detail(); detail > most_detail) {
                most_detail = detail;
                best = centre;
            }
        }
        if (best) centres.push_back(*best);
    }
    return centres;
}

std::optional<glm::vec2> follow_patch(const Pyramid& current, const Pyramid& previous, glm::vec2 centre,
                                      glm::vec2 guess) {
    const glm::vec2 resize = extent(previous[0].size()) / extent(current[0].size());
    const bool guessed = guess != glm::vec2(0);
    glm::vec2 moved = guess;
    if (guessed && !holds_patch(current[0].size(), centre + guess)) return std::nullopt;
    for (size_t level = guessed ? 1 : std::min(current.size(), previous.size()); level-- > 0;) {
        const auto pixel = static_cast<float>(1U << level);
        const float spacing = level == 0 ? kFinestSpacing : 1;
        const Template wanted(current[level], centre / pixel, spacing);
        if (wanted.detail() < kLeastDetail / 4) continue;
        const float close_enough = level == 0 ? 0.01F : 0.2F;
        for (int step = 0; step < kMostSteps; ++step) {
            const glm::vec2 offset =
                wanted.offset_of(read_patch(previous[level], (centre + moved) * resize / pixel, resize * spacing));
            if (!(glm::length(offset) < kRadius)) break;
            moved -= offset * pixel * spacing;
            if (glm::length(offset) < close_enough) break;
        }
    }
    if (!holds_patch(current[0].size(), centre + moved)) return std::nullopt;
    const Patch now = read_patch(current[0], centre, glm::vec2(kFinestSpacing));
    const Patch before = read_patch(previous[0], (centre + moved) * resize, resize * kFinestSpacing);
    if (product(now, before) > kLeastCorrelation * std::sqrt(product(now, now) * product(before, before))) return moved;
    return std::nullopt;
}

}  // namespace vernier::tools::checker
