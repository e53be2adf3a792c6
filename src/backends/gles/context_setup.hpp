// A context's two descriptors, checked against each other and against the device.
#pragma once

#include "backends/gles/device.hpp"

namespace vernier::gles {

struct ContextSetup {
    // A null `technique` means desc->upscaler.
    vnr_result init(const Device& device, const vnr_context_desc* desc, const vnr_gl_context_desc* gl_desc,
                    const Technique* technique);

    [[nodiscard]] bool differs_only_in_size(const ContextSetup& other) const;
    [[nodiscard]] bool has_hook() const { return gl.output_hook.source != nullptr; }

    Setup core;
    vnr_gl_context_desc gl{};  // the hook's strings last only as long as the call that gave them
    const FormatInfo* output_format = nullptr;
};

}  // namespace vernier::gles
