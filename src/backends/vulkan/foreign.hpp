// What the backend asks of a ForeignTechnique. The checks, barriers, timers and earlier passes are as for any other.
#pragma once

#include <memory>

#include "backends/vulkan/context_setup.hpp"
#include "backends/vulkan/own_images.hpp"
#include "core/foreign.hpp"
#include "core/timeline.hpp"

namespace vernier::vulkan {

// The maker's own context.
class ForeignContext {
public:
    virtual ~ForeignContext() = default;

    // Before any command.
    virtual vnr_result check(const Frame& frame, const vnr_vk_frame& vk_frame) const = 0;
    // `images` are by the pass's bindings: inputs in SHADER_READ_ONLY_OPTIMAL and the output in GENERAL, to be left so.
    virtual vnr_result record(const CheckedFrame& checked, const vnr_vk_frame& vk_frame,
                              std::span<const BoundImage> images) = 0;
    [[nodiscard]] virtual uint64_t bytes() const = 0;
};

class Foreign : public ForeignTechnique {
public:
    virtual ~Foreign() = default;

    virtual vnr_result check_support(const Device& device, const Setup& setup) const = 0;
    // Leaves `context` as it was if it fails.
    virtual vnr_result create(const Device& device, const ContextSetup& setup,
                              std::unique_ptr<ForeignContext>& context) const = 0;
};

inline const Foreign* foreign_of(const Technique& technique) {
    return static_cast<const Foreign*>(as_foreign(technique));
}

}  // namespace vernier::vulkan
