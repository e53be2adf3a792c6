// Writes a dump's files on a thread of its own.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "dump/capture.hpp"
#include "dump/failure.hpp"

namespace vernier::dump {

// `wanted`, or if that holds anything the first of WANTED-2, WANTED-3 and so on that does not. No two callers get the
// same, even in different processes.
std::filesystem::path claim_folder(std::filesystem::path wanted);

// Readbacks that hold no frame.
using Spares = std::vector<std::unique_ptr<Readback>>;

// The manifest is replaced after each frame, so the folder is a valid sequence whenever the writing stops.
class Writer {
public:
    struct Job {
        tools::DumpFrame frame;
        std::vector<Plane> planes;
        std::unique_ptr<Readback> readback;
    };

    struct State {
        std::filesystem::path folder;  // empty until it is claimed
        size_t frames_written = 0;
        std::optional<Failure> failure;
        bool ended = false;
    };

    // A folder that is not claimed yet is claimed on the writer's thread.
    Writer(tools::Dump dump, std::string weights, const std::filesystem::path& folder, bool claimed);
    ~Writer();
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    // None of these waits for a file.
    void add(Job job);
    // Hands back the readbacks of the jobs that are done.
    void reclaim(Spares& spares);
    // There will be no more jobs. `cut_short` goes into the manifest. From now on the writer frees the readbacks, since
    // that can take longer than a frame.
    void close(const std::optional<Failure>& cut_short, Spares spares = {});
    [[nodiscard]] State state() const;

    // Only after close().
    void wait();

private:
    void run(const std::filesystem::path& folder, bool claimed);
    std::optional<Job> next_job();
    void write(Job& job);
    void list_frames();
    void write_ending(const std::optional<Failure>& failure);
    void remove_unlisted_frames();

    // The thread's own.
    std::shared_ptr<tools::Dump> dump_;
    std::string weights_;  // The host's file, or empty.
    tools::Sequence sequence_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Job> jobs_;
    Spares spares_;
    bool closed_ = false;
    std::optional<Failure> cut_short_;
    State state_;

    std::thread thread_;
};

}  // namespace vernier::dump
