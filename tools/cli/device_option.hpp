#pragma once

#include <functional>

#include "cli/command.hpp"
#include "runner/device.hpp"

namespace vernier::tools {

// The options that choose a command's backend, and what it may use.
class DeviceOption {
public:
    void declare(Arguments& arguments);
    // Adds --validate.
    void declare_with_validation(Arguments& arguments);

    [[nodiscard]] bool validates() const { return validate_; }

    // Throws if the options contradict each other.
    [[nodiscard]] DeviceOptions options(bool prefer_float16 = false) const;
    [[nodiscard]] bool is_named() const { return !backend_.empty() || es30_ || no_float_targets_; }

    // Prints each validation message, and returns kFoundSomething if there was any.
    ExitStatus with_device(DeviceOptions options, const std::function<void(Device&)>& work) const;

private:
    std::string backend_;  // Empty unless it was named.
    bool es30_ = false;
    bool no_float_targets_ = false;
    bool validate_ = false;
};

}  // namespace vernier::tools
