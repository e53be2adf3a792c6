// A program that a test starts and reads lines from.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

namespace vernier::tests {

class ChildProcess {
public:
    // `command` is for the shell, and must end by running the program with exec.
    explicit ChildProcess(const std::string& command);
    // Ends it, if it still runs.
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    // Of its standard output. Empty if none comes within `patience`; throws once the output has ended.
    std::optional<std::string> read_line(std::chrono::milliseconds patience);
    // Drops the rest of its output, and returns its exit status.
    int wait();

private:
    pid_t id_ = 0;
    int output_ = -1;
    std::string unread_;
};

}  // namespace vernier::tests
