#include "control/size_search.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::control {
namespace {

// Shares of the pixels.
constexpr double kGrowth = 0.002;  // for each frame
constexpr double kMostAhead = 10;  // of the size drawn: enough to reach the next of the coarsest steps
constexpr double kSmallRetreat = 0.82;
constexpr double kLargeRetreat = 0.45;  // enough for a load that grew by half, a quarter of it fixed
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
            pixels_ = std::clamp(pixels_ * (1 + kGrowth), pixels, pixels * kMostAhead);
        }
    }
}

void SizeSearch::retreat(double pixels, bool in_a_row) {
    // A size that has just been reached, and failed before, is only a little too large.
    const bool just_reached = pixels_ < (1 + kSameSize) * pixels;
    const bool again = std::abs(pixels - failed_pixels_) < kSameSize * pixels;
    failed_pixels_ = pixels;
    if (in_a_row && !(again && just_reached)) {  // the load has grown, by no telling how much
        pixels_ = pixels * kLargeRetreat;
        patience_ = wait_ = 0;
    } else {
        pixels_ = pixels * kSmallRetreat;
        patience_ = wait_ = again ? std::clamp(2 * patience_, kFirstPatience, kMostPatience) : kFirstPatience;
    }
}

}  // namespace vernier::control
