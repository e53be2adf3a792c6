#include "control/auto/chooser.hpp"

#include <algorithm>

using namespace vernier;
using namespace vernier::choosing;

namespace {

constexpr uint32_t kMostTrialsInFrame = 4;
constexpr uint32_t kMostUnsuitableFrames = 240;
// OpenGL tells only that a time has not come, and some never do.
constexpr uint32_t kFramesToWaitForGl = 8;

void fill_if_zero(std::span<float, 16> matrix, std::span<const float, 16> fallback) {
    if (std::ranges::all_of(matrix, [](float value) { return value == 0; })) {
        std::ranges::copy(fallback, matrix.begin());
    }
}

}  // namespace

vnr_result vnr_auto::ask(std::string_view gpu, std::string_view driver, Digest backend_question) {
    VNR_TRY(candidates_.init(gpu, given_desc_, given_auto_desc_, *this));
    identity_ = Identity(gpu, driver, backend_question, candidates_);
    choice_ = &candidates_.by_rules();
    Setup setup;
    VNR_TRY(check(candidates_.desc_for(*choice_), setup));
    host_frames_.emplace(setup.frames_in_flight());
    if (check(trial_desc(*choice_), setup) != VNR_OK) {
        give_up("The rules for this class of GPU chose it: the device or queue has no timers.");
    }
    return VNR_OK;
}

// The budget must hold when the camera moves, so the cheaper form for a still one is left out.
vnr_context_desc vnr_auto::trial_desc(const vnr_auto_candidate& candidate) const {
    vnr_context_desc desc = candidates_.desc_for(candidate);
    desc.options.still_camera = VNR_STILL_CAMERA_NEVER;
    desc.frames_in_flight = kMostTrialsInFlight;
    desc.timers = true;
    return desc;
}

vnr_result vnr_auto::prepare() {
    if (state_ != VNR_AUTO_MEASURING) {
        destroy_contexts();
    }
    if (state_ != VNR_AUTO_UNPREPARED) {
        return VNR_OK;
    }
    if (!search_) {
        search_.emplace(candidates_);
    }
    state_ = VNR_AUTO_MEASURING;
    const vnr_result result = create_contexts();
    if (result != VNR_OK) {  // or the host would pay for another attempt with every frame
        destroy_contexts();
        give_up("The rules for this class of GPU chose it: a context for trials could not be created.");
    }
    return result;
}

vnr_result vnr_auto::create_contexts() {
    const auto runners = search_->runners();
    for (size_t first = 0; first < runners.size(); ++first) {
        if (contexts_[first] != nullptr) {
            continue;
        }
        std::array<vnr_options, VNR_MAX_OTHER_OPTIONS> others{};
        vnr_context_desc desc = trial_desc(*runners[first]);
        desc.other_options = others.data();
        for (const vnr_auto_candidate* later : runners.subspan(first + 1)) {
            if (share_context(*later, *runners[first])) {
                others[desc.other_option_count++] = trial_desc(*later).options;
            }
        }
        VNR_TRY(create_context(desc, contexts_[first]));
        contexts_[first]->warnings.silence();  // its frames are not the host's
        for (size_t later = first + 1; later < runners.size(); ++later) {
            contexts_[later] = share_context(*runners[later], *runners[first]) ? contexts_[first] : contexts_[later];
        }
    }
    return VNR_OK;
}

void vnr_auto::destroy_contexts() {
    for (vnr_context* const context : contexts_) {
        std::ranges::replace(contexts_, context, nullptr);
        vnr_context_destroy(context);
    }
}

vnr_result vnr_auto::record_trials(const vnr_frame& frame) {
    if (state_ != VNR_AUTO_MEASURING) {
        return VNR_OK;
    }
    FrameRing::Turn turn;
    VNR_TRY(host_frames_->next(backend == Backend::kGles ? vnr_frame{} : frame, turn));
    collect_times(turn);
    const bool goes_on = search_->race().next() && unsuitable_frames_ < kMostUnsuitableFrames;
    if (goes_on) {
        VNR_TRY(start_trials(frame, turn.frame_number));
    } else if (finished_ == started_) {
        end_race();
    }
    host_frames_->take(turn);
    last_frame_ = state_ == VNR_AUTO_MEASURING ? std::optional(frame) : std::nullopt;
    return VNR_OK;
}

// Every trial is of the largest size and has the camera's move since the host's last frame, whichever frames its own
// context has seen.
vnr_frame vnr_auto::trial_frame(const vnr_frame& host, const vnr_context_desc& desc) const {
    constexpr float kAnySharpness = 0.5F;  // the cost is the same for all but 0
    vnr_frame frame = host;
    frame.render_size = desc.max_render_size;
    frame.options = &desc.options;
    frame.sharpness = desc.options.sharpen ? kAnySharpness : 0.0F;
    frame.reset = false;
    frame.debug_view = VNR_DEBUG_VIEW_NONE;
    frame.frame_number = started_ + 1;
    frame.completed_frame = finished_;
    const vnr_frame& before = last_frame_ && !host.reset ? *last_frame_ : host;
    fill_if_zero(frame.previous_view, before.view);
    fill_if_zero(frame.previous_projection, before.projection);
    return frame;
}

vnr_result vnr_auto::start_trials(const vnr_frame& frame, uint64_t host_frame) {
    Race& race = search_->race();
    const float allowance = candidates_.wishes().trial_milliseconds;
    float spent = 0;
    for (uint32_t count = 0; count < kMostTrialsInFrame && started_ - finished_ < kMostTrialsInFlight; ++count) {
        const std::optional<Race::Trial> trial = race.next();
        // One that has never been timed may take any time.
        const float expected = trial ? race.latest(trial->runner) : 0;
        if (!trial || (count > 0 && (expected == 0 || spent == 0 || spent + expected > allowance))) {
            break;
        }
        const vnr_context_desc desc = trial_desc(*search_->runners()[trial->runner]);
        // A trial would write beside the host's output rectangle, or read beyond its images.
        const bool other_display = or_default(frame.display_size, desc.display_size) != desc.display_size;
        const bool smaller = or_default(frame.render_size, desc.max_render_size) != desc.max_render_size;
        const vnr_result result =
            other_display ? VNR_OK : record_trial(*contexts_[trial->runner], trial_frame(frame, desc));
        if (other_display || (smaller && result == VNR_ERROR_RECTANGLE)) {
            ++unsuitable_frames_;
            break;
        }
        if (result != VNR_OK) {
            // A call that fails must have recorded nothing. If the fault lasts, the next frame meets it first.
            return count == 0 ? result : VNR_OK;
        }
        unsuitable_frames_ = 0;
        race.start(*trial);
        flights_[++started_ % kMostTrialsInFlight] = {*trial, host_frame};
        spent += expected;
    }
    return VNR_OK;
}

void vnr_auto::collect_times(const FrameRing::Turn& turn) {
    for (; finished_ < started_; ++finished_) {
        const Flight& flight = flights_[(finished_ + 1) % kMostTrialsInFlight];
        // Until then, a Vulkan query may still hold an earlier frame's result.
        if (backend == Backend::kVulkan && flight.host_frame > turn.completed_frame) {
            return;
        }
        vnr_timings timings{};
        const vnr_result result = contexts_[flight.trial.runner]->read_timings(finished_ + 1, timings);
        if (result == VNR_ERROR_NOT_READY && backend == Backend::kGles &&
            flight.host_frame + kFramesToWaitForGl > turn.completed_frame) {
            return;
        }
        search_->race().report(flight.trial, timings.total_milliseconds);
    }
}

void vnr_auto::end_race() {
    if (unsuitable_frames_ >= kMostUnsuitableFrames) {
        give_up("The rules for this class of GPU chose it: the frames lacked the sizes that were asked about.");
    } else if (search_->advance()) {
        state_ = VNR_AUTO_UNPREPARED;
    } else if (search_->winner() == nullptr) {
        give_up("The rules for this class of GPU chose it: the timers gave no usable times.");
    } else {
        choice_ = search_->winner();
        state_ = VNR_AUTO_MEASURED;
        reason_ = "It was measured on this device.";
    }
}

void vnr_auto::give_up(const char* reason) {
    state_ = VNR_AUTO_RULES_ONLY;
    reason_ = reason;
}

vnr_result vnr_auto::save(std::span<char, VNR_AUTO_SAVED_BYTES> text) const {
    if (state_ != VNR_AUTO_MEASURED && state_ != VNR_AUTO_LOADED) {
        return fail(VNR_ERROR_NOT_READY, "The pick has not been measured, so there is nothing to save.");
    }
    choosing::save(identity_, *choice_, text);
    return VNR_OK;
}

vnr_result vnr_auto::load(std::string_view text) {
    if (search_) {
        return fail(VNR_ERROR_OPTIONS, "vnr_auto_load must come before the first vnr_auto_prepare.");
    }
    Loaded loaded;
    VNR_TRY(choosing::load(identity_, text, candidates_, loaded));
    if (loaded.pick != nullptr) {
        choice_ = loaded.pick;
        state_ = VNR_AUTO_LOADED;
    }
    if (loaded.pick != nullptr || state_ == VNR_AUTO_UNPREPARED) {
        reason_ = loaded.reason;
    }
    return VNR_OK;
}
