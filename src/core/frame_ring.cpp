#include "core/frame_ring.hpp"

#include <algorithm>
#include <cinttypes>

#include "core/error.hpp"

namespace vernier {

vnr_result FrameRing::next(const vnr_frame& frame, Turn& turn) const {
    turn = {next_slot_, frame.frame_number, frame.completed_frame};
    if (frame.frame_number == 0 && frame.completed_frame == 0) {
        turn.frame_number = newest_frame_ + 1;
        turn.completed_frame = turn.frame_number - std::min<uint64_t>(turn.frame_number, frames_in_flight_);
    }
    if (turn.completed_frame >= turn.frame_number) {
        return fail(VNR_ERROR_VALUE, "completed_frame (%" PRIu64 ") must be less than frame_number (%" PRIu64 ").",
                    turn.completed_frame, turn.frame_number);
    }
    if (turn.frame_number < newest_frame_) {
        return fail(VNR_ERROR_VALUE, "frame_number went back from %" PRIu64 " to %" PRIu64 ".", newest_frame_,
                    turn.frame_number);
    }
    turn.completed_frame = std::max(turn.completed_frame, completed_frame_);

    const uint64_t must_be_complete = slot_frames_[(next_slot_ + 1) % slot_count()];
    if (must_be_complete > turn.completed_frame) {
        return fail(VNR_ERROR_TOO_MANY_FRAMES,
                    "completed_frame is %" PRIu64 ", but with frames_in_flight %u, frame %" PRIu64
                    " must be complete before another is recorded.",
                    turn.completed_frame, frames_in_flight_, must_be_complete);
    }
    return VNR_OK;
}

void FrameRing::take(const Turn& turn) {
    slot_frames_[turn.slot] = turn.frame_number;
    newest_frame_ = turn.frame_number;
    completed_frame_ = turn.completed_frame;
    next_slot_ = (turn.slot + 1) % slot_count();
}

std::optional<FrameRing::Turn> FrameRing::find(uint64_t frame_number, bool first) const {
    std::optional<Turn> found;
    for (uint32_t age = 1; age <= slot_count(); ++age) {
        const uint32_t slot = (next_slot_ + slot_count() - age) % slot_count();
        const uint64_t held = slot_frames_[slot];
        if (found && (!first || held != found->frame_number)) {
            break;
        }
        if (held != 0 && (frame_number == 0 ? held <= completed_frame_ : held == frame_number)) {
            found = Turn{slot, held, completed_frame_};
        }
    }
    return found;
}

}  // namespace vernier
