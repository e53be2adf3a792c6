// Each real frame passes through three threads. The host's submits its work. The watcher notes when the GPU finishes
// that, and asks the pacer. The shower presents, and sleeps in between, which is why it cannot watch as well.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "present/swapchain.hpp"

namespace vernier::present {

class Presenter {
public:
    // Takes a device made from desc.device.
    Presenter(const vnr_presenter_desc& desc, UniqueDevice device);
    ~Presenter();

    void set_swapchain(const vnr_presenter_swapchain* swapchain);
    void configure(const vnr_pacer_desc& pacing);
    void present(const vnr_presenter_frame& frame);
    void yield();
    void flush();
    [[nodiscard]] vnr_presenter_status status() const;

private:
    using Lock = std::unique_lock<std::mutex>;

    // Times are in nanoseconds.
    struct Job {
        explicit Job(const Gpu& gpu) : drawn(gpu, gpu.game_queue), made(gpu, gpu.game_queue) {}

        Submission drawn;  // empty: it ends when the game's own work does
        Submission made;
        uint64_t called_time = 0;
        uint64_t admitted_time = 0;  // once there was room for its pictures
        Batch batch;                 // without a real frame if its work could not be submitted
        // On a shared queue, a frame that need not wait for its time is presented before the game can submit another.
        bool passes_through = false;
        bool is_menu = false;  // nothing is generated before it, so it waits for nothing
        vnr_schedule schedule{};
    };

    Job& job_of(uint64_t number) { return jobs_[number % jobs_.size()]; }
    [[nodiscard]] uint64_t retired() const { return std::min(scheduled_, shown_); }
    void advance(uint64_t& counter, uint64_t number);
    // False once the presenter is being destroyed.
    template <typename Condition>
    bool await(const Condition& condition);
    // Keeps a failure for the host's next call.
    template <typename Work>
    void attempt(const Work& work);
    void throw_failure() const;
    void drain();
    void stop();

    [[nodiscard]] vnr_pacer_desc pacing_for_display(vnr_pacer_desc pacing) const;
    void note_refreshes(const Refreshes& refreshes);
    void watch(uint64_t number);
    void show(uint64_t number);
    bool show_picture(uint64_t number, const vnr_schedule& schedule, uint32_t index, const Picture& picture,
                      float moment);

    void* user_;
    void (*presented_)(void*, const vnr_presented*);
    UniqueDevice device_;
    Gpu gpu_;
    Generator generator_;
    std::deque<Job> jobs_;
    std::optional<Swapchain> swapchain_;

    mutable std::mutex mutex_;  // for all below
    std::condition_variable changed_;
    vnr_pacer_desc pacing_;  // as the host gave it
    UniquePacer pacer_;
    Refreshes refreshes_;
    vnr_presenter_status status_{};
    std::optional<Failure> failure_;
    uint64_t made_time_ = 0;          // of the latest frame
    float yielded_milliseconds_ = 0;  // since then
    // The latest frame to have passed each step.
    uint64_t called_ = 0;
    uint64_t submitted_ = 0;
    uint64_t scheduled_ = 0;
    uint64_t queued_ = 0;  // as far as it can be without sleeping
    uint64_t shown_ = 0;
    bool stopping_ = false;

    std::thread watcher_;
    std::thread shower_;
};

}  // namespace vernier::present
