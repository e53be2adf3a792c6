#include "control/pacing/cadence.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::control {
namespace {

constexpr double kShortestPeriodMilliseconds = 0.001;
constexpr int kPeriodFrames = 24;
constexpr int kSpreadFrames = 48;
constexpr double kMostDeviation = 0.5;
// This many frames in a row, off by this share on one side, are a new rate.
constexpr int kNewRateFrames = 5;
constexpr double kNewRateDeviation = 0.17;

}  // namespace

void Cadence::add(double milliseconds) {
    milliseconds = std::max(milliseconds, kShortestPeriodMilliseconds);
    if (period_samples_ == 0) {
        period_ = milliseconds;
    }
    const double deviation = std::clamp(milliseconds / period_ - 1, -kMostDeviation, kMostDeviation);
    period_samples_ = std::min(period_samples_ + 1, kPeriodFrames);
    spread_samples_ = std::min(spread_samples_ + 1, kSpreadFrames);
    period_ += period_ * deviation / period_samples_;
    spread_ += (std::abs(deviation) - spread_) / spread_samples_;

    const int side = (deviation > kNewRateDeviation ? 1 : 0) - (deviation < -kNewRateDeviation ? 1 : 0);
    if (side == 0 || side != run_side_) {
        run_length_ = 0;
        run_sum_ = 0;
    }
    run_side_ = side;
    run_sum_ += milliseconds;
    if (++run_length_ == kNewRateFrames) {
        period_ = run_sum_ / kNewRateFrames;
        period_samples_ = kNewRateFrames;
        run_side_ = 0;
    }
}

}  // namespace vernier::control
