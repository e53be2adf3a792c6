#pragma once

#include <memory>
#include <vector>

#include "runner/device.hpp"

namespace vernier::tests {

class HostMemory;

// A context with an RGBA16F output, whose own images can be overwritten by GPU commands. On Vulkan they lie in memory
// that it is lent. On OpenGL they are the textures that appeared while it was created or resized.
class PoisonedContext {
public:
    // Only Vulkan turns the output.
    PoisonedContext(tools::Device& device, const vnr_context_desc& desc, uint32_t quarter_turns = 0);
    ~PoisonedContext();

    // The images may grow by a megabyte.
    void resize(const vnr_context_desc& desc);
    // Kind 0 is zeros, and 1 is NaN. Infinities follow, and then arbitrary numbers.
    void poison(uint32_t kind);
    void record(const vnr_frame& frame, const tools::FrameTextures& textures) { context_->record(frame, textures); }

private:
    tools::Device& device_;
    std::vector<std::unique_ptr<HostMemory>> memory_;
    std::vector<uint32_t> textures_;
    std::unique_ptr<tools::Context> context_;
};

}  // namespace vernier::tests
