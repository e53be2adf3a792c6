#include <cstdio>
#include <exception>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
    using namespace vernier::tools;
    try {
        const std::vector<CommandEntry> commands = {
            {"compare", "Score results against a sequence's references, and write a page of pictures",
             make_compare_command},
        };
        return static_cast<int>(run_command_line(argc, argv, commands));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "vernier: %s\n", error.what());
        return static_cast<int>(ExitStatus::kBadInput);
    }
}
