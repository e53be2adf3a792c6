// The host's GLSL function, compiled into the draws that write the output.
#pragma once

#include "backends/gles/linking.hpp"

namespace vernier::gles {

vnr_result check_hook(const vnr_gl_output_hook& hook, const Setup& setup);

// The fragment shader `text`, with the hook run on what its main() leaves in the variable `output`.
StageSource with_hook(const vnr_gl_output_hook& hook, std::string_view text, std::string_view output);

// Checks the hook's block and samplers against its descriptor, and gives them their places. The program is in use.
vnr_result bind_hook(const Functions& gl, const vnr_gl_output_hook& hook, const Pass& pass, GLuint program);

// What the hook's constants take in a buffer: std140 rounds a block up to 16 bytes.
constexpr uint32_t hook_block_bytes(const vnr_gl_output_hook& hook) {
    return static_cast<uint32_t>(round_up(hook.constant_bytes, 16));
}

}  // namespace vernier::gles
