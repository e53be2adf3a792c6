#include "backends/gles/timers.hpp"

#include <algorithm>
#include <tuple>

#include "core/error.hpp"

namespace vernier::gles {

vnr_result Timers::create(const Device& device, uint32_t slot_count) {
    VNR_TRY(slots_.create(device.callbacks, slot_count));
    device_ = &device;
    timestamps_ = device.may_use(VNR_GL_TIMESTAMPS);
    slot_count_ = slot_count;
    for (uint32_t slot = 0; slot < slot_count; ++slot) {
        std::ranges::generate(slots_[slot].queries, [&] { return OwnedQuery(device); });
    }
    std::ignore = was_disjoint();  // what happened before now spoils no frame of ours
    return VNR_OK;
}

void Timers::begin_frame(const FrameRing::Turn& turn) {
    if (device_ == nullptr) {
        return;
    }
    current_ = &slots_[turn.slot];
    current_->frame_number = turn.frame_number;
    current_->pass_count = 0;
    if (timestamps_) {
        device_->gl().glQueryCounter(current_->queries[0].get(), GL_TIMESTAMP_EXT);
        return;
    }
    GLint host_query = 0;  // these do not nest
    device_->gl().glGetQueryiv(GL_TIME_ELAPSED_EXT, GL_CURRENT_QUERY, &host_query);
    current_ = host_query == 0 ? current_ : nullptr;
}

void Timers::begin_pass() {
    if (current_ != nullptr && !timestamps_) {
        device_->gl().glBeginQuery(GL_TIME_ELAPSED_EXT, current_->queries[current_->pass_count + 1].get());
    }
}

void Timers::end_pass() {
    if (current_ == nullptr) {
        return;
    }
    ++current_->pass_count;
    if (timestamps_) {
        device_->gl().glQueryCounter(current_->queries[current_->pass_count].get(), GL_TIMESTAMP_EXT);
    } else {
        device_->gl().glEndQuery(GL_TIME_ELAPSED_EXT);
    }
}

void Timers::forget() {
    for (uint32_t slot = 0; slot < slot_count_; ++slot) {
        slots_[slot].pass_count = 0;
    }
}

// Queries of one kind finish in order.
bool Timers::is_finished(const Slot& slot) const {
    GLuint available = GL_FALSE;
    if (slot.pass_count != 0) {
        device_->gl().glGetQueryObjectuiv(slot.queries[slot.pass_count].get(), GL_QUERY_RESULT_AVAILABLE, &available);
    }
    return available != GL_FALSE;
}

// Whether the GPU's clock jumped or changed speed since this was last asked. Desktop GL does not say.
bool Timers::was_disjoint() const {
    return !device_->driver().has(kDesktop) && device_->gl().integer(GL_GPU_DISJOINT_EXT) != 0;
}

uint64_t Timers::newest_finished_frame() const {
    uint64_t newest = 0;
    for (uint32_t slot = 0; slot < slot_count_; ++slot) {
        if (slots_[slot].frame_number > newest && is_finished(slots_[slot])) {
            newest = slots_[slot].frame_number;
        }
    }
    return newest;
}

vnr_result Timers::read(uint32_t slot, vnr_timings& timings) {
    const Slot& frame = slots_[slot];
    if (!is_finished(frame)) {
        return fail(VNR_ERROR_NOT_READY, "%s",
                    frame.pass_count == 0 ? "That frame has no times: the GPU's clock was disturbed, or the host's own "
                                            "GL_TIME_ELAPSED query was active."
                                          : "The GPU has not finished the frame.");
    }
    Timestamps ticks{};
    for (uint32_t query = timestamps_ ? 0 : 1; query <= timings.pass_count; ++query) {
        GLuint64 nanoseconds = 0;
        device_->gl().glGetQueryObjectui64v(frame.queries[query].get(), GL_QUERY_RESULT, &nanoseconds);
        ticks[query] = timestamps_ ? nanoseconds : ticks[query - 1] + nanoseconds;
    }
    if (was_disjoint()) {
        forget();  // GL does not say which frames it spoilt
        return fail(VNR_ERROR_NOT_READY, "The GPU's clock was disturbed, so the times of recent frames are dropped.");
    }
    set_times(ticks, timestamps_ ? device_->driver().timestamp_bits() : 64, 1.0F, timings);
    return VNR_OK;
}

}  // namespace vernier::gles
