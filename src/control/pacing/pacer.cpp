#include "control/pacing/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace vernier::control {
namespace {

constexpr double kNanosecondsPerMillisecond = 1e6;

// The share of its error in latency that one real frame makes good. More follows the game's noise; less needs more
// reserve.
constexpr double kCorrection = 0.6;
// The reserve against a late frame, in mean deviations of the frame time, and at most, in real frames.
constexpr double kReserveSpreads = 1.6;
constexpr double kMostReserve = 0.5;
// A longer frame, in real frames, is a hitch: it is late already, and too far from the last to interpolate well.
constexpr double kHitch = 2.5;
// In refreshes: how far a time may stray before it counts as another refresh's.
constexpr double kRefreshTolerance = 0.125;
// A rate this near to an even one counts as that.
constexpr double kEvenRateTolerance = 0.02;
constexpr double kLatencyFrames = 16;

double milliseconds_between(uint64_t from, uint64_t to) {
    return static_cast<double>(static_cast<int64_t>(to - from)) / kNanosecondsPerMillisecond;
}

uint64_t time_after(uint64_t time, double milliseconds) {
    return time + static_cast<uint64_t>(std::ceil(std::max(milliseconds, 0.0) * kNanosecondsPerMillisecond));
}

}  // namespace

void Pacer::configure(const vnr_pacer_desc& options) {
    if (options.refresh_rate != options_.refresh_rate || options.variable_refresh) {
        knows_refreshes_ = false;
    }
    options_ = options;
}

vnr_schedule Pacer::schedule(const vnr_pacer_frame& frame) {
    const bool follows_closely = advance(frame);
    const double ready = std::min<double>(frame.generation_milliseconds, cadence_.period());
    return publish(follows_closely && multiplier() > 1 ? plan_generated(ready) : plan_real_alone());
}

// Makes the frame's finish the time 0, and learns from it. False for the first frame and for a hitch.
bool Pacer::advance(const vnr_pacer_frame& frame) {
    const double elapsed = started_ ? milliseconds_between(finish_time_, frame.finish_time) : 0;
    const double hitch = kHitch * cadence_.period();
    if (started_) {
        cadence_.add(elapsed);
        unblocked_cadence_.add(elapsed - frame.blocked_milliseconds);
        gate_.update(options_, {.period = cadence_.period(),
                                .unblocked_period = unblocked_cadence_.period(),
                                .generation = frame.generation_milliseconds,
                                .elapsed = std::min(elapsed, hitch)});
    }
    started_ = true;
    finish_time_ = frame.finish_time;
    last_smooth_ -= elapsed;
    last_display_ -= elapsed;
    // A display a little slower than its stated rate falls behind the smooth times, which must show that.
    last_smooth_ = std::max(last_smooth_, last_display_ - (1 + kRefreshTolerance) * refresh());
    some_refresh_ = std::fmod(some_refresh_ - elapsed, refresh());
    if (frame.refresh_time != 0 && !options_.variable_refresh) {
        some_refresh_ = std::fmod(milliseconds_between(finish_time_, frame.refresh_time), refresh());
        knows_refreshes_ = true;
    }
    return elapsed < hitch;
}

// Equal gaps from the last real frame to this one, stretched or shrunk a little towards the latency aimed at: that at
// which the first generated frame would wait for just the reserve.
Pacer::Plan Pacer::plan_generated(double ready) {
    const double period = cadence_.period();
    const double aim = ready + reserve() + period - period / multiplier();

    Plan plan{.count = multiplier()};
    // Where the display falls behind, only leaving out a generated frame can catch up.
    while (plan.count > 1 && last_smooth_ + plan.count * refresh() > aim + reserve() + refresh()) {
        --plan.count;
    }
    if (plan.count == 1) {
        return plan_real_alone();
    }

    const double span = period + kCorrection * (aim - last_smooth_ - period);
    const double even_gap = std::max(span / plan.count, refresh());
    const double first = std::max(last_smooth_ + even_gap, ready);
    // A first frame that comes too late has made up part of the error already.
    const double gap = first > ready ? even_gap : std::clamp((aim - first) / (plan.count - 1), refresh(), even_gap);
    for (uint32_t index = 0; index < plan.count; ++index) {
        plan.times[index] = first + index * gap;
    }
    last_smooth_ = plan.times[plan.count - 1];
    if (!options_.variable_refresh) {
        move_to_refreshes(plan, ready);
    }
    return plan;
}

Pacer::Plan Pacer::plan_real_alone() {
    // A game that may outrun the display is not held to its rate: that is for the host's present mode to decide.
    const double gap = gate_.multiplier() > 1 ? refresh() : 0;
    last_smooth_ = std::max(last_smooth_ + gap, 0.0);
    return {.times = {std::max((knows_refreshes_ ? last_refresh() : last_display_) + gap, soonest_display())}};
}

// Keeps to the usual number of refreshes for as long as that stays near the smooth time. Plain rounding would flip
// between two refreshes whenever the game's frames finish near the edge of one.
void Pacer::move_to_refreshes(Plan& plan, double ready) const {
    const double usual_gap = std::round(cadence_.period() / plan.count / refresh()) * refresh();
    const double tolerance = kRefreshTolerance * refresh();
    double previous = last_refresh();
    for (uint32_t index = 0; index < plan.count; ++index) {
        double& time = plan.times[index];
        const double earliest = std::max(refresh_from(std::max(time - reserve(), ready)), previous + refresh());
        previous = time = std::max(earliest, std::min(previous + usual_gap, refresh_from(time + tolerance)));
    }
}

vnr_schedule Pacer::publish(const Plan& plan) {
    const double real = plan.times[plan.count - 1];
    // Half-way between two refreshes, an error in either clock is least likely to pick the wrong one.
    const double lead = knows_refreshes_ ? refresh() / 2 : 0;
    vnr_schedule schedule{.count = plan.count};
    for (uint32_t index = 0; index < plan.count; ++index) {
        const double time = plan.times[index];
        vnr_present& present = schedule.presents[index];
        present.present_time = last_present_time_ = std::max(time_after(finish_time_, time - lead), last_present_time_);
        present.display_time = std::max(time_after(finish_time_, time), present.present_time);
        present.moment = time < real ? static_cast<float>((time - last_display_) / (real - last_display_)) : 1;
    }
    last_display_ = real;

    const double latency = real - soonest_display();
    schedule.added_latency_milliseconds = static_cast<float>(latency);
    mean_latency_ += (latency - mean_latency_) / kLatencyFrames;
    return schedule;
}

vnr_pacer_status Pacer::status() const {
    const double period = cadence_.period();
    vnr_pacer_status status{.state = options_.multiplier == 1 ? VNR_PACER_OFF : gate_.obstacle(),
                            .multiplier = multiplier(),
                            .real_frames_per_second = period > 0 ? static_cast<float>(1000 / period) : 0,
                            .added_latency_milliseconds = static_cast<float>(mean_latency_)};
    if (multiplier() > 1) {
        status.state = VNR_PACER_GENERATING;
        if (!options_.variable_refresh) {
            const double refreshes = std::ceil(period / multiplier() / refresh() * (1 - kEvenRateTolerance));
            status.even_frames_per_second = static_cast<float>(options_.refresh_rate / (refreshes * multiplier()));
        }
    }
    return status;
}

uint32_t Pacer::multiplier() const { return std::min(options_.multiplier, gate_.multiplier()); }

double Pacer::reserve() const {
    return std::min(kReserveSpreads * cadence_.spread(), kMostReserve) * cadence_.period();
}

// The refresh that shows the last real frame. The host's times of refreshes wander; made-up ones only by rounding.
double Pacer::last_refresh() const {
    return refresh_from(last_display_ -
                        (knows_refreshes_ ? kRefreshTolerance * refresh() : 1 / kNanosecondsPerMillisecond));
}

// The first refresh at or after `time`.
double Pacer::refresh_from(double time) const {
    return some_refresh_ + std::ceil((time - some_refresh_) / refresh()) * refresh();
}

}  // namespace vernier::control
