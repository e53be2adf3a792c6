// Drawing a picture smaller, in the top left corner of its image.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cmath>

namespace vernier::layer {

struct Scale {
    double x = 1, y = 1;

    bool operator==(const Scale&) const = default;
    [[nodiscard]] bool is_whole() const { return x == 1 && y == 1; }

    [[nodiscard]] VkViewport of(VkViewport viewport) const {
        const auto times = [](float value, double factor) { return static_cast<float>(value * factor); };
        return {times(viewport.x, x),      times(viewport.y, y), times(viewport.width, x),
                times(viewport.height, y), viewport.minDepth,    viewport.maxDepth};
    }

    // Every pixel that the scaled area touches. One area that lies within another still does.
    [[nodiscard]] VkRect2D of(VkRect2D area) const {
        const VkOffset2D start{down(area.offset.x * x), down(area.offset.y * y)};
        const auto length = [](double from, uint32_t side, double factor, int32_t first) {
            return side == 0 ? 0 : static_cast<uint32_t>(-down(-(from + side) * factor) - first);
        };
        return {start,
                {length(area.offset.x, area.extent.width, x, start.x),
                 length(area.offset.y, area.extent.height, y, start.y)}};
    }

    [[nodiscard]] VkExtent2D of(VkExtent2D size) const { return of(VkRect2D{{}, size}).extent; }

private:
    static int32_t down(double value) {
        constexpr double kRoundingError = 1e-6;  // of a product that is meant to be whole
        return static_cast<int32_t>(std::floor(value + kRoundingError));
    }
};

}  // namespace vernier::layer
