// Finds a size by trial, for times that say only whether a frame was late. It climbs until frames are, steps back, and
// waits twice as long each time that it fails at the same size.
#pragma once

#include <cstdint>

namespace vernier::control {

class SizeSearch {
public:
    // Frames rise from call to call. `newest_frame` is the last to have been given a size.
    void learn(uint64_t frame, double pixels, bool late, uint64_t newest_frame);

    // The most pixels to draw next; 0 until a frame has been learnt.
    [[nodiscard]] double pixels() const { return pixels_; }

private:
    void retreat(double pixels, bool in_a_row);

    double pixels_ = 0;
    double failed_pixels_ = 0;
    uint64_t stale_until_ = 0;  // frames up to this one were sized before the last retreat
    uint32_t since_late_ = UINT32_MAX;
    uint32_t patience_ = 0;
    uint32_t wait_ = 0;
};

}  // namespace vernier::control
