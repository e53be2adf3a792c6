// Learns GPU time = fixed + per-pixel * pixels while the load changes. An extended Kalman filter follows three numbers:
// the logarithm of the time at the size measured last, the per-pixel share of that time, and the drift of the load.
// In that form a load that scales the whole frame moves only the first, and the noise is the same at every size.
#pragma once

#include <array>
#include <cstdint>

namespace vernier::control {

class CostModel {
public:
    // Frames rise from call to call.
    void learn(uint64_t frame, double pixels, double milliseconds);

    // The rest need a time to have been learnt.
    [[nodiscard]] double fixed_milliseconds() const;
    [[nodiscard]] double milliseconds_per_pixel() const;
    // The standard deviation of a time about the model, as a share of it.
    [[nodiscard]] double noise() const;
    // The most pixels that `frame` can have if it is to take this long on average; negative if even the fixed part is
    // too slow. It errs towards fewer, by `caution` standard deviations of the per-pixel cost.
    [[nodiscard]] double pixels_within(double milliseconds, uint64_t frame, double caution) const;

private:
    enum Index : uint8_t { kLevel, kShare, kDrift, kCount };
    using Vector = std::array<double, kCount>;

    void predict(double frames, double pixels);
    void correct(double surprise);
    void take_outlier(double surprise, double limit);
    void restart(double level, double variance);
    void learn_noise(double surprise);

    Vector state_{};
    std::array<Vector, kCount> covariance_{};
    double pixels_ = 0;  // of the last time
    uint64_t frame_ = 0;

    double noise_variance_ = 0;
    double recent_variance_ = 0;
    double noise_samples_ = 0;
    double bias_ = 0;     // a running mean of the surprises, in standard deviations
    double suspect_ = 0;  // the last surprise, if it was too great to believe alone
    double times_since_outlier_ = 0;
};

}  // namespace vernier::control
