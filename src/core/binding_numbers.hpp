// Where a technique's shaders declare its bindings, in set 0.
#pragma once

#include "techniques/common/buffers.h"
#include "techniques/common/shared.h"
#include "vernier/pass_list.h"

namespace vernier {

inline constexpr uint32_t kBindingNumbers = VNR_FIRST_BUFFER_BINDING + VNR_MAX_BUFFERS;

// Not for a draw's target, which has none.
constexpr uint32_t binding_number(const Binding& binding) {
    if (binding.image->is_buffer()) {
        return VNR_FIRST_BUFFER_BINDING + binding.slot;
    }
    return binding.writes() ? VNR_FIRST_STORAGE_BINDING + binding.slot : binding.slot;
}

}  // namespace vernier
