// An X server of a test's own. It finds a free display by itself, which `xvfb-run` gets wrong when tests run at once.
#pragma once

#include "support/child_process.hpp"

namespace vernier::tests {

class XServer {
public:
    // `screen` is WIDTHxHEIGHTxDEPTH, and may be followed by more of Xvfb's options.
    explicit XServer(const std::string& screen)
        : process_("exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 " + screen + " 2>/dev/null"),
          display_(":" + process_.read_line(std::chrono::minutes(2)).value()) {}

    [[nodiscard]] const std::string& display() const { return display_; }

private:
    ChildProcess process_;
    std::string display_;
};

}  // namespace vernier::tests
