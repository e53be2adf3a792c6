// The usual time between frames, and how much it varies. One hitch barely moves it; a new rate is taken up at once.
#pragma once

namespace vernier::control {

class Cadence {
public:
    void add(double milliseconds);

    [[nodiscard]] double period() const { return period_; }  // milliseconds; 0 before the first
    [[nodiscard]] double spread() const { return spread_; }  // the mean deviation, as a share of the period

private:
    double period_ = 0;
    double spread_ = 0;
    int period_samples_ = 0;
    int spread_samples_ = 0;

    // The latest frames, while all are too long or all too short.
    int run_side_ = 0;
    int run_length_ = 0;
    double run_sum_ = 0;
};

}  // namespace vernier::control
