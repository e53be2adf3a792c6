#pragma once

#include "cli/command.hpp"

namespace vernier::tools {

std::unique_ptr<Command> make_render_command();

}  // namespace vernier::tools
