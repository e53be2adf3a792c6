#pragma once

namespace vernier::tools {

inline constexpr const char* kViewSummary = "Compare the upscalers live, in a window";

// Replaces this process with the viewer, a program in the same folder, which takes the same command line.
[[noreturn]] void start_viewer(char** argv);

}  // namespace vernier::tools
