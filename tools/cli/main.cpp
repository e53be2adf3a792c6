#include "cli/commands.hpp"
#include "cli/render_command.hpp"
#include "cli/run_command.hpp"
#include "cli/view_command.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

// glibc hands each large block back to the system, and so every page of every frame's images would fault anew. Only its
// first arena can hold blocks as large as a 4K image.
void keep_freed_memory() {
#ifdef __GLIBC__
    constexpr int kNever = -1;
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, kNever);
#endif
}

}  // namespace

int main(int argc, char** argv) {
    using namespace vernier::tools;
    keep_freed_memory();
    const std::vector<CommandEntry> commands = {
        {"list", "List the upscalers, and what this device can run", make_list_command},
        {"render", "Draw the demo scene or a glTF file as a sequence", make_render_command},
        {"upscale", "Upscale a picture, a folder of pictures or a sequence", make_upscale_command},
        {"interpolate", "Generate the frames between those of a sequence", make_interpolate_command},
        {"compare", "Score results against a sequence's references, and write a page of pictures",
         make_compare_command},
        {"check", "Name the integration mistakes in a sequence", make_check_command},
        {"verify", "Tell whether two results are the same to the bit, and where they differ", make_verify_command},
        {"bench", "Measure the upscalers' time and memory on this device", make_bench_command},
        {"hold", "Hold a frame rate with dynamic resolution, on the demo scene under a changing load",
         make_hold_command},
        {"run", "Analyse or upscale a Vulkan program: vernier run [OPTIONS] -- PROGRAM [ARGUMENTS]", make_run_command},
        {"shaders", "Export an upscaler's shaders", make_shaders_command},
        {"view", kViewSummary, nullptr, start_viewer},
    };
    return run_program(set_program_aside(argc, argv), argv, commands);
}
