#pragma once

#include <filesystem>

#include "render/scene.hpp"

namespace vernier::tools::render {

// The default scene of a glTF 2.0 file, text or binary, at rest and as the camera's subject.
// Throws an error that names the file and the cause.
Scene load_gltf(const std::filesystem::path& file);

}  // namespace vernier::tools::render
