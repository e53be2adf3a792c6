// A vnr_auto: runs the search's races on contexts of its own, within the host's frames. Each backend derives from it.
#pragma once

#include <optional>

#include "control/auto/saved.hpp"
#include "control/auto/search.hpp"
#include "core/entry_points.hpp"
#include "core/frame_ring.hpp"

struct vnr_auto : vernier::choosing::FormChecker {
public:
    vnr_auto(const vnr_device& device, const vnr_context_desc* desc, const vnr_auto_desc* auto_desc)
        : backend(device.backend), callbacks(device.callbacks), given_desc_(desc), given_auto_desc_(auto_desc) {}
    vnr_auto(const vnr_auto&) = delete;
    vnr_auto& operator=(const vnr_auto&) = delete;
    virtual ~vnr_auto() { destroy_contexts(); }

    [[nodiscard]] vnr_auto_pick pick() const { return candidates_.pick(*choice_, state_, reason_); }
    [[nodiscard]] std::span<const vnr_auto_candidate> candidates() const { return candidates_.all(); }
    vnr_result prepare();
    vnr_result save(std::span<char, VNR_AUTO_SAVED_BYTES> text) const;
    vnr_result load(std::string_view text);

    const vernier::Backend backend;
    const vnr_callbacks callbacks;

protected:
    // Once, within the call that gave the descriptors. See Identity.
    vnr_result ask(std::string_view gpu, std::string_view driver, vernier::Digest backend_question);
    // Records this frame's trials, with the images that the backend has been given.
    vnr_result record_trials(const vnr_frame& frame);

    virtual vnr_result create_context(const vnr_context_desc& desc, vnr_context*& context) const = 0;
    virtual vnr_result record_trial(vnr_context& context, const vnr_frame& frame) = 0;

private:
    static constexpr uint32_t kMostTrialsInFlight = 24;

    struct Flight {
        vernier::choosing::Race::Trial trial;
        uint64_t host_frame = 0;
    };

    [[nodiscard]] vnr_context_desc trial_desc(const vnr_auto_candidate& candidate) const;
    [[nodiscard]] vnr_frame trial_frame(const vnr_frame& host, const vnr_context_desc& desc) const;
    vnr_result create_contexts();
    void destroy_contexts();
    vnr_result start_trials(const vnr_frame& frame, uint64_t host_frame);
    void collect_times(const vernier::FrameRing::Turn& turn);
    void end_race();
    void give_up(const char* reason);

    const vnr_context_desc* given_desc_;  // both only until ask() returns
    const vnr_auto_desc* given_auto_desc_;
    vernier::choosing::Candidates candidates_;
    vernier::choosing::Identity identity_;
    const vnr_auto_candidate* choice_ = nullptr;
    vnr_auto_state state_ = VNR_AUTO_UNPREPARED;
    const char* reason_ = vernier::choosing::kByRules;

    std::optional<vernier::choosing::Search> search_;                    // from the first prepare()
    std::array<vnr_context*, vernier::choosing::kMaxForms> contexts_{};  // by runner; runners may share one
    std::optional<vernier::FrameRing> host_frames_;
    std::optional<vnr_frame> last_frame_;
    uint32_t unsuitable_frames_ = 0;  // in a row
    // Trials are numbered from 1, and that is their frame_number.
    std::array<Flight, kMostTrialsInFlight> flights_{};
    uint64_t started_ = 0;
    uint64_t finished_ = 0;
};

namespace vernier::choosing {

// What the choosers of all backends do alike.
template <typename Context, typename ContextSetup, typename Device, typename BackendDesc>
class BackendChooser : public vnr_auto {
public:
    static constexpr Backend kBackend = Context::kBackend;

    BackendChooser(const Device& device, const vnr_context_desc* desc, const BackendDesc* backend_desc,
                   const vnr_auto_desc* auto_desc)
        : vnr_auto(device, desc, auto_desc),
          device_(device),
          backend_desc_(backend_desc == nullptr ? BackendDesc{} : *backend_desc) {}

    template <typename Chooser>
    static vnr_result create(const vnr_device* handle, const vnr_context_desc* desc, const BackendDesc* backend_desc,
                             const vnr_auto_desc* auto_desc, vnr_auto** chooser) {
        return with<const Device>(handle, "device", [&](const Device& device) {
            VNR_TRY(require(chooser, "chooser"));
            return create_and_init<Chooser>(device.callbacks, *chooser, device, desc, backend_desc, auto_desc);
        });
    }

protected:
    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] BackendDesc& backend_desc() { return backend_desc_; }

private:
    vnr_result check(const vnr_context_desc& desc, Setup& setup) const final {
        ContextSetup whole;
        VNR_TRY(whole.init(device_, &desc, &backend_desc_, nullptr));
        setup = whole.core;
        return VNR_OK;
    }

    vnr_result create_context(const vnr_context_desc& desc, vnr_context*& context) const final {
        ContextSetup setup;
        VNR_TRY(setup.init(device_, &desc, &backend_desc_, nullptr));
        return create_and_init<Context>(callbacks, context, device_, setup);
    }

    const Device& device_;
    BackendDesc backend_desc_;
};

inline vnr_result refuse_trials_in_place() {
    return fail(VNR_ERROR_OPTIONS, "output is the same image as color, which trials would spoil: give them another.");
}

}  // namespace vernier::choosing
