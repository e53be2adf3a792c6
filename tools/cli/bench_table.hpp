// The text form of `vernier bench`'s report.
#pragma once

#include "cli/reports.hpp"

namespace vernier::tools {

void print_table(const BenchReport& report);

}  // namespace vernier::tools
