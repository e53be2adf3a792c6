// Watches for a trigger file on a thread of its own, so that frames need not ask the file system.
#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <memory>
#include <mutex>
#include <thread>

#include "dump/failure.hpp"

namespace vernier::dump {

class Trigger {
public:
    struct Request {
        uint32_t frame_count = 0;        // 0 for an empty file
        std::optional<Failure> failure;  // the file is no trigger, and was left alone
    };

    // All contexts that watch one file share its Trigger, so that all of them dump. A file that is there already
    // counts, and so does a request that no context has taken yet.
    static std::shared_ptr<Trigger> of(const std::filesystem::path& file, uint64_t& requests_seen);

    explicit Trigger(std::filesystem::path file);
    ~Trigger();
    Trigger(const Trigger&) = delete;
    Trigger& operator=(const Trigger&) = delete;

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] uint64_t request_count() const { return request_count_; }
    // The latest, which other contexts may take too.
    Request take_request(uint64_t& requests_seen);

private:
    void watch();
    void look(bool wait_until_settled);

    std::filesystem::path file_;
    std::optional<std::filesystem::file_time_type> last_seen_;
    std::optional<std::filesystem::file_time_type> refused_;

    std::atomic<uint64_t> request_count_ = 0;
    std::atomic<uint64_t> requests_taken_ = 0;
    std::mutex mutex_;
    std::condition_variable stopped_;
    bool stopping_ = false;
    Request request_;

    std::thread thread_;
};

}  // namespace vernier::dump
