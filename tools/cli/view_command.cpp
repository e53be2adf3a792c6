#include "cli/view_command.hpp"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace vernier::tools {

void start_viewer(char** argv) {
    const auto viewer = std::filesystem::read_symlink("/proc/self/exe").replace_filename("vernier-view");
    execv(viewer.c_str(), argv);
    const int error = errno;
    throw std::system_error(error, std::generic_category(),
                            "cannot start the viewer (the CMake target vernier_viewer), " + viewer.string());
}

}  // namespace vernier::tools
