#include "cli/device_option.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace vernier::tools {
namespace {

// By Backend.
constexpr std::array kBackends = {"vulkan", "gles", "gl"};

}  // namespace

void DeviceOption::declare(Arguments& arguments) {
    arguments.choice("--backend", backend_, {kBackends.begin(), kBackends.end()},
                     "Vulkan, OpenGL ES or desktop OpenGL; by default Vulkan, or a dump's own");
    arguments.flag("--es30", es30_, "With --backend gles: use only what OpenGL ES 3.0 has, as a cheap phone does");
    arguments.flag("--no-float-targets", no_float_targets_,
                   "With --backend gles: run as on a device that cannot draw to floating-point images");
}

void DeviceOption::declare_with_validation(Arguments& arguments) {
    declare(arguments);
    arguments.flag("--validate", validate_, kValidationHelp);
}

DeviceOptions DeviceOption::options(bool prefer_float16) const {
    const auto backend = backend_.empty()
                             ? Backend::kVulkan
                             : static_cast<Backend>(std::ranges::find(kBackends, backend_) - kBackends.begin());
    if ((es30_ || no_float_targets_) && backend != Backend::kGles) {
        throw std::runtime_error(fmt::format("{} needs --backend gles", es30_ ? "--es30" : "--no-float-targets"));
    }
    return {.backend = backend, .prefer_float16 = prefer_float16, .es30 = es30_, .no_float_targets = no_float_targets_};
}

ExitStatus DeviceOption::with_device(DeviceOptions options, const std::function<void(Device&)>& work) const {
    ExitStatus status = ExitStatus::kDone;
    if (validate_) options.on_message = print_as_finding(status);
    work(*open_device(options));  // Leaks are reported as this temporary is destroyed.
    return status;
}

}  // namespace vernier::tools
