// Each adds its part of the package's generated files.
#pragma once

#include "unity/text.hpp"

namespace vernier::unity {

inline constexpr const char* kCSharpFolder = "Runtime/Core/Generated/";

// `types` go into the core's namespace.
inline void add_csharp(const std::string& name, const std::string& source, const std::string& types, Files& files) {
    files[kCSharpFolder + name + ".g.cs"] = generated_from(source) + "namespace Vernier.Core\n{\n" + types + "}\n";
}

// A ShaderLab file for each technique, and the HLSL that it includes.
void add_shaders(Files& files);
// The techniques' passes and images, the keywords, and where their constants lie.
void add_csharp_tables(Files& files);
// Weights, presets, the rules of `auto`, and every tuned number that the C# shares with the library.
void add_csharp_numbers(Files& files);

}  // namespace vernier::unity
