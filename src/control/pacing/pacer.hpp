// Plans smooth times for a real frame's presents, and on a fixed display moves each to a refresh.
#pragma once

#include <array>
#include <cstdint>

#include "control/pacing/cadence.hpp"
#include "control/pacing/gate.hpp"
#include "vernier/pacing.h"

namespace vernier::control {

// Times are in milliseconds after the latest real frame's finish, so that they stay exact on any clock.
class Pacer {
public:
    void configure(const vnr_pacer_desc& options);  // checked, and with its defaults filled in
    vnr_schedule schedule(const vnr_pacer_frame& frame);

    [[nodiscard]] vnr_pacer_status status() const;
    [[nodiscard]] uint64_t finish_time() const { return finish_time_; }

private:
    struct Plan {
        std::array<double, VNR_MAX_PACER_MULTIPLIER> times{};
        uint32_t count = 1;
    };

    bool advance(const vnr_pacer_frame& frame);
    Plan plan_generated(double ready);
    Plan plan_real_alone();
    void move_to_refreshes(Plan& plan, double ready) const;
    vnr_schedule publish(const Plan& plan);

    [[nodiscard]] uint32_t multiplier() const;
    [[nodiscard]] double refresh() const { return 1000.0 / options_.refresh_rate; }
    [[nodiscard]] double reserve() const;
    [[nodiscard]] double last_refresh() const;
    [[nodiscard]] double refresh_from(double time) const;
    [[nodiscard]] double soonest_display() const { return knows_refreshes_ ? refresh_from(0) : 0; }

    vnr_pacer_desc options_{};
    Cadence cadence_;
    Cadence unblocked_cadence_;
    Gate gate_;

    bool started_ = false;
    uint64_t finish_time_ = 0;
    uint64_t last_present_time_ = 0;
    double last_smooth_ = 0;   // of the last real frame, before it was moved to a refresh
    double last_display_ = 0;  // and after
    // Made up until the host gives one: presents that are whole refreshes apart are shown so, whatever the phase.
    double some_refresh_ = 0;
    bool knows_refreshes_ = false;
    double mean_latency_ = 0;
};

}  // namespace vernier::control
