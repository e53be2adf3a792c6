// The render sizes that a controller may use, as rungs numbered from the smallest.
#pragma once

#include "vernier/dynamic_resolution.h"

namespace vernier::control {

constexpr double pixels_of(vnr_size size) { return static_cast<double>(size.width) * size.height; }

class SizeLadder {
public:
    SizeLadder() = default;
    // `desc` is checked, and has its defaults filled in.
    explicit SizeLadder(const vnr_controller_desc& desc);

    // The least and greatest length of one side that is aligned and within the range. There is none if least > most.
    struct Side {
        uint32_t least, most;
    };
    static Side aligned_side(uint32_t least, uint32_t most, uint32_t display, uint32_t alignment);

    [[nodiscard]] uint32_t top() const { return top_; }
    [[nodiscard]] vnr_size size(uint32_t rung) const;
    [[nodiscard]] double pixels(uint32_t rung) const { return pixels_of(size(rung)); }
    // The highest rung with no more pixels than this, or else the lowest.
    [[nodiscard]] uint32_t rung_within(double most_pixels) const;

private:
    [[nodiscard]] uint32_t length(Side side, uint32_t rung) const;

    Side width_{};
    Side height_{};
    uint32_t alignment_ = 1;
    uint32_t top_ = 0;
};

}  // namespace vernier::control
