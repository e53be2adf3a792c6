// Brings a picture to a larger size, by an upscaler that knows only opaque pixels and ratios up to 3.
#pragma once

#include <functional>

#include "picture/picture.hpp"

namespace vernier::tools {

inline constexpr size_t kMostPictureBytes = size_t{3} << 29U;  // 1.5 GiB, as RGBA

// How large a result is to be: `size`, unless that is empty.
struct Enlargement {
    float scale = 0;
    Size size;

    // Throws if the result would be smaller than the picture, or past the limits.
    [[nodiscard]] Placement apply(const Placement& source, Sample sample) const;
};

// The sizes after each of the fewest steps, of about equal ratio, that lead from `source` to `result`.
std::vector<Size> steps_between(Size source, Size result);

// Takes one step. The result is opaque.
using Upscale = std::function<Pixels(const Pixels& source, Size size)>;

void enlarge(Picture& picture, const Placement& result, const Upscale& upscale);

}  // namespace vernier::tools
