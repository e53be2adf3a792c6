// Where a shader's constants lie in its uniform block.
#pragma once

#include "core/technique.hpp"
#include "unity/text.hpp"

namespace vernier::unity {

// Offsets and lengths count 32-bit words.
struct Member {
    std::string path;  // as the shader reads it: "weights.network.units[2].inputs[0]"
    std::string type;  // GLSL's
    uint32_t offset = 0;
    uint32_t length = 0;
    bool is_struct = false;  // its own members follow it
};

// Empty if the shader reads no constants.
std::vector<Member> members_of(const Shader& shader);

}  // namespace vernier::unity
