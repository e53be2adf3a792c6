// The C functions of pacing.h.
#include <cinttypes>
#include <cmath>

#include "control/pacing/pacer.hpp"
#include "core/error.hpp"
#include "core/heap.hpp"

struct vnr_pacer {
    vnr_callbacks callbacks{};
    vernier::control::Pacer logic;
};

namespace {

using namespace vernier;

constexpr uint32_t kDefaultMultiplier = 2;
constexpr float kDefaultMinFramesPerSecond = 24;

vnr_result check_rate(float rate, const char* field) {
    if (!(rate >= 1 && rate <= 10000)) {
        return fail(VNR_ERROR_VALUE, "%s is %g; it must lie between 1 and 10000 a second.", field,
                    static_cast<double>(rate));
    }
    return VNR_OK;
}

vnr_result read_options(const vnr_pacer_desc* desc, vnr_pacer_desc& options) {
    VNR_TRY(require(desc, "desc"));
    VNR_TRY(check_reserved(*desc, "vnr_pacer_desc"));
    if (desc->multiplier > VNR_MAX_PACER_MULTIPLIER) {
        return fail(VNR_ERROR_VALUE, "multiplier is %u; it must lie between 1 and %d, or be 0 for %u.",
                    desc->multiplier, VNR_MAX_PACER_MULTIPLIER, kDefaultMultiplier);
    }
    options = *desc;
    if (options.multiplier == 0) {
        options.multiplier = kDefaultMultiplier;
    }
    if (options.min_frames_per_second == 0) {
        options.min_frames_per_second = kDefaultMinFramesPerSecond;
    }
    VNR_TRY(check_rate(options.refresh_rate, "refresh_rate"));
    return check_rate(options.min_frames_per_second, "min_frames_per_second");
}

vnr_result create(const vnr_pacer_desc* desc, const vnr_callbacks& callbacks, vnr_pacer** pacer) {
    vnr_pacer_desc options{};
    VNR_TRY(check_callbacks(callbacks));
    VNR_TRY(read_options(desc, options));
    VNR_TRY(require(pacer, "pacer"));
    auto* created = create_object<vnr_pacer>(callbacks);
    if (created == nullptr) {
        return VNR_ERROR_OUT_OF_MEMORY;
    }
    created->callbacks = callbacks;
    created->logic.configure(options);
    *pacer = created;
    return VNR_OK;
}

vnr_result check_duration(float milliseconds, const char* field) {
    if (!std::isfinite(milliseconds) || milliseconds < 0) {
        return fail(VNR_ERROR_VALUE, "%s is %g; it must be finite, and 0 or more.", field,
                    static_cast<double>(milliseconds));
    }
    return VNR_OK;
}

vnr_result check_frame(const vnr_pacer_frame* frame, uint64_t last_finish_time) {
    VNR_TRY(require(frame, "frame"));
    VNR_TRY(check_reserved(*frame, "vnr_pacer_frame"));
    if (frame->finish_time < last_finish_time || frame->finish_time > INT64_MAX) {
        return fail(VNR_ERROR_VALUE,
                    "finish_time is %" PRIu64 "; it must lie between the last frame's, %" PRIu64 ", and INT64_MAX.",
                    frame->finish_time, last_finish_time);
    }
    VNR_TRY(check_duration(frame->generation_milliseconds, "generation_milliseconds"));
    return check_duration(frame->blocked_milliseconds, "blocked_milliseconds");
}

}  // namespace

vnr_result vnr_pacer_create(const vnr_pacer_desc* desc, const vnr_callbacks* callbacks, vnr_pacer** pacer) {
    const vnr_callbacks lent = callbacks != nullptr ? *callbacks : vnr_callbacks{};
    return report(lent, create(desc, lent, pacer));
}

void vnr_pacer_destroy(vnr_pacer* pacer) {
    if (pacer != nullptr) {
        destroy_object(pacer->callbacks, pacer);
    }
}

vnr_result vnr_pacer_configure(vnr_pacer* pacer, const vnr_pacer_desc* desc) {
    VNR_TRY(require(pacer, "pacer"));
    vnr_pacer_desc options{};
    VNR_TRY(report(pacer->callbacks, read_options(desc, options)));
    pacer->logic.configure(options);
    return VNR_OK;
}

vnr_result vnr_pacer_schedule(vnr_pacer* pacer, const vnr_pacer_frame* frame, vnr_schedule* schedule) {
    VNR_TRY(require(pacer, "pacer"));
    VNR_TRY(report(pacer->callbacks, check_frame(frame, pacer->logic.finish_time())));
    VNR_TRY(report(pacer->callbacks, require(schedule, "schedule")));
    *schedule = pacer->logic.schedule(*frame);
    return VNR_OK;
}

vnr_result vnr_pacer_get_status(const vnr_pacer* pacer, vnr_pacer_status* status) {
    VNR_TRY(require(pacer, "pacer"));
    VNR_TRY(report(pacer->callbacks, require(status, "status")));
    *status = pacer->logic.status();
    return VNR_OK;
}
