#include "support/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

namespace vernier::tests {

ChildProcess::ChildProcess(const std::string& command) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");
    id_ = fork();
    if (id_ < 0) throw std::runtime_error("cannot start " + command);
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);  // Should the test be killed.
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    output_ = ends[0];
}

ChildProcess::~ChildProcess() {
    if (id_ > 0) {
        kill(id_, SIGTERM);
        wait();
    }
    close(output_);
}

std::optional<std::string> ChildProcess::read_line(std::chrono::milliseconds patience) {
    while (unread_.find('\n') == std::string::npos) {
        pollfd ready = {output_, POLLIN};
        if (poll(&ready, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
        std::array<char, 4096> bytes{};
        const ssize_t count = read(output_, bytes.data(), bytes.size());
        if (count <= 0) throw std::runtime_error("the program ended");
        unread_.append(bytes.data(), count);
    }
    std::string line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    return line;
}

int ChildProcess::wait() {
    std::array<char, 4096> dropped{};
    while (read(output_, dropped.data(), dropped.size()) > 0) {
    }
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace vernier::tests
