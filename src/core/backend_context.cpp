#include "core/backend_context.hpp"

#include "core/error.hpp"
#include "core/tap.hpp"

namespace vernier {

const Variant* BackendContext::last_variant() const {
    const Frame* frame = timeline_.last_frame();
    return frame == nullptr ? nullptr : &frame->variant;
}

vnr_result BackendContext::check_in_timeline(const vnr_frame& frame, Placements placements,
                                             CheckedFrame& checked) const {
    if (std::optional<Placement>& output = placements[kOutputImage]) {
        output->is_color_image |= as_if_in_place_;
    }
    return timeline_.check(core_setup(), frame, placements, checked);
}

void BackendContext::advance(const FrameRing::Turn& turn, const CheckedFrame& checked) {
    slot_variants_[turn.slot] = checked.frame.variant;
    ring_.take(turn);
    timeline_.advance(checked);
    warnings.note_frame(technique_, checked);
}

void BackendContext::restart() {
    ring_.free_all_slots();
    timeline_.forget();
    if (tap != nullptr) {
        tap->resized();
    }
}

vnr_result BackendContext::name_timings(uint64_t frame_number, uint32_t& slot, vnr_timings& timings) const {
    if (!timed_) {
        return fail(VNR_ERROR_OPTIONS, "The context was created without timers.");
    }
    // Of an interpolated frame's moments, the first has the analysis.
    const std::optional<FrameRing::Turn> turn = ring_.find(frame_number, technique_.product == Product::kMoment);
    if (!turn) {
        return fail(VNR_ERROR_NOT_READY, "The context holds no finished frame for that frame_number.");
    }
    slot = turn->slot;
    timings = {.frame_number = turn->frame_number};
    for (const Pass& pass : technique_.passes) {
        if (pass.runs_in(slot_variants_[slot])) {
            timings.passes[timings.pass_count++].name = pass.name;
        }
    }
    return VNR_OK;
}

vnr_result check_hook_constants(uint32_t constant_bytes, const void* constants) {
    if (constant_bytes != 0) {
        return require(constants, "hook_constants");
    }
    return constants == nullptr
               ? VNR_OK
               : fail(VNR_ERROR_OUTPUT_HOOK, "hook_constants is set, but output_hook.constant_bytes is 0.");
}

void set_times(const Timestamps& ticks, uint32_t valid_bits, float nanoseconds_per_tick, vnr_timings& timings) {
    const uint64_t valid_mask = ~uint64_t{0} >> (64 - valid_bits);
    for (uint32_t pass = 0; pass < timings.pass_count; ++pass) {
        const uint64_t elapsed = (ticks[pass + 1] - ticks[pass]) & valid_mask;
        timings.passes[pass].milliseconds = static_cast<float>(elapsed) * nanoseconds_per_tick * 1e-6F;
        timings.total_milliseconds += timings.passes[pass].milliseconds;
    }
}

}  // namespace vernier
