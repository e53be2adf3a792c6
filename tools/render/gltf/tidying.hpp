#pragma once

#include <filesystem>
#include <string>

namespace vernier::tools::render::gltf {

inline bool is_glb(const std::string& bytes) { return bytes.starts_with("glTF"); }

// A .gltf or .glb file, rewritten or refused where tinygltf would go wrong: it passes over an index written as 1.0 and
// a list of numbers with a null in it, and its stack overflows on deep nesting.
std::string read_tidied(const std::filesystem::path& file);

}  // namespace vernier::tools::render::gltf
