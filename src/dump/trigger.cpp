#include "dump/trigger.hpp"

#include <charconv>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "dump/utf8.hpp"
#include "vernier/dump.h"

namespace vernier::dump {

namespace fs = std::filesystem;

namespace {

constexpr std::chrono::milliseconds kInterval{100};

// The variable may name a file of value by mistake, so only what is surely a trigger is deleted.
uint32_t take_file(const fs::path& file) {
    constexpr uintmax_t kLongest = 64;
    const Failure no_trigger(VNR_ERROR_VALUE, to_utf8(file) +
                                                  " must be an empty file, or hold a number of frames from 1 to " +
                                                  std::to_string(VNR_DUMP_MAX_FRAMES) + ".");
    if (!fs::is_regular_file(file) || fs::file_size(file) > kLongest) {
        throw Failure(no_trigger);
    }
    std::ostringstream contents;
    contents << std::ifstream(file, std::ios::binary).rdbuf();
    // Byte-order marks, and the zeros of UTF-16, which is what PowerShell's > writes.
    std::string text = contents.str();
    std::erase(text, '\0');
    text.erase(0, text.find_first_not_of("\xEF\xBB\xBF\xFF\xFE \t\r\n"));
    text.erase(text.find_last_not_of(" \t\r\n") + 1);

    uint32_t frames = 0;
    const char* const end = text.data() + text.size();
    if (!text.empty() && (std::from_chars(text.data(), end, frames).ptr != end || frames - 1 >= VNR_DUMP_MAX_FRAMES)) {
        throw Failure(no_trigger);
    }
    std::error_code error;
    if (fs::remove(file, error); error) {
        throw Failure(VNR_ERROR_FILE, "Cannot delete the trigger " + to_utf8(file) + ": " + error.message() + ".");
    }
    return frames;
}

}  // namespace

std::shared_ptr<Trigger> Trigger::of(const fs::path& file, uint64_t& requests_seen) {
    static std::mutex mutex;
    static std::map<fs::path, std::weak_ptr<Trigger>> triggers;
    const fs::path full_path = fs::absolute(file).lexically_normal();
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Trigger> trigger = triggers[full_path].lock();
    if (!trigger) {
        triggers[full_path] = trigger = std::make_shared<Trigger>(full_path);
    }
    requests_seen = trigger->requests_taken_;
    return trigger;
}

Trigger::Trigger(fs::path file) : file_(std::move(file)) {
    look(false);
    thread_ = std::thread(&Trigger::watch, this);
}

Trigger::~Trigger() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    stopped_.notify_one();
    thread_.join();
}

Trigger::Request Trigger::take_request(uint64_t& requests_seen) {
    const std::scoped_lock lock(mutex_);
    requests_taken_ = requests_seen = request_count_;
    return request_;
}

void Trigger::watch() {
    std::unique_lock lock(mutex_);
    while (!stopped_.wait_for(lock, kInterval, [this] { return stopping_; })) {
        lock.unlock();
        look(true);
        lock.lock();
    }
}

// A shell makes the file first and fills it then, so one that has just appeared may not be whole.
void Trigger::look(bool wait_until_settled) {
    std::error_code missing;
    const fs::file_time_type written = fs::last_write_time(file_, missing);
    const auto seen_before = std::exchange(last_seen_, missing ? std::nullopt : std::optional(written));
    if (missing || written == refused_ || (wait_until_settled && written != seen_before)) {
        return;
    }
    Request request;
    request.failure = failure_of([&] { request.frame_count = take_file(file_); });
    refused_ = request.failure ? last_seen_ : std::nullopt;
    const std::scoped_lock lock(mutex_);
    request_ = request;
    ++request_count_;
}

}  // namespace vernier::dump
