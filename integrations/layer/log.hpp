// The layer's lines, on standard error or in the file that VERNIER_LOG names. Any thread may call these.
#pragma once

#include <exception>
#include <string>

namespace vernier::layer {

void log(const std::string& line);

// Drops a line that was written before, so that a cause which recurs with every frame is named once.
void log_once(const std::string& line);

// No exception may reach the game. Returns whether `action` finished.
template <typename Action>
bool attempt(const char* what, const Action& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        log_once(std::string("cannot ") + what + ": " + error.what());
        return false;
    }
}

}  // namespace vernier::layer
