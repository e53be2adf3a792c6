// From source text to a linked program, through the host's cache where it has one.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "backends/gles/owned.hpp"

namespace vernier::gles {

struct StageSource {
    GLenum stage = GL_NONE;
    std::array<std::string_view, 8> parts{};  // read one after another
};

// Says what failed, and with which result.
struct Blame {
    const char* name;
    vnr_result result;
};

vnr_result link_program(const Device& device, std::span<const StageSource> stages, Blame blame, OwnedProgram& program);

}  // namespace vernier::gles
