#include "cli/device_option.hpp"

#include <fmt/core.h>

namespace vernier::tools {

void DeviceOption::declare(Arguments& arguments) {
    arguments.flag("--validate", validate_, "Run under Vulkan's validation layers; any message gives exit status 1");
}

ExitStatus DeviceOption::with_device(bool prefer_float16, const std::function<void(const gpu::Device&)>& work) const {
    ExitStatus status = ExitStatus::kDone;
    gpu::DeviceOptions options = {.prefer_shader_float16 = prefer_float16};
    if (validate_) {
        options.on_validation_message = [&status](std::string_view message) {
            fmt::print(stderr, "vernier: validation: {}\n", message);
            status = ExitStatus::kFoundSomething;
        };
    }
    work(gpu::Device(std::move(options)));  // Leaks are reported as this temporary is destroyed.
    return status;
}

}  // namespace vernier::tools
