#pragma once

#include <functional>

#include "cli/command.hpp"
#include "gpu/device.hpp"

namespace vernier::tools {

// Opens the Vulkan device for a command, under the validation layers if --validate asks for them.
class DeviceOption {
public:
    void declare(Arguments& arguments);

    // Prints each validation message, and returns kFoundSomething if there was any.
    ExitStatus with_device(bool prefer_float16, const std::function<void(const gpu::Device&)>& work) const;

private:
    bool validate_ = false;
};

}  // namespace vernier::tools
