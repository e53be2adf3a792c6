#include "control/size_search.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::control {
namespace {

// Shares of the pixels.
constexpr double kGrowth = 0.002;  // for each frame
constexpr double kMostAhead = 1.6;
constexpr double kSmallRetreat = 0.86;
constexpr double kLargeRetreat = 0.5;  // enough for a load that grew by half, a quarter of it fixed
constexpr double kSameSize = 0.1;

// Counts of frames.
constexpr uint32_t kRareLateGap = 60;
constexpr uint32_t kFirstPatience = 240;
constexpr uint32_t kMostPatience = 1920;

}  // namespace

void SizeSearch::learn(uint64_t frame, double pixels, bool late, uint64_t newest_frame) {
    if (pixels_ == 0) {
        pixels_ = pixels;
    }
    if (frame <= stale_until_) {
        return;
    }
    if (late && since_late_ < kRareLateGap) {
        retreat(pixels, since_late_ == 0);
        stale_until_ = newest_frame;
        since_late_ = UINT32_MAX;
    } else if (late) {
        since_late_ = 0;
    } else {
        since_late_ += since_late_ < kRareLateGap ? 1 : 0;
        if (wait_ > 0) {
            --wait_;
        } else {
            // Far enough ahead to reach the next of a few coarse steps, but not without end at the largest size.
            pixels_ = std::min(pixels_ * (1 + kGrowth), pixels * kMostAhead);
        }
    }
}

void SizeSearch::retreat(double pixels, bool in_a_row) {
    if (in_a_row && (wait_ > 0 || pixels_ > 1.1 * pixels)) {  // the size had not grown, so the load has
        pixels_ = pixels * kLargeRetreat;
        patience_ = wait_ = 0;
        return;
    }
    const bool again = std::abs(pixels / failed_pixels_ - 1) < kSameSize;
    patience_ = again ? std::clamp(2 * patience_, kFirstPatience, kMostPatience) : kFirstPatience;
    wait_ = patience_;
    failed_pixels_ = pixels;
    pixels_ = pixels * kSmallRetreat;
}

}  // namespace vernier::control
