// The library's GLSL as HLSL, file for file. Names, comments and conditionals stay, so one text serves every variant,
// and it is the same whichever shader compiler is installed. The package's Dialect.hlsl supplies what is left of GLSL.
#pragma once

#include "unity/text.hpp"

namespace vernier::unity {

inline constexpr const char* kHlslFolder = "Runtime/Shaders/Generated/";

// Adds a file of src/techniques, such as "fast/fast.glsl", and all that it includes. Returns its path in kHlslFolder.
std::string add_hlsl(const std::string& source, Files& files);

// From "ivec2" to "int2".
std::string hlsl_type(const std::string& glsl_type);

}  // namespace vernier::unity
