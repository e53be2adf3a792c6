// GPU time per pass: a timestamp before a frame's first pass and one after each or, on a device without timestamps, a
// GL_TIME_ELAPSED query round each. Reading never waits.
#pragma once

#include "backends/gles/owned.hpp"
#include "core/backend_context.hpp"
#include "core/heap.hpp"

namespace vernier::gles {

// Until create(), no query is issued.
class Timers {
public:
    vnr_result create(const Device& device, uint32_t slot_count);

    void begin_frame(const FrameRing::Turn& turn);
    void begin_pass();
    void end_pass();
    void forget();

    // 0 if there is none.
    [[nodiscard]] uint64_t newest_finished_frame() const;
    // Fills in the times of timings.pass_count passes.
    vnr_result read(uint32_t slot, vnr_timings& timings);

private:
    struct Slot {
        std::array<OwnedQuery, std::tuple_size_v<Timestamps>> queries;  // the first is for timestamps only
        uint32_t pass_count = 0;                                        // 0 if the frame has no valid times
        uint64_t frame_number = 0;
    };

    [[nodiscard]] bool is_finished(const Slot& slot) const;
    [[nodiscard]] bool was_disjoint() const;

    const Device* device_ = nullptr;
    bool timestamps_ = false;
    HeapArray<Slot> slots_;
    uint32_t slot_count_ = 0;
    Slot* current_ = nullptr;  // null while a frame is not timed
};

}  // namespace vernier::gles
