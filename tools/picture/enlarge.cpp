#include "picture/enlarge.hpp"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "picture/alpha.hpp"

namespace vernier::tools {
namespace {

constexpr uint32_t kLargestStep = 3;
constexpr int64_t kFurthestOffset = 1 << 24;  // keeps an OpenEXR data window within its integers

int64_t scaled(int64_t length, double ratio) {
    return static_cast<int64_t>(std::floor(static_cast<double>(length) * ratio + 0.5));
}

// The length after the first of `steps`, which leaves no more than the others can do.
uint32_t next_length(uint32_t length, uint32_t result, int steps) {
    const double even = std::round(length * std::pow(static_cast<double>(result) / length, 1.0 / steps));
    const double least = std::ceil(result / std::pow(kLargestStep, steps - 1));
    return static_cast<uint32_t>(std::max(even, least));
}

}  // namespace

Placement Enlargement::apply(const Placement& source, Sample sample) const {
    const Size canvas = size.area() > 0 ? size
                                        : Size{static_cast<uint32_t>(scaled(source.canvas.width, scale)),
                                               static_cast<uint32_t>(scaled(source.canvas.height, scale))};
    if (canvas.width < source.canvas.width || canvas.height < source.canvas.height) {
        throw std::runtime_error(
            fmt::format("it is {}, and Vernier does not shrink it to {}", to_string(source.canvas), to_string(canvas)));
    }
    const double across = static_cast<double>(canvas.width) / source.canvas.width;
    const double down = static_cast<double>(canvas.height) / source.canvas.height;
    Placement result = {canvas, scaled(source.x, across), scaled(source.y, down)};
    result.size = {static_cast<uint32_t>(scaled(source.x + source.size.width, across) - result.x),
                   static_cast<uint32_t>(scaled(source.y + source.size.height, down) - result.y)};

    if (std::max(std::abs(result.x), std::abs(result.y)) > kFurthestOffset) {
        throw std::runtime_error("its data window lies too far from its display window");
    }
    if (std::max(result.size.width, result.size.height) > kMaxImageSide) {
        throw std::runtime_error(
            fmt::format("the result would be {}, more than {} on a side", to_string(result.size), kMaxImageSide));
    }
    if (const size_t most = kMostPictureBytes / pixel_bytes(sample); result.size.area() > most) {
        throw std::runtime_error(fmt::format("the result would be {}, more than {} megapixels at this bit depth",
                                             to_string(result.size), most / 1'000'000));
    }
    return result;
}

std::vector<Size> steps_between(Size source, Size result) {
    int count = 1;
    for (size_t reach = kLargestStep; source.width * reach < result.width || source.height * reach < result.height;
         reach *= kLargestStep) {
        ++count;
    }
    std::vector<Size> sizes;
    for (Size size = source; count > 0; --count) {
        size = {next_length(size.width, result.width, count), next_length(size.height, result.height, count)};
        sizes.push_back(size);
    }
    return sizes;
}

void enlarge(Picture& picture, const Placement& result, const Upscale& upscale) {
    const bool see_through = is_see_through(picture);
    for (const Size size : steps_between(picture.pixels.size(), result.size)) {
        if (see_through) extend_visible_colors(picture.pixels);
        Pixels larger = upscale(picture.pixels, size);
        if (see_through) join_alpha(picture.pixels, upscale(alpha_as_grey(picture.pixels), size), larger);
        picture.pixels = std::move(larger);
    }
    if (picture.density.per_inch) {  // so that it prints as wide as before
        const double ratio = static_cast<double>(result.canvas.width) / picture.placement.canvas.width;
        picture.density.x *= ratio;
        picture.density.y *= ratio;
    }
    picture.placement = result;
}

}  // namespace vernier::tools
