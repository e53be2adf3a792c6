#include "control/pacing/gate.hpp"

#include <algorithm>

namespace vernier::control {
namespace {

// Presents for each refresh. A game limited to exactly half the refresh rate must be able to start. Above 1, the pacer
// leaves out a generated frame now and then.
constexpr double kMostLoadToRise = 1.02;
constexpr double kMostLoadToStay = 1.1;
constexpr double kRateToRise = 1.1;  // of min_frames_per_second
// In real frames. A time of generation that is wrongly long cannot be measured again until generation starts.
constexpr double kMostCost = 0.5;
constexpr double kRiseMilliseconds = 500;

uint32_t presents_in(double refreshes) {
    return static_cast<uint32_t>(std::clamp<double>(refreshes, 1, VNR_MAX_PACER_MULTIPLIER));
}

}  // namespace

void Gate::update(const vnr_pacer_desc& options, const Milliseconds& times) {
    const double rate = 1000 / times.period;
    const double refreshes = times.unblocked_period * options.refresh_rate / 1000;
    const bool can_stay = rate >= options.min_frames_per_second;
    // Starting takes GPU time from the game, which must not be what stops it again.
    const double cost = multiplier_ == 1 ? std::min(times.generation / times.period, kMostCost) : 0;
    const bool can_rise = rate / (1 + cost) >= options.min_frames_per_second * kRateToRise;
    const uint32_t higher = can_rise ? presents_in(refreshes * kMostLoadToRise) : 1;

    multiplier_ = can_stay ? std::min(multiplier_, presents_in(refreshes * kMostLoadToStay)) : 1;
    suited_milliseconds_ = higher > multiplier_ ? suited_milliseconds_ + times.elapsed : 0;
    if (suited_milliseconds_ >= kRiseMilliseconds) {
        multiplier_ = higher;
        suited_milliseconds_ = 0;
    }
    if (can_rise) {
        obstacle_ = higher > 1 ? VNR_PACER_WAITING : VNR_PACER_NO_ROOM;
    } else {
        obstacle_ = VNR_PACER_TOO_SLOW;
    }
}

}  // namespace vernier::control
