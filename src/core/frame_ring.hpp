// Decides which of a context's frame slots may be written again, from the host's frame numbers.
#pragma once

#include <array>
#include <optional>

#include "core/setup.hpp"

namespace vernier {

class FrameRing {
public:
    struct Turn {
        uint32_t slot = 0;
        uint64_t frame_number = 0;
        uint64_t completed_frame = 0;
    };

    explicit FrameRing(uint32_t frames_in_flight) : frames_in_flight_(frames_in_flight) {}

    // One more than can be in flight, so that the newest finished frame still has its timings.
    [[nodiscard]] uint32_t slot_count() const { return frames_in_flight_ + 1; }

    // The slot for a frame. Changes nothing until take().
    vnr_result next(const vnr_frame& frame, Turn& turn) const;
    void take(const Turn& turn);
    // For when the host promises that no frame is in flight. Their timings are forgotten.
    void free_all_slots() { slot_frames_ = {}; }

    // The slot last used for a frame; for number 0, that of the newest frame known to be complete. With `first`,
    // the slot first used for it.
    [[nodiscard]] std::optional<Turn> find(uint64_t frame_number, bool first) const;

private:
    uint32_t frames_in_flight_;
    uint32_t next_slot_ = 0;
    uint64_t newest_frame_ = 0;
    uint64_t completed_frame_ = 0;
    std::array<uint64_t, kMaxFramesInFlight + 1> slot_frames_{};  // 0: never used
};

}  // namespace vernier
