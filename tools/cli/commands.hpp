#pragma once

#include "cli/command.hpp"

namespace vernier::tools {

std::unique_ptr<Command> make_bench_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_hold_command();
std::unique_ptr<Command> make_interpolate_command();
std::unique_ptr<Command> make_list_command();
std::unique_ptr<Command> make_shaders_command();
std::unique_ptr<Command> make_upscale_command();
std::unique_ptr<Command> make_verify_command();

}  // namespace vernier::tools
