#include "control/size_ladder.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::control {
namespace {

// The scales give way to the range and to the alignment.
SizeLadder::Side bounds_of(const vnr_controller_desc& desc, uint32_t vnr_size::*axis) {
    const uint32_t display = desc.display_size.*axis;
    const auto scaled = [display](double scale) { return static_cast<uint32_t>(std::lround(scale * display)); };
    const auto allowed = SizeLadder::aligned_side(desc.range.min.*axis, desc.range.max.*axis, display, desc.alignment);
    const auto wished =
        SizeLadder::aligned_side(scaled(desc.min_scale), scaled(desc.max_scale), display, desc.alignment);
    const uint32_t most = std::clamp(wished.most, allowed.least, allowed.most);
    return {std::clamp(wished.least, allowed.least, most), most};
}

}  // namespace

SizeLadder::Side SizeLadder::aligned_side(uint32_t least, uint32_t most, uint32_t display, uint32_t alignment) {
    return {std::min((least + alignment - 1) / alignment * alignment, display),
            most == display ? display : most / alignment * alignment};
}

SizeLadder::SizeLadder(const vnr_controller_desc& desc)
    : width_(bounds_of(desc, &vnr_size::width)),
      height_(bounds_of(desc, &vnr_size::height)),
      alignment_(desc.alignment) {
    // No more rungs than the longer side has lengths, so that each differs from the last.
    const uint32_t span = std::max(width_.most - width_.least, height_.most - height_.least);
    top_ = std::max(span / alignment_, std::min(span, 1U));
    if (desc.steps != 0) {
        top_ = std::min(top_, desc.steps - 1);
    }
}

uint32_t SizeLadder::length(Side side, uint32_t rung) const {
    if (rung == top_) {
        return side.most;
    }
    const uint32_t exact = (side.most - side.least) * rung / top_;
    return std::min(side.least + (exact + alignment_ / 2) / alignment_ * alignment_, side.most);
}

vnr_size SizeLadder::size(uint32_t rung) const { return {length(width_, rung), length(height_, rung)}; }

uint32_t SizeLadder::rung_within(double most_pixels) const {
    uint32_t low = 0;
    uint32_t high = top_;
    while (low < high) {
        const uint32_t middle = (low + high + 1) / 2;
        if (pixels(middle) <= most_pixels) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

}  // namespace vernier::control
