// What a context of any backend remembers from frame to frame.
#pragma once

#include <array>

#include "core/frame_ring.hpp"
#include "core/handles.hpp"
#include "core/timeline.hpp"

namespace vernier {

class BackendContext : public vnr_context {
public:
    [[nodiscard]] const Variant* last_variant() const final;
    [[nodiscard]] const FrameRing& ring() const { return ring_; }
    // For a dump's twin: frames take the form that they would if their output were their colour image.
    void act_as_if_in_place(bool in_place) { as_if_in_place_ = in_place; }

protected:
    BackendContext(const vnr_device& device, const Setup& setup)
        : vnr_context(device), technique_(setup.technique()), timed_(setup.timers()), ring_(setup.frames_in_flight()) {}

    [[nodiscard]] const Technique& technique() const { return technique_; }
    // For Setup::init in a resize: null, unless the context is a helper's.
    [[nodiscard]] const Technique* helper() const {
        return technique_.product == Product::kMotion || technique_.product == Product::kMask ? &technique_ : nullptr;
    }
    [[nodiscard]] const Timeline& timeline() const { return timeline_; }

    vnr_result check_in_timeline(const vnr_frame& frame, Placements placements, CheckedFrame& checked) const;
    // After a frame's last command.
    void advance(const FrameRing::Turn& turn, const CheckedFrame& checked);
    // After a resize: forgets the history and the timings.
    void restart();

    // Finds a frame as FrameRing::find does, and fills in all of its timings but the times.
    vnr_result name_timings(uint64_t frame_number, uint32_t& slot, vnr_timings& timings) const;

private:
    const Technique& technique_;
    bool timed_;
    bool as_if_in_place_ = false;
    FrameRing ring_;
    Timeline timeline_;
    std::array<Variant, kMaxFramesInFlight + 1> slot_variants_{};
};

// A frame's hook_constants, against the size that the context's output hook declares.
vnr_result check_hook_constants(uint32_t constant_bytes, const void* constants);

// A timer's count before a frame's first pass, and after each.
using Timestamps = std::array<uint64_t, VNR_MAX_PASSES + 1>;

// Fills in the times of timings.pass_count passes. The counter has `valid_bits`, and may wrap.
void set_times(const Timestamps& ticks, uint32_t valid_bits, float nanoseconds_per_tick, vnr_timings& timings);

}  // namespace vernier
