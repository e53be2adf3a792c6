// Compiles an exported text back to SPIR-V, with the compiler that the build uses.
#pragma once

#include <cstring>
#include <vector>

#include "tools/scratch.hpp"

namespace vernier::tests {

// `file_name` ends in the stage and the language, as "a.frag.hlsl" does. Throws the compiler's messages. Gives nothing
// unless `options` ask for SPIR-V.
inline std::vector<uint32_t> run_glslang(std::string_view text, const std::string& file_name,
                                         const std::string& options) {
    const ScratchFolder folder;
    std::ofstream(folder / file_name, std::ios::binary) << text;
    const std::string command =
        "cd '" + folder.path().string() + "' && '" VERNIER_GLSLANG "' " + options + " " + file_name + " >messages 2>&1";
    if (std::system(command.c_str()) != 0) {
        throw std::runtime_error(contents_of(folder / "messages"));
    }
    const std::string bytes = contents_of(folder / "out.spv");
    std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
    bytes.copy(reinterpret_cast<char*>(words.data()), bytes.size());
    return words;
}

}  // namespace vernier::tests
