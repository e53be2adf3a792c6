#include <cstdio>
#include <exception>

#include "cli/command.hpp"

int main(int argc, char** argv) {
    using namespace vernier::tools;
    try {
        const std::vector<CommandEntry> commands = {};
        return static_cast<int>(run_command_line(argc, argv, commands));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "vernier: %s\n", error.what());
        return static_cast<int>(ExitStatus::kBadInput);
    }
}
