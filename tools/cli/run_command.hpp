#pragma once

#include "cli/command.hpp"

namespace vernier::tools {

// The words after `run ... --` are the program's, and reach it as they are. Returns the number of words before them.
int set_program_aside(int argc, char** argv);

std::unique_ptr<Command> make_run_command();

}  // namespace vernier::tools
