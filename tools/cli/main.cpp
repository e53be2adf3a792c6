#include <cerrno>
#include <cstdio>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/render_command.hpp"

int main(int argc, char** argv) {
    using namespace vernier::tools;
    try {
        const std::vector<CommandEntry> commands = {
            {"list", "List the upscalers, and what this device can run", make_list_command},
            {"render", "Draw the demo scene or a glTF file as a sequence", make_render_command},
            {"upscale", "Upscale a picture, a folder of pictures or a sequence", make_upscale_command},
            {"compare", "Score results against a sequence's references, and write a page of pictures",
             make_compare_command},
            {"bench", "Measure the upscalers' time and memory on this device", make_bench_command},
            {"shaders", "Export an upscaler's shaders", make_shaders_command},
        };
        const ExitStatus status = run_command_line(argc, argv, commands);
        if (std::fflush(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot print the report");
        return static_cast<int>(status);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "vernier: %s\n", error.what());
        return static_cast<int>(ExitStatus::kBadInput);
    }
}
