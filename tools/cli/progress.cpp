#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace vernier::tools {
namespace {

constexpr size_t kBarWidth = 30;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

Progress::Progress(std::string label, size_t steps)
    : label_(std::move(label)), steps_(std::max<size_t>(steps, 1)), visible_(isatty(STDERR_FILENO) != 0) {
    draw();
}

Progress::~Progress() {
    if (visible_) std::fputs(kEraseLine, stderr);
}

void Progress::advance() {
    done_ = std::min(done_ + 1, steps_);
    draw();
}

void Progress::draw() const {
    if (!visible_) return;
    const std::string bar(kBarWidth * done_ / steps_, '#');
    fmt::print(stderr, "{}{} [{:<{}}] {}/{}", kEraseLine, label_, bar, kBarWidth, done_, steps_);
}

}  // namespace vernier::tools
