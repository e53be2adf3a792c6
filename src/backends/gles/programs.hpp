// A context's linked programs: one for each pass and PipelineKey.
#pragma once

#include <array>

#include "backends/gles/context_setup.hpp"
#include "backends/gles/owned.hpp"
#include "backends/gles/state.hpp"
#include "core/heap.hpp"
#include "core/pipeline_key.hpp"

namespace vernier::gles {

// A table's sampled images count from 1.
constexpr GLuint texture_unit(const Binding& binding) { return binding.slot - 1; }

struct Program {
    const Pass* pass;
    uint32_t used_switches;
    PipelineKey key;
    OwnedProgram handle;
    TextureUnits units;  // that the linked program still reads
    // Of a draw, by parity. Each holds the pass's own targets, and the host's output as of its last frame.
    std::array<OwnedFramebuffer, 2> framebuffers;
    std::array<OwnedFramebuffer, 2> new_framebuffers;  // only while a context is created or resized
};

class Programs {
public:
    // Links the variant's program unless it exists. It changes the program in use.
    vnr_result add(const Device& device, const ContextSetup& setup, const Pass& pass, const Variant& variant);
    // Null unless it was added.
    [[nodiscard]] Program* find(const Pass& pass, const Variant& variant) const;
    // Puts the new framebuffers in place of the old, or drops them.
    void settle_framebuffers(bool take_new);

private:
    HeapList<Program> programs_;
};

}  // namespace vernier::gles
