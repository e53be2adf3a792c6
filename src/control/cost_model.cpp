#include "control/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::control {
namespace {

constexpr double squared(double value) { return value * value; }

// Levels, surprises and noise are logarithms of time, so 0.01 is 1%. A doubt is a standard deviation. The rates were
// chosen by a search in the simulation of tests/control.
constexpr double kFirstShare = 0.7;
constexpr double kFirstShareDoubt = 0.25;
constexpr double kLeastShare = 0.1;
constexpr double kFirstNoise = 0.035;
constexpr double kFirstNoiseSamples = 8;
constexpr double kLeastNoise = 0.003;
constexpr double kMostNoise = 0.25;
constexpr double kNoiseMemory = 500;  // times
constexpr double kShortNoiseMemory = 40;
constexpr double kNoiseChange = 2;  // the factor between the two memories at which the long one is out of date

// How far the truth may move in one frame.
constexpr double kLevelWander = 0.001;
constexpr double kShareWander = 0.002;
constexpr double kDriftWander = 0.000045;
constexpr double kDriftDecay = 0.0035;
constexpr double kShareBend = 0.1;       // for each e-fold change of size, since no cost is quite linear
constexpr double kLongestForecast = 32;  // frames

// Surprises that keep one sign mean that the load is moving, and make the filter quicker.
constexpr double kBiasRate = 0.08;
constexpr double kBiasToLevelWander = 0.5;
constexpr double kBiasToDriftWander = 0.033;

constexpr double kOutlierDeviations = 4.2;
constexpr double kLeastOutlier = 0.03;
constexpr double kRareOutlierGap = 30;     // times
constexpr double kShareDoubtOfStep = 0.6;  // for each e-fold step, which may lie in either part of the cost

constexpr double kLevelCaution = 0.25;  // doubts by which a forecast errs towards slower
constexpr double kLeastTrust = 0.5;     // of the share, however great the doubt

}  // namespace

void CostModel::learn(uint64_t frame, double pixels, double milliseconds) {
    const double level = std::log(milliseconds);
    if (frame_ == 0) {
        state_[kShare] = kFirstShare;
        covariance_[kShare][kShare] = squared(kFirstShareDoubt);
        noise_variance_ = recent_variance_ = squared(kFirstNoise);
        noise_samples_ = kFirstNoiseSamples;
        times_since_outlier_ = kRareOutlierGap;
        pixels_ = pixels;
        restart(level, noise_variance_);
    } else {
        predict(std::min(static_cast<double>(frame - frame_), kLongestForecast), pixels);
        const double surprise = level - state_[kLevel];
        const double deviation = std::sqrt(covariance_[kLevel][kLevel] + noise_variance_);
        const double limit = std::max(kOutlierDeviations * deviation, kLeastOutlier);
        // The second frame of a step needs less proof than the first.
        const bool confirms = surprise * suspect_ > 0 && std::abs(surprise - suspect_) < limit / 2;
        if (confirms || std::abs(surprise) > limit) {
            take_outlier(surprise, limit);
        } else {
            suspect_ = 0;
            ++times_since_outlier_;
            bias_ += kBiasRate * (surprise / deviation - bias_);
            learn_noise(surprise * noise() / deviation);
            correct(surprise);
        }
    }
    frame_ = frame;
}

// Moves the state to a later frame and another size.
void CostModel::predict(double frames, double pixels) {
    const double growth = pixels / pixels_;
    const double slowdown = 1 + state_[kShare] * (growth - 1);
    const std::array<Vector, kCount> jacobian{
        {{1, (growth - 1) / slowdown, frames}, {0, growth / squared(slowdown), 0}, {0, 0, 1 - kDriftDecay}}};
    state_ = {state_[kLevel] + std::log(slowdown) + state_[kDrift] * frames, state_[kShare] * growth / slowdown,
              state_[kDrift] * (1 - kDriftDecay)};
    pixels_ = pixels;

    covariance_[kShare][kShare] += squared(kShareBend) * std::abs(std::log(growth));
    std::array<Vector, kCount> moved{};
    for (int row = 0; row < kCount; ++row) {
        for (int column = 0; column < kCount; ++column) {
            for (int i = 0; i < kCount; ++i) {
                for (int j = 0; j < kCount; ++j) {
                    moved[row][column] += jacobian[row][i] * covariance_[i][j] * jacobian[column][j];
                }
            }
        }
    }
    covariance_ = moved;

    const double lag = bias_ * noise();
    covariance_[kLevel][kLevel] += frames * (squared(kLevelWander) + squared(kBiasToLevelWander * lag));
    covariance_[kDrift][kDrift] += frames * (squared(kDriftWander) + squared(kBiasToDriftWander * lag));
    if (covariance_[kShare][kShare] < squared(kFirstShareDoubt)) {
        covariance_[kShare][kShare] += frames * squared(kShareWander);
    }
}

void CostModel::correct(double surprise) {
    const Vector with_level = covariance_[kLevel];
    const double variance = with_level[kLevel] + noise_variance_;
    for (int row = 0; row < kCount; ++row) {
        state_[row] += with_level[row] / variance * surprise;
        for (int column = 0; column < kCount; ++column) {
            covariance_[row][column] -= with_level[row] * with_level[column] / variance;
        }
    }
    state_[kShare] = std::clamp(state_[kShare], kLeastShare, 1.0);
}

// One outlier is a hitch, and two in a row on the same side are a step.
void CostModel::take_outlier(double surprise, double limit) {
    if (surprise * suspect_ <= 0) {
        // Hitches that keep coming, such as a shadow map drawn on every fourth frame, need room like any noise.
        if (times_since_outlier_ < kRareOutlierGap) {
            learn_noise(limit);
        }
        times_since_outlier_ = 0;
        suspect_ = surprise;
        return;
    }
    // Where the two disagree, the greater may be a hitch as well.
    const bool agree = std::abs(surprise - suspect_) < limit;
    const double lesser = std::abs(surprise) < std::abs(suspect_) ? surprise : suspect_;
    const double step = agree ? (surprise + suspect_) / 2 : lesser;
    covariance_[kShare][kShare] =
        std::min(covariance_[kShare][kShare] + squared(kShareDoubtOfStep * step), squared(kFirstShareDoubt));
    restart(state_[kLevel] + step, agree ? noise_variance_ / 2 : noise_variance_);
    suspect_ = agree ? 0 : surprise - step;
}

// Keeps the share alone.
void CostModel::restart(double level, double variance) {
    state_ = {level, state_[kShare], 0};
    covariance_ = {{{variance, 0, 0}, {0, covariance_[kShare][kShare], 0}, {0, 0, 0}}};
    bias_ = 0;
}

void CostModel::learn_noise(double surprise) {
    recent_variance_ += (squared(surprise) - recent_variance_) / kShortNoiseMemory;
    const auto [lesser, greater] = std::minmax(recent_variance_, noise_variance_);
    const bool changed = greater > squared(kNoiseChange) * lesser;
    noise_samples_ = std::min(noise_samples_ + 1, changed ? kShortNoiseMemory : kNoiseMemory);
    noise_variance_ += (squared(surprise) - noise_variance_) / noise_samples_;
    noise_variance_ = std::clamp(noise_variance_, squared(kLeastNoise), squared(kMostNoise));
}

double CostModel::fixed_milliseconds() const { return std::exp(state_[kLevel]) * (1 - state_[kShare]); }

double CostModel::milliseconds_per_pixel() const { return std::exp(state_[kLevel]) * state_[kShare] / pixels_; }

double CostModel::noise() const { return std::sqrt(noise_variance_); }

double CostModel::pixels_within(double milliseconds, uint64_t frame, double caution) const {
    const double frames = std::min(static_cast<double>(frame - frame_), kLongestForecast);
    const double level = state_[kLevel] + std::max(state_[kDrift], 0.0) * frames +
                         kLevelCaution * std::sqrt(covariance_[kLevel][kLevel]);
    const double room = milliseconds / std::exp(level) - 1;
    // A drop may save less than expected, and a climb may cost more.
    const double doubt = std::copysign(caution * std::sqrt(covariance_[kShare][kShare]), room);
    return pixels_ * (1 + room / std::clamp(state_[kShare] + doubt, state_[kShare] * kLeastTrust, 1.0));
}

}  // namespace vernier::control
