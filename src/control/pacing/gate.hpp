// How many presents a real frame may have, at the game's rate and on this display. It falls at once, and rises only
// when a stricter test has held for a while.
#pragma once

#include <cstdint>

#include "vernier/pacing.h"

namespace vernier::control {

class Gate {
public:
    struct Milliseconds {
        double period;            // between real frames
        double unblocked_period;  // if presents never held the game up
        double generation;
        double elapsed;  // since the last update
    };

    void update(const vnr_pacer_desc& options, const Milliseconds& times);

    [[nodiscard]] uint32_t multiplier() const { return multiplier_; }     // whatever the options ask for
    [[nodiscard]] vnr_pacer_state obstacle() const { return obstacle_; }  // why it is 1

private:
    uint32_t multiplier_ = 1;
    vnr_pacer_state obstacle_ = VNR_PACER_WAITING;
    double suited_milliseconds_ = 0;
};

}  // namespace vernier::control
